"""Where the notebooks are, and how a reader gets copies without losing work."""

import json
import os
import shutil
import subprocess
from hashlib import sha256
from pathlib import Path

from bayeslab._saving import write_whole

_PACKAGED = Path(__file__).parent.with_name("notebooks")  # absent from an editable install
IN_CLONE = not _PACKAGED.is_dir()
ORIGINALS = Path(__file__).resolve().parents[3] / "notebooks" if IN_CLONE else _PACKAGED
START_PAGE = "00_start_here.ipynb"
# The reader's copies. In a clone git ignores them, so that saving never blocks `git pull`.
USUAL_FOLDER = ORIGINALS.with_name("course") if IN_CLONE else Path("~/bayeslab-course")
RECORD = ".bayeslab.json"  # {"sha256": {notebook: digest of the copy that bayeslab wrote}}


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


def copy_to(folder: Path) -> tuple[list[str], list[str]]:
    """Write missing notebooks and update untouched ones. Returns those written and those kept."""
    written, kept, changed = [], [], changed_originals()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        digests = _recorded(folder)
        for original in notebooks():
            target, fresh = folder / original.name, original.read_bytes()
            present = _digest(target.read_bytes()) if target.exists() else None
            if present not in (None, _digest(fresh), digests.get(original.name)):
                kept.append(original.name)
                continue
            if present != _digest(fresh):
                write_whole(target, fresh)
                written.append(original.name)
            digests[original.name] = _digest(fresh)
            if original.name in changed:  # so its copy is the reader's, and is never replaced
                del digests[original.name]
        if written or digests != _recorded(folder):
            write_whole(folder / RECORD, json.dumps({"sha256": digests}, indent=1).encode())
    except OSError as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise CourseError(
            f"cannot write the notebooks to {folder}: {reason}. Choose another folder."
        ) from None
    return written, kept


def changed_originals() -> list[str]:
    """In a clone, give the files in notebooks/ that hold someone's work, which
    git does not have.
    """
    if not IN_CLONE or not shutil.which("git"):
        return []
    ask = ["git", "ls-files", "-z", "--modified", "--others", "--exclude-standard"]
    names = os.fsdecode(subprocess.run(ask, cwd=ORIGINALS, capture_output=True).stdout).split("\0")
    return [name for name in names if (ORIGINALS / name).is_file()]


def _recorded(folder: Path) -> dict[str, str]:
    """Without a readable record, every notebook that differs counts as the reader's."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["sha256"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return {}


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
