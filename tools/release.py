"""Record what a release promises: `python -m tools.release FOLDER`, run at the released commit.

tests/test_released.py holds every later commit to each folder in tests/released/.
"""

import inspect
import json
import sys
from pathlib import Path
from typing import Any

import nbformat

import bayeslab
from bayeslab import kernels, labs, live


def public() -> dict[str, Any]:
    """With the labs that are plain functions. The others' arguments are their settings."""
    found = {name: getattr(home, name) for home in (bayeslab, live) for name in home.__all__}
    opening = {f"labs.{name}": getattr(labs, name) for name in labs.__all__}
    del found["kernels"]
    found |= {f"kernels.{name}": getattr(kernels, name) for name in kernels.__all__}
    return found | {name: each for name, each in opening.items() if inspect.isfunction(each)}


def parameters(thing: Any) -> list[str]:
    """Each with its kind and default. A warning class has none to read."""
    if isinstance(thing, type) and issubclass(thing, BaseException):
        return []
    found = inspect.signature(thing).parameters.values()
    return [f"{p.kind.name} {p.replace(annotation=p.empty)}" for p in found]


def lab_states(name: str) -> dict[str, Any]:
    states, lab = {}, getattr(labs, name)
    for preset in getattr(lab, "presets", []):
        opened = lab(preset)
        states[preset] = {"settings": opened.settings, "numbers": opened.numbers}
        opened.close()
    return json.loads(json.dumps(states))


def record(notebooks: Path, folder: Path) -> None:
    folder.mkdir(parents=True)
    promised = {
        "parameters": {name: parameters(thing) for name, thing in public().items()},
        "labs": {name: lab_states(name) for name in labs.__all__},
    }
    (folder / "promised.json").write_text(json.dumps(promised, ensure_ascii=False), "utf-8")
    for path in notebooks.glob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        cells = [
            {"code": cell.source, "printed": "".join(o.get("text", "") for o in cell.outputs)}
            if cell.cell_type == "code"
            else {"solution": cell.source.partition("```python\n")[2].partition("```")[0]}
            for cell in notebook.cells
            if cell.cell_type == "code" or "<summary>Solution" in cell.source
        ]
        text = json.dumps(cells, indent=0, ensure_ascii=False)
        (folder / f"{path.stem}.json").write_text(text, "utf-8")


if __name__ == "__main__":
    record(Path("notebooks"), Path(sys.argv[1]))
