"""The `bayeslab` command."""

import argparse
import shutil
import sys
from collections.abc import Sequence
from importlib.metadata import version
from io import TextIOWrapper
from pathlib import Path

from bayeslab.app import course
from bayeslab.app.copies import EARLIER, copy_to
from bayeslab.app.course import CourseError
from bayeslab.app.launcher import open_course

_USAGE = """bayeslab [--dir DIR] [JUPYTER FLAGS]
       bayeslab present N|FILE.ipynb [--dir DIR] [VOILA FLAGS]
       bayeslab export N|FILE.ipynb -o OUT.html|OUT.pdf [--as page|slides|notes|handout]
       bayeslab copy DIR
       bayeslab assign N|PROBLEM|FILE.py ... --roster CLASS.csv -o FOLDER [--id COLUMN]
       bayeslab mark FOLDER SUBMISSIONS ... -o MARKS.csv"""
_COMMANDS = """commands:
  (none)      open the course in JupyterLab, at the start page
  present N   project chapter N, or a notebook of your own: already run, with its code hidden
  export N    write chapter N, or a notebook of your own, as one web page whose labs play, or a PDF
  copy DIR    write the notebooks to DIR, and open nothing
  assign N    set chapter N's problems as homework, with different numbers for each student
  mark        mark the notebooks that were handed in, from folders or zip files

A notebook that you have worked in is never overwritten.
Other flags, such as --no-browser or --port=8890, are passed on."""


def main(argv: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # a folder's name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    command = words.pop(0) if words and not words[0].startswith("-") else None
    parser = _parser(command)
    options, passed_on = parser.parse_known_args(words)
    if command not in (None, "present", "export", "copy", "assign", "mark"):
        parser.error(
            f"there is no command {command!r}; choose present, export, copy, assign or mark"
        )
    if command not in (None, "present") and passed_on:
        parser.error(f"{command} does not take {' '.join(passed_on)}")
    try:
        if command == "copy":
            _copy(options.folder)
        elif command in ("assign", "mark"):
            _homework(command, options)
        elif command == "export":
            from bayeslab.app.export import export

            original = not options.chapter.endswith(".ipynb") and options.dir is None
            notebook = (
                course.chapter(options.chapter)
                if original
                else _notebook(options.chapter, options.dir)
            )
            export(notebook, options.output.expanduser(), options.form)
        elif command == "present":
            notebook = _notebook(options.chapter, options.dir)
            from bayeslab.app.presenter import present

            present(notebook, passed_on)
        else:
            open_course(_folder(options.dir), passed_on)
    except CourseError as error:
        sys.exit(f"bayeslab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser(command: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="bayeslab",
        usage=_USAGE,
        description="An interactive course on classification.",
        epilog=_COMMANDS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"bayeslab {version('bayeslab')}")
    if command == "copy":
        parser.add_argument("folder", metavar="DIR", type=Path)
        return parser
    if command == "assign":
        parser.add_argument(
            "problems", nargs="+", help="chapters, problems' ids, or your own FILE.py"
        )
        parser.add_argument("--roster", type=_path, required=True, help="the class, as CSV or xlsx")
        parser.add_argument("--id", metavar="COLUMN", help="the roster's column of student IDs")
        parser.add_argument("-o", "--output", metavar="FOLDER", type=_path, required=True)
        return parser
    if command == "mark":
        parser.add_argument("folder", type=_path, help="what `bayeslab assign` wrote")
        parser.add_argument("submissions", type=_path, nargs="+", help="folders, zips or notebooks")
        parser.add_argument("-o", "--output", metavar="MARKS.csv", type=_path, required=True)
        return parser
    if command == "export":
        parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
        parser.add_argument("--as", dest="form", choices=["page", "slides", "notes", "handout"])
    if command in ("present", "export"):
        parser.add_argument("chapter", metavar="N", help="a chapter's number, or a notebook's file")
    where = f"where your notebooks are kept (default: {course.USUAL_FOLDER})"
    parser.add_argument("--dir", type=Path, help=where.replace("%", "%%"))
    return parser


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _homework(command: str, options: argparse.Namespace) -> None:
    from bayeslab.marking.homework.assigning import assign
    from bayeslab.marking.homework.reports import mark

    try:
        if command == "assign":
            lines = assign(options.problems, options.roster, options.output, options.id)
        else:
            lines = mark(options.folder, options.submissions, options.output)
    except ValueError as error:
        raise CourseError(error) from None
    except OSError as error:
        raise CourseError(f"cannot use {error.filename}: {error.strerror}") from None
    for line in lines:  # a name from a student's file must not steer the terminal
        print("".join(letter if letter.isprintable() else " " for letter in line))


def _notebook(asked_for: str, folder: Path | None) -> Path:
    if not asked_for.endswith(".ipynb"):
        name = course.chapter(asked_for).name
        return _folder(folder) / name
    import nbformat

    path = Path(asked_for).expanduser().absolute()
    try:
        metadata = nbformat.read(path, as_version=4).metadata
    except (OSError, ValueError, AttributeError, nbformat.ValidationError) as error:
        reason = error.strerror if isinstance(error, OSError) else "it is not a notebook"
        raise CourseError(f"cannot read {asked_for}: {reason}") from None
    language = metadata.get("kernelspec", {}).get("language")
    language = language or metadata.get("language_info", {}).get("name", "python")
    if "python" not in language.lower():
        article = "an" if language.upper() == "R" or language[0] in "aeiouAEIOU" else "a"
        raise CourseError(f"{asked_for} is {article} {language} notebook; only Python can be run")
    return path


def _folder(asked_for: Path | None) -> Path:
    folder = (asked_for or course.USUAL_FOLDER).expanduser().absolute()
    if folder.resolve() == course.ORIGINALS.resolve():
        print(f"You are editing the originals, in {folder}.", flush=True)
        return folder
    first_start = course.IN_CLONE and not asked_for and not folder.exists()
    _copy(folder)
    if first_start and (yours := course.changed_originals()):
        for name in yours:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(course.ORIGINALS / name, folder / name)
        print(
            f"Your work in notebooks/ is there too: {', '.join(yours)}\n"
            "Once you have found it, `git restore notebooks` lets `git pull` through.",
            flush=True,
        )
    return folder


def _copy(folder: Path) -> Path:
    folder = folder.expanduser().absolute()
    copies = copy_to(folder)
    fresh = f" ({len(copies.written)} notebooks written)" if copies.written else ""
    print(f"The course is in {folder}{fresh}.", flush=True)
    if copies.updated:
        print(
            f"Updated, since you had changed no cell in them: {', '.join(copies.updated)}\n"
            f"The old files are in {folder / EARLIER}.",
            flush=True,
        )
    for yours, new in copies.beside.items():
        print(f"{yours} has your work, and is untouched. Its new edition is {new}.", flush=True)
    return folder
