"""Controls: ipywidgets objects in Python, which the lab's own view draws (see controls.js)."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from math import isfinite, log
from typing import Any

import ipywidgets as widgets
import numpy as np
import traitlets

MOST_POINTS = 300
Point = tuple[float, float, int]
SLIDERS = (widgets.IntSlider, widgets.FloatSlider, widgets.FloatLogSlider)


class _Unsent(widgets.Widget):
    """It reaches the browser only if it is shown by itself. Dozens would be slow to load."""

    def __new__(cls, *arguments: Any, **options: Any) -> Any:
        control = super().__new__(cls, *arguments, **options)
        control._made_from = arguments, options  # for `copy_of`
        return control

    def open(self) -> None:
        """Do nothing until it is shown."""

    @property
    def model_id(self) -> str:
        super().open()
        return super().model_id

    def _repr_mimebundle_(self, **options: Any) -> Any:
        super().open()
        return super()._repr_mimebundle_(**options)


_Whole, _Real, _Logarithmic, _Choice, _Toggle = (
    type(kind.__name__, (_Unsent, kind), {})
    for kind in (*SLIDERS, widgets.Dropdown, widgets.Checkbox)
)


def slider(
    label: str,
    value: float,
    low: float,
    high: float,
    step: float = 1,
    *,
    limits: tuple[float, float] | None = None,
) -> widgets.Widget:
    """Give a slider with a box to type in. It gives whole numbers if all four numbers are `int`.

    Its track runs from `low` to `high`. A value that is typed or set may go as far as `limits`.

    >>> slider("loss", 1.0, 0, 2, 0.1, limits=(0, 100)).value
    1.0
    """
    least, most = limits or (low, high)
    if least > most:
        raise ValueError(
            f"slider takes (label, value, low, high), and low {low} is above high {high}"
        )
    bounds = {"value": value, "min": least, "max": most, "step": step, "description": label}
    if all(isinstance(number, int) for number in (value, low, high, step)):
        control = _Whole(**bounds)
    else:
        control = _Real(**bounds, readout_format=f".{_decimals(step)}f")
    control.track = limits and (low, high)
    return control


def log_slider(
    label: str, value: float, powers: Sequence[float], step: float, shown: str = ".3g"
) -> widgets.Widget:
    """Make a slider between two powers of ten. `step` is in powers too, and `shown` is a format.

    >>> log_slider("penalty", 0.1, (-3, 2), 0.25).value
    0.1
    """
    look = {"description": label, "readout_format": shown}
    return _Logarithmic(value, min=powers[0], max=powers[1], step=step, **look)


def choice(label: str, options: Sequence[Any], value: Any = None) -> widgets.Widget:
    """Give a drop-down list, at its first option unless `value` is given.

    >>> choice("model", ["LDA", "QDA"]).value
    'LDA'
    """
    return _Choice(options=options, description=label, **{} if value is None else {"value": value})


def toggle(label: str, value: bool = False) -> widgets.Widget:
    """Give a check box.

    >>> toggle("shade the error", True).value
    True
    """
    return _Toggle(value=value, description=label, indent=False)


class Stepper(_Unsent, widgets.IntSlider):
    """This is a step number with play, pause, back and forward. The lab's `ranges` may set its end.

    >>> Stepper("updates", last=20).value
    0
    """

    def __init__(self, label: str, last: int, value: int = 0, interval_ms: int = 400) -> None:
        super().__init__(value=value, max=last, description=label)
        self._look = {"kind": "stepper", "interval": interval_ms}


class Matrix(_Unsent):
    """This is a grid of numbers to type in. Its value is a tuple of rows.

    >>> Matrix("loss", [[0, 1], [5, 0]], ["well", "ill"], ["send home", "treat"]).value
    ((0.0, 1.0), (5.0, 0.0))
    """

    value: Any = traitlets.Any()

    def __init__(
        self,
        label: str,
        value: Sequence[Sequence[float]],
        rows: Sequence[str],
        columns: Sequence[str],
        low: float = 0,
        high: float = 1000,
        step: float = 0.5,
    ) -> None:
        self._low, self._high, self._shape = low, high, (len(rows), len(columns))
        names = {"label": label, "rows": [*rows], "columns": [*columns]}
        self._look = {"kind": "matrix", "min": low, "max": high, "step": step, **names}
        super().__init__(value=value)

    @traitlets.validate("value")
    def _as_rows(self, proposal: Any) -> tuple[tuple[float, ...], ...]:
        rows = tuple(tuple(float(number) for number in row) for row in proposal.value)
        if [len(row) for row in rows] != [self._shape[1]] * self._shape[0]:
            raise ValueError("it must be {} × {}".format(*self._shape))
        if not all(self._low <= number <= self._high for row in rows for number in row):
            raise ValueError(f"its entries must be between {self._low:g} and {self._high:g}")
        return rows


class Points(_Unsent):
    """This is a control whose value is a tuple of (x, y, label), with labels 0, 1, ….

    It may be given other labels, such as ±1 or words. They are numbered in sorted order.

    The draw function draws the points; the lab adds their handles to the Axes numbered `panel`.
    With `on_line` there is one feature: y is always the label, and points slide sideways.
    If they are drawn somewhere else than at (x, y), `places(points)` says where.

    >>> Points([(1, 2, 0), (3, 1, 1)]).value
    ((1.0, 2.0, 0), (3.0, 1.0, 1))
    """

    value: Any = traitlets.Any()

    def __init__(
        self,
        value: Iterable[Sequence[float]],
        classes: Sequence[str] = ("ω₁", "ω₂"),
        panel: int = 0,
        on_line: bool = False,
        places: Callable[[tuple[Point, ...]], Any] | None = None,
    ) -> None:
        self._classes, self._panel, self._on_line = classes, panel, on_line
        self._look = {"kind": "points", "classes": [*classes]}
        self.labels: list[Any] = []  # the reader's own, if any were given
        self._places = places or (lambda points: [point[:2] for point in points])
        super().__init__(value=value)

    @traitlets.validate("value")
    def _as_points(self, proposal: Any) -> tuple[Point, ...]:
        points = [*map(tuple, getattr(proposal.value, "values", proposal.value))]
        if len(points) > MOST_POINTS:
            raise ValueError(f"a lab holds at most {MOST_POINTS} points")
        for point in points:
            if len(point) != 3 or not all(map(isfinite, point[:2])):
                raise ValueError(f"{point} is not (x, y, label)")
        numbers = self._numbers_of({point[2] for point in points})
        return tuple(
            (float(x), float(numbers[k] if self._on_line else y), numbers[k]) for x, y, k in points
        )

    def _numbers_of(self, given: set[Any]) -> dict[Any, int]:
        count = len(self._classes)
        for known in (range(count), self.labels, [-1, 1]):
            if given <= set(known):
                return {label: k for k, label in enumerate(known)}
        if not 2 <= len(given) <= count or any(label != label for label in given):
            raise ValueError(
                f"each point is (x, y, label from 0 to {count - 1}), or has one of {count} labels "
                f"of your own, but the labels are {sorted(map(str, given))[:9]}"
            )
        self.labels = sorted(given, key=lambda label: (isinstance(label, str), label))
        named = [f"{usual}: {own}" for usual, own in zip(self._classes, self.labels, strict=False)]
        self._look["classes"] = [*named, *self._classes[len(named) :]]
        return {label: k for k, label in enumerate(self.labels)}

    def as_given(self) -> tuple[Any, ...]:
        """Give the points with the reader's own labels."""
        if any(k >= len(self.labels) for _, _, k in self.value):
            return tuple(self.value)
        return tuple((x, y, np.asarray(self.labels[k]).item()) for x, y, k in self.value)


def copy_of(control: widgets.Widget) -> widgets.Widget:
    """Make a fresh control like this one, so that each open lab has its own."""
    if isinstance(control, _Unsent):
        arguments, options = control._made_from
        copy = type(control)(*arguments, **options)
        copy.track = getattr(control, "track", None)
        return copy
    skipped = {"comm", "keys", "log", "layout", "style", "index", "label"}
    names = (name for name, trait in control.traits().items() if not trait.read_only)
    return type(control)(
        **{n: getattr(control, n) for n in names if n[0] != "_" and n not in skipped}
    )


def describe(control: widgets.Widget) -> dict[str, Any]:
    """Give what the page needs to draw the control.

    One that it does not know is shown as itself.
    """
    look = {"label": getattr(control, "description", ""), "value": control.value}
    look["disabled"] = getattr(control, "disabled", False)
    if isinstance(control, SLIDERS):
        low, high = ends(control)
        look |= {"kind": "slider", "min": low, "max": high, "step": control.step}
        look |= {"track": getattr(control, "track", None), "base": getattr(control, "base", None)}
        look["decimals"] = decimals = _shown_decimals(control)
        look["whole"] = isinstance(control.value, int) or bool(look["base"] and decimals == 0)
    elif isinstance(control, widgets.Dropdown):
        look |= {"kind": "choice", "options": control._options_labels, "value": control.index}
    elif isinstance(control, widgets.Checkbox):
        look["kind"] = "toggle"
    elif isinstance(control, Points):
        look["value"] = None  # they reach the page as handles
    elif not isinstance(control, Matrix):
        return {"kind": "widget", "id": control.model_id}
    return look | getattr(control, "_look", {})


def ends(control: widgets.Widget) -> tuple[float, float]:
    if isinstance(control, widgets.FloatLogSlider):
        low, high = (float(f"{control.base**power:.14g}") for power in (control.min, control.max))
        return low, high
    return control.min, control.max


def snapped(control: widgets.Widget, value: Any) -> Any:
    """Give the nearest value at which a drag of the control's own slider would stop."""
    if not hasattr(control, "max") or not getattr(control, "step", None):
        return value
    low, high = ends(control)
    value, step = min(max(value, low), high), control.step
    if isinstance(control, widgets.FloatLogSlider):
        value = float(f"{control.base ** (round(log(value, control.base) / step) * step):.3g}")
        decimals = _shown_decimals(control)
    else:
        start = (getattr(control, "track", None) or [low])[0]
        value = start + round((value - start) / step) * step
        decimals = max(_decimals(step), _decimals(start))
    return min(max(value if decimals is None else round(value, decimals) + 0, low), high)


def _shown_decimals(control: widgets.Widget) -> int | None:
    fixed = re.search(r"\.(\d+)f", control.readout_format)
    return int(fixed[1]) if fixed else None


def _decimals(step: float) -> int:
    return max(0, -int(Decimal(str(step)).normalize().as_tuple().exponent))
