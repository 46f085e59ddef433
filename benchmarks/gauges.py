"""Key presses, jumps and drags in a real page, timed from inside it by probe.js."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, FloatRect, Locator, Page

from tools import browser as web

PRESSES, PAUSE_MS = 9, 120
_FAR = (0.93, 0.12, 0.78, 0.23, 0.86, 0.05, 0.68)  # shares of the track
_STRIDES, _FEWEST_PLACES = 10, 6


class Response(NamedTuple):
    milliseconds: float
    bytes: float


def probed_page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(web.PATIENCE_MS)
    page.add_init_script(path=Path(__file__).with_name("probe.js"))
    return page


def density_setter(page: Page) -> Callable[[int], None]:
    session = page.context.new_cdp_session(page)

    def set_density(density: int) -> None:
        screen = {"width": 1280, "height": 720, "deviceScaleFactor": density, "mobile": False}
        session.send("Emulation.setDeviceMetricsOverride", screen)
        page.wait_for_function(f"devicePixelRatio == {density}")
        page.evaluate("dispatchEvent(new Event('resize'))")
        page.wait_for_timeout(1000)

    return set_density


def _track(slider: Locator) -> FloatRect:
    """A lab's slider is its own track. That of ipywidgets, in the yardsticks, is only a thumb."""
    path = "xpath=self::input | ancestor::*[contains(@class, 'noUi-base')]"
    box = slider.locator(path).bounding_box()
    assert box is not None
    return box


def _way(slider: Locator) -> int:
    """+1 if there is more track to the right."""
    box = _track(slider)
    return 1 if web.centre(slider)[0] <= box["x"] + box["width"] / 2 else -1


def _timed(page: Page, event: str, act: Callable[[], None], index: int) -> Response:
    page.wait_for_timeout(PAUSE_MS + 7 * index)  # out of step with the screen's refresh
    page.evaluate("probe.arm", event)
    act()
    return Response(*page.evaluate("probe.result"))


def presses(slider: Locator) -> list[Response]:
    """From an arrow key to the next painted frame: always onward, until the track ends."""
    page, results = slider.page, list[Response]()
    press = partial(page.keyboard.press, "ArrowRight" if _way(slider) > 0 else "ArrowLeft")
    slider.focus()
    while len(results) < PRESSES:
        results.append(_timed(page, "keydown", press, len(results)))
        if slider.evaluate("(e) => Math.min(e.max - e.value, e.value - e.min) < 1e-9"):
            break
    return results


def jumps(slider: Locator) -> list[Response]:
    """From a click far along the track to the next painted frame."""
    page, box, way, results = slider.page, _track(slider), _way(slider), list[Response]()
    for share in _FAR:
        x = box["x"] + 8 + (box["width"] - 16) * (share if way > 0 else 1 - share)
        page.mouse.move(x, box["y"] + box["height"] / 2)
        before = slider.input_value()
        if abs(web.centre(slider)[0] - x) > 12:  # a press on the thumb moves nothing
            response = _timed(page, "pointerdown", page.mouse.down, len(results))
            page.mouse.up()
            results += [response] * (slider.input_value() != before)
    return results


def drag_slider(slider: Locator) -> float | None:
    """Frames a second over half the track. None if it has too few steps to change each time."""
    rate, places = _drag(slider, _way(slider) * _track(slider)["width"] / 2 / _STRIDES, 0)
    return rate if places >= _STRIDES else None


def drag_handle(handle: Locator, figure: Locator) -> float | None:
    """Towards the figure's middle, or away if that is barred. None if it has but a few places."""
    (x, y), (middle_x, middle_y) = web.centre(handle), web.centre(figure)
    dx, dy = 10 if x < middle_x else -10, 7 if y < middle_y else -7
    tries = (_drag(handle, way * dx, way * dy) for way in (1, -1))
    return next((rate for rate, places in tries if places >= _FEWEST_PLACES), None)


def _drag(thing: Locator, dx: float, dy: float) -> tuple[float, int]:
    x, y = web.centre(thing)
    thing.page.mouse.move(x, y)
    thing.page.mouse.down()
    path = {"x": x, "y": y, "dx": dx, "dy": dy, "strides": _STRIDES, "seconds": 1.2}
    rate, places = thing.evaluate("(target, path) => probe.sweep(target, path)", path)
    thing.page.mouse.up()
    return rate, places
