"""The `lab` decorator, which turns a draw function into something to call and show."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from inspect import Parameter, Signature, getdoc, signature
from textwrap import fill
from typing import Any

import ipywidgets as widgets

from bayeslab.live.controls import copy_of
from bayeslab.live.definition import Definition, Draw, Panels, Settings
from bayeslab.live.settings import close_all, in_words
from bayeslab.live.view import LiveLab, Opening

Variant = Callable[..., tuple["Lab", Opening]]


@dataclass(frozen=True, repr=False, eq=False)
class Lab(Definition):
    # Call it to open a live copy. Its signature and docstring are made from its own controls.
    variant: Variant | None = None

    @property
    def own_inputs(self) -> list[str]:
        return list(signature(self.variant).parameters) if self.variant else []

    def __call__(
        self, preset: str | None = None, *, hide_answer: bool = False, **settings: Any
    ) -> LiveLab:
        given = {name: settings.pop(name, None) for name in self.own_inputs}
        own, opening = self, None
        if self.variant and any(value is not None for value in given.values()):
            own, opening = self.variant(**given)
            settings = {k: v for k, v in given.items() if k in own._settings} | settings
        if preset is not None and preset not in own.presets:
            raise ValueError(f"there is no preset {preset!r}; choose from {list(own.presets)}")
        start = {**own.presets.get(str(preset), {}), **self.implied_by(settings), **settings}
        return LiveLab(own, start, hide_answer, opening=opening)

    @cached_property
    def _settings(self) -> dict[str, tuple[Any, str]]:
        """Give each setting's default, and its control in words."""
        controls = self.controls()
        found = {name: (each.value, in_words(each)) for name, each in controls.items()}
        for control in controls.values():
            close_all(control)
        return found

    @property
    def __signature__(self) -> Signature:
        usual: dict[str, Any] = {"hide_answer": False}
        usual |= {name: default for name, (default, _) in self._settings.items()}
        usual |= dict.fromkeys(self.own_inputs)
        named = [Parameter(name, Parameter.KEYWORD_ONLY, default=v) for name, v in usual.items()]
        return Signature(
            [Parameter("preset", Parameter.POSITIONAL_OR_KEYWORD, default=None), *named]
        )

    @property
    def __doc__(self) -> str:  # type: ignore[override]
        parts = [
            fill(f"{self.title}. {self.description}", 88),
            "\n".join(f"{name}: {words}" for name, (_, words) in self._settings.items()),
            fill(f"Presets: {', '.join(map(repr, self.presets)) or 'none'}", 88),
        ]
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return f"<lab {self.title!r}: add () to open it. Presets: {', '.join(self.presets)}>"


def lab(
    title: str,
    *,
    description: str | None = None,
    controls: Callable[[], Mapping[str, widgets.Widget]] | None = None,
    presets: Mapping[str, Settings] | None = None,
    panels: Panels | None = None,
    size: tuple[int, int] = (640, 430),
    hidden: Callable[[Settings], Collection[str]] | None = None,
    ranges: Callable[[Settings], Mapping[str, tuple[float, float]]] | None = None,
    arrangement: Callable[[Settings], Any] | None = None,
    implied: Mapping[str, Settings] | None = None,
    repeatable: bool = False,
    reuse_axes: bool = False,
    variant: Variant | None = None,
) -> Callable[[Draw], Lab]:
    """Turn `draw(ax, **settings)` into a lab. It may return a dict of numbers or a `Readout`.

    Each parameter whose default is a control is a setting. The docstring is the picture in words,
    for screen readers.

    description: stands in for the docstring.
    controls: makes further controls, by name, for settings that are too many to write out.
    presets: each one lists the settings that differ from the controls' own.
    panels: `panels(figure)` makes and labels the Axes once. Its result is `draw`'s first argument.
    hidden: `hidden(settings)` names the controls that do not apply.
    ranges: `ranges(settings)` gives the ends of sliders that depend on other settings.
    arrangement: `panels` also gets `arrangement(settings)`, and is called anew when that changes.
    implied: for a setting that a caller passes, it gives the defaults that go with it.
    repeatable: promises that the same settings always give the same frame. The page then keeps
        frames and asks for the next ones ahead, so a key press is answered at once.
    reuse_axes: promises that `draw` adds only lines, shapes and text, and that it sets on every
        frame any limits, ticks, labels or titles that it ever sets. Nothing is then reset.
    variant: a function whose parameters a caller may pass besides the settings, such as their own
        data. It then gives the lab to open instead, and a function of a set of imports that gives
        the name and the first arguments of the call that reopens it.

    >>> @lab("Line", repeatable=True)
    ... def line(ax, a=slider("slope", 1.0, 0, 2, 0.1)):
    ...     "A line through the origin."
    ...     ax.plot([0, 1], [0, a])
    ...     return {"twice the slope": 2 * a}
    >>> line(a=1.5).numbers
    {'twice the slope': '3'}
    """
    if not (controls is None or callable(controls)):
        raise TypeError("controls must be a function, such as lambda: {'mean': slider(...)}")

    def define(draw: Draw) -> Lab:
        defaults = {name: each.default for name, each in signature(draw).parameters.items()}
        declared = {k: each for k, each in defaults.items() if isinstance(each, widgets.Widget)}
        words = " ".join((getdoc(draw) or "").split()) if description is None else description
        if description is None and not words:
            raise TypeError("give the function a docstring that describes its picture in words")

        def fresh_controls() -> dict[str, widgets.Widget]:
            more = controls() if controls else {}
            return {**{name: copy_of(each) for name, each in declared.items()}, **more}

        layout = panels or (lambda figure: figure.subplots())
        shown = title, words, fresh_controls, presets or {}, layout, size
        rules = hidden, ranges, arrangement, implied or {}
        return Lab(draw, *shown, *rules, repeatable, reuse_axes, variant)

    return define
