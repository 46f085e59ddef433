"""Finding the chapters from their folders, so that nothing has to list them or import them all."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

_CHAPTERS = Path(__file__).with_name("chapters")


def labs() -> dict[str, str]:
    """Give each lab's module by the lab's name, which is also that of its file."""
    files = sorted(_CHAPTERS.glob("*/labs/[!_]*.py"))
    return {file.stem: f"bayeslab.chapters.{file.parts[-3]}.labs.{file.stem}" for file in files}


def chapter_module(number: str, name: str) -> ModuleType | None:
    """Import a module of chapter "6" or appendix "A", such as its exercises, if it has one."""
    prefix = f"ch{number:0>2}_" if number.isdecimal() else f"appendix_{number.lower()}_"
    for folder in _CHAPTERS.iterdir():
        if folder.name.startswith(prefix) and (folder / f"{name}.py").is_file():
            return import_module(f"bayeslab.chapters.{folder.name}.{name}")
    return None


def chapters_with(name: str) -> list[int]:
    """Give the numbers of the chapters that have this module."""
    return sorted(int(file.parent.name[2:4]) for file in _CHAPTERS.glob(f"ch*/{name}.py"))
