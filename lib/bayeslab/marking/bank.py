"""Finding problems: a chapter's, one by its id, or those in an instructor's file."""

import runpy
import sys
from pathlib import Path

from bayeslab import _folders
from bayeslab.marking.problem import Maker


def problems(asked_for: int | str | Maker) -> dict[str, Maker]:
    """Give them by id. In the course, an id is the chapter and the function, as in "4.minimax"."""
    if callable(asked_for):
        return {asked_for.__name__: asked_for}
    if (text := str(asked_for)).endswith(".py"):
        return _in_file(Path(text).expanduser())
    chapter, dot, name = text.partition(".")
    if not chapter.isdecimal() or not (module := _folders.chapter_module(chapter, "problems")):
        raise ValueError(
            f"there are no problems for {text!r}. Give a chapter from 1 to {chapters()[-1]}, "
            "a problem's id such as 1.positive_test, or a file that ends in .py"
        )
    known = {f"{int(chapter)}.{make.__name__}": make for make in module.PROBLEMS}
    if not dot:
        return known
    if (one := f"{int(chapter)}.{name}") not in known:
        raise ValueError(f"there is no problem {text!r}. Chapter {chapter} has {', '.join(known)}")
    return {one: known[one]}


def chapters() -> list[int]:
    return _folders.chapters_with("problems")


def _in_file(path: Path) -> dict[str, Maker]:
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.append(str(path.absolute().parent))  # so that it can import the files beside it
    try:
        makers = runpy.run_path(str(path)).get("PROBLEMS")
    finally:
        sys.path.pop()
    if not makers or not isinstance(makers, list | tuple) or not all(map(callable, makers)):
        raise ValueError(f"{path} must list its functions, as in PROBLEMS = [first, second]")
    found = {f"{path.stem}.{make.__name__}": make for make in makers}
    if len(found) < len(makers):
        raise ValueError(f"two of the PROBLEMS in {path} have the same name")
    return found
