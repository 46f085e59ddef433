"""Where the course's notebooks are."""

import os
import shutil
import subprocess
from pathlib import Path

_PACKAGED = Path(__file__).parent.with_name("notebooks")  # absent from an editable install
IN_CLONE = not _PACKAGED.is_dir()
ORIGINALS = Path(__file__).resolve().parents[3] / "notebooks" if IN_CLONE else _PACKAGED
START_PAGE = "00_start_here.ipynb"
# The reader's copies. In a clone git ignores them, so that saving never blocks `git pull`.
USUAL_FOLDER = ORIGINALS.with_name("course") if IN_CLONE else Path("~/bayeslab-course")


class CourseError(Exception):
    """This is something that the reader can put right, in words for them."""


def notebooks() -> list[Path]:
    return sorted([*ORIGINALS.glob("[0-9][0-9]_*.ipynb"), *ORIGINALS.glob("[A-C]_*.ipynb")])


def chapter(number: str) -> Path:
    """Find a chapter by its number, or an appendix by its letter."""
    chapters = {path.name.partition("_")[0].removeprefix("0"): path for path in notebooks()}
    if (key := str(int(number)) if number.isdecimal() else number.upper()) not in chapters:
        listing = "".join(
            f"\n  {n:>2}  {path.stem.partition('_')[2]}" for n, path in chapters.items()
        )
        raise CourseError(f"there is no chapter {number!r}. The chapters are:{listing}")
    return chapters[key]


def changed_originals() -> list[str]:
    """In a clone, give the files in notebooks/ that hold someone's work, which
    git does not have.
    """
    if not IN_CLONE or not shutil.which("git"):
        return []
    ask = ["git", "ls-files", "-z", "--modified", "--others", "--exclude-standard"]
    names = os.fsdecode(subprocess.run(ask, cwd=ORIGINALS, capture_output=True).stdout).split("\0")
    return [name for name in names if (ORIGINALS / name).is_file()]
