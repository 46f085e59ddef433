"""A lab's controls taken as one: read them, set many at once, hear of each change once."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from hashlib import blake2b
from math import isclose, isfinite
from numbers import Real
from typing import Any

import ipywidgets as widgets
from traitlets import TraitError

from bayeslab.live.controls import SLIDERS, describe, ends, snapped
from bayeslab.live.definition import Definition

_SHOWN = ["value", "min", "max", "step", "options", "description", "disabled"]


class ControlPanel:
    def __init__(self, lab: Definition, on_change: Callable[[], None]) -> None:
        self._lab, self._on_change, self._quiet = lab, on_change, False
        self.controls = dict(lab.controls())
        self.defaults, self.presets = self.values(), lab.presets
        self.hidden: set[str] = set()
        for control in self.controls.values():
            control.observe(self._changed, _SHOWN)

    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def looks(self) -> list[tuple[str, dict[str, Any]]]:
        return [(k, describe(each)) for k, each in self.controls.items() if k not in self.hidden]

    def for_page(self) -> list[Any]:
        """Give each value as the page sets it. Others, such as points, it need only tell apart."""

        def sent(control: widgets.Widget) -> Any:
            if isinstance(control, widgets.Dropdown):
                return control.index
            if isinstance(control, (*SLIDERS, widgets.Checkbox)):
                return control.value
            return blake2b(repr(control.value).encode(), digest_size=6).hexdigest()

        return [sent(control) for control in self.controls.values()]

    def from_page(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        """The page names an option by its place in the list."""
        return {
            name: control._options_values[value] if isinstance(control, widgets.Dropdown) else value
            for name, value in asked.items()
            if (control := self.controls.get(name)) is not None
        }

    def assign(self, settings: Mapping[str, Any], clamp: bool = False) -> None:
        """Set exactly these values, or with `clamp` the nearest in range. A refusal undoes all."""
        if unknown := [name for name in settings if name not in self.controls]:
            raise TypeError(f"this lab has no setting {unknown[0]!r}; it has {list(self.controls)}")
        before, self._quiet = self.values(), True
        try:
            self._assign(settings, clamp)
        except BaseException:
            self._assign(before, clamp=True)
            raise
        finally:
            self._quiet = False

    @contextmanager
    def trying(self, settings: Mapping[str, Any]) -> Iterator[None]:
        """Afterwards, all the controls are as they were."""
        before = self.values()
        try:
            self.assign(settings, clamp=True)
            yield
        finally:
            now = self.values()
            self.assign({k: v for k, v in before.items() if now[k] is not v}, clamp=True)

    def reachable(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Give those settings that would change something, rounded as their sliders are."""

        def moved(old: Any, new: Any) -> bool:
            return not isclose(old, new) if isinstance(old, float) else old != new

        values = self.values()
        asked = {name: new for name, new in settings.items() if moved(values[name], new)}
        rounded = {name: snapped(self.controls[name], new) for name, new in asked.items()}
        return {name: new for name, new in rounded.items() if new != values[name]}

    def active_preset(self) -> str | None:
        values = self.values()
        presets = self.presets.items()
        return next((name for name, own in presets if self.defaults | {**own} == values), None)

    def close(self) -> None:
        for control in self.controls.values():
            control.unobserve(self._changed, _SHOWN)
            close_all(control)

    def _assign(self, settings: Mapping[str, Any], clamp: bool) -> None:
        for name, value in settings.items():
            self._set(name, value, clamp=True)
        for name, (low, high) in (self._lab.ranges or (lambda _: {}))(self.values()).items():
            control = self.controls[name]
            control.max = max(high, control.max)  # so that min never passes max on the way
            control.min, control.max = low, high
        for name, value in settings.items():  # again, for sliders whose ends have just moved
            self._set(name, value, clamp)
        self.hidden = set(self._lab.hidden(self.values())) if self._lab.hidden else set()

    def _set(self, name: str, value: Any, clamp: bool) -> None:
        control = self.controls[name]
        numeric = hasattr(control, "max") and isinstance(control.value, Real)
        try:
            if numeric and not isfinite(value):
                raise ValueError
            control.value = value
            if numeric and not clamp and not isclose(control.value, value):
                raise ValueError
        except (TraitError, TypeError, ValueError) as error:
            shown = f"be {value!r}" if len(repr(value)) < 60 else "take that value"
            raise ValueError(f"{name} cannot {shown}: {_allowed(control) or error}") from None

    def _changed(self, _: Any) -> None:
        if not self._quiet:
            self._on_change()


def close_all(widget: widgets.Widget) -> None:
    """ipywidgets keeps every widget, layout and style alive until each is closed."""
    if getattr(widget, "comm", None) is not None:
        for part in [*getattr(widget, "children", ()), widget.layout, getattr(widget, "style", 0)]:
            if isinstance(part, widgets.DOMWidget):
                close_all(part)
            elif isinstance(part, widgets.Widget):
                part.close()
        widgets.Widget.close(widget)


def in_words(control: widgets.Widget) -> str:
    label = getattr(control, "description", "") or type(control).__name__.lower()
    return "; ".join(filter(None, [label, _allowed(control)]))


def _allowed(control: widgets.Widget) -> str:
    if hasattr(control, "max"):
        whole = ", in whole numbers" if isinstance(control.value, int) else ""
        return "it takes a number from {:g} to {:g}".format(*ends(control)) + whole
    if hasattr(control, "options"):
        return f"choose from {[o[1] if isinstance(o, tuple) else o for o in control.options]}"
    return ""
