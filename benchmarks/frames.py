"""How closely every lab follows the hand in JupyterLab, beside `interact` and a bare echo."""

import re
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
import psutil
from playwright.sync_api import Browser

from benchmarks import gauges
from benchmarks.survey import surveys
from tools import browser as web

ROUND_TRIP_MS = 100
Figures = dict[str, float]  # by measure
_SETTLE_MS = 3000  # JupyterLab stays busy for a while after it runs a notebook
_SET_UP = f"import sys; sys.path.append({str(Path(__file__).parent.parent)!r})"
_OWN_WORK = "Your classifier"
_SOLUTION = re.compile(r"<summary>Solution</summary>.*?```python\n(.*?)```", re.DOTALL)
_MEASURES = {
    "press": "key press, ms",
    "heaviest": "in its heaviest preset, ms",
    "jump": "far jump, ms",
    "remote": f"key press over {ROUND_TRIP_MS} ms, ms",
    "kB": "kB a jump",
    "cpu": "kernel and server a key press, CPU ms",
    **{f"{what} {d}": f"{what} drag ×{d}, frames/s" for d in (1, 2) for what in ("slider", "ring")},
    **{
        f"{what} far": f"{what} drag over {ROUND_TRIP_MS} ms, % of local"
        for what in ("slider", "ring")
    },
}


def _typical(responses: list[gauges.Response]) -> float:
    return median(each.milliseconds for each in responses)


def _yardstick(browser: Browser, server: web.Server, call: str) -> Figures:
    file = server.write("yardstick.ipynb", _SET_UP, "from benchmarks.yardsticks import *", call)
    with web.notebook(gauges.probed_page(browser), server, file) as page:
        web.run_all(page)
        slider, set_density = page.locator(".noUi-handle"), gauges.density_setter(page)
        slider.scroll_into_view_if_needed()
        page.wait_for_timeout(2 * _SETTLE_MS)
        found = {"press": _typical([each for _ in range(4) for each in gauges.presses(slider)])}
        for density in (1, 2):
            set_density(density)
            found[f"drag {density}"] = median(gauges.drag_slider(slider) or 0 for _ in range(5))
    return found


def _hub_ms(server: web.Server) -> float:
    own = psutil.Process(server.process.pid)
    return 1000 * sum(sum(each.cpu_times()[:2]) for each in [own, *own.children()])


def _responses(lab: web.LabOnPage, server: web.Server) -> Figures:
    """The presses come first, while no setting but the opening one has been shown."""
    lab.reveal()
    if not lab.sliders.count():
        return {}
    slider, before = lab.at_rest().sliders.first, _hub_ms(server)
    presses = gauges.presses(slider)
    lab.at_rest()
    found = {"press": _typical(presses), "cpu": (_hub_ms(server) - before) / len(presses)}
    lab.click("↺ Reset")
    lab.page.evaluate(f"probe.roundTrip = {ROUND_TRIP_MS}")
    if later := gauges.presses(lab.sliders.last)[1:]:
        found["remote"] = _typical(later)
    lab.at_rest().page.wait_for_timeout(3 * ROUND_TRIP_MS)
    lab.page.evaluate("probe.roundTrip = 0")
    if jumps := gauges.jumps(lab.sliders.first):
        found |= {"jump": _typical(jumps), "kB": median(each.bytes for each in jumps) / 1000}
    found["heaviest"], costs = found["press"], surveys().get(lab.title(), {})
    if costs and max(costs.values()) > 1 + next(iter(costs.values())):
        lab.click(max(costs, key=costs.__getitem__))
        found["heaviest"] = max(found["press"], _typical(gauges.presses(lab.sliders.first)))
    return found


def _drags(lab: web.LabOnPage, density: int) -> Figures:
    """Only a change is painted, so a control with few values would seem slow and is left out."""
    lab.show().click("↺ Reset")
    found = {}
    for slider in lab.sliders.all()[:3]:
        rate = gauges.drag_slider(slider)
        lab.click("↺ Reset")  # a drag's last frames may still add or remove sliders
        if rate:
            found[f"slider {density}"] = rate
            break
    rates = []
    for handle in [lab.handles.first, lab.handles.last][: lab.handles.count()]:
        rates.append(gauges.drag_handle(handle, lab.at_rest().figure))
        lab.click("↺ Reset")  # or the next drag would start wherever this one happened to end
    if any(rates):
        found[f"ring {density}"] = min(filter(None, rates))
    return found


def _far_drags(lab: web.LabOnPage, local: Figures) -> Figures:
    """The same drags over the slow link, as a percentage of their local rate."""
    lab.page.evaluate(f"probe.roundTrip = {ROUND_TRIP_MS}")
    found = _drags(lab, 1)
    lab.at_rest().page.wait_for_timeout(3 * ROUND_TRIP_MS)
    lab.page.evaluate("probe.roundTrip = 0")
    return {f"{key.split()[0]} far": 100 * found[key] / local[key] for key in found.keys() & local}


def _notebook(
    browser: Browser, server: web.Server, file: str, found: dict[str, Figures], dense: bool
) -> None:
    """A lab that chapters share is measured once."""
    with web.notebook(gauges.probed_page(browser), server, file) as page:
        labs = {}
        for index, lab in enumerate(web.run_all(page)):
            name = title = lab.title()
            if title == _OWN_WORK:
                name = f"{_OWN_WORK} ({file[:2]})"
            elif title not in surveys():
                name = f"explore: {title} ({file[:2]}, lab {index + 1})"
            if name not in found:
                labs[name], found[name] = lab, {}
        page.wait_for_timeout(_SETTLE_MS)
        for name, lab in labs.items():
            found[name] |= _responses(lab, server) | _drags(lab, 1)
            found[name] |= _far_drags(lab, found[name])
        gauges.density_setter(page)(2 if dense else 1)
        for name, lab in labs.items():
            found[name] |= _drags(lab, 2) if dense else {}
            cells = [f"{found[name][key]:.0f}" if key in found[name] else "" for key in _MEASURES]
            print(f"| {name} | {' | '.join(cells)} |", flush=True)


def _with_builds_solved(path: Path) -> Any:
    """So that "Your classifier" draws the chapter's own solution."""
    notebook = nbformat.read(path, as_version=4)
    for cell, folded in pairwise(notebook.cells):
        if cell.cell_type == "code" and (solution := _SOLUTION.search(folded.source)):
            cell.source += f"\n{solution[1]}" * ("def " in solution[1] or "class " in solution[1])
    return notebook


def _summary(found: dict[str, Figures], interact: float, echo: Figures) -> None:
    by_measure = defaultdict[str, Figures](dict)
    for name, figures in found.items():
        for key, value in figures.items():
            by_measure[key][name] = value

    def with_ratios(key: str, value: float) -> str:
        if key[-1].isdigit():
            return f"{value:.0f} ({value / echo[f'drag {key[-1]}']:.0%} of the echo)"
        ratios = f" ({interact / value:.1f}× faster, {value / echo['press']:.2f} of the echo)"
        return f"{value:.0f}" + ratios * (key in ("press", "heaviest", "jump"))

    print("\n| what | labs | median lab | slowest |\n" + "| --- " * 4 + "|")
    for key, values in by_measure.items():
        worst = (min if key.startswith(("slider", "ring")) else max)(values, key=values.__getitem__)
        middle, end = (with_ratios(key, v) for v in (median(values.values()), values[worst]))
        print(f"| {_MEASURES[key]} | {len(values)} | {middle} | {end}, {worst} |")


def report(chapters: list[Path], dense: bool) -> None:
    surveys()
    found: dict[str, Figures] = {}
    with web.jupyterlab() as server, web.chromium() as browser:
        interact = _yardstick(browser, server, "with_interact()")["press"]
        echo = _yardstick(browser, server, "echo()")
        print(f"interact: {interact:.0f} ms. The echo:", {k: round(v) for k, v in echo.items()})
        print(f"\n| lab | {' | '.join(_MEASURES.values())} |\n{'| --- ' * (1 + len(_MEASURES))}|")
        for path in chapters:
            nbformat.write(_with_builds_solved(path), server.folder / path.name)
            _notebook(browser, server, path.name, found, dense)
    _summary(found, interact, echo)
    print(f"\n{_OWN_WORK} alone:")
    _summary({k: v for k, v in found.items() if k.startswith(_OWN_WORK)}, interact, echo)
