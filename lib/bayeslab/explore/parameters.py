"""A problem's numbers as sliders and handles, and the problem that their settings make."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.live import ImpossibleSetting, handle, slider
from bayeslab.numerics.checks import Array
from bayeslab.plots import style
from bayeslab.plots.plane import RADIUS
from bayeslab.theory.densities import Categorical, Mixture
from bayeslab.theory.from_scipy import as_densities
from bayeslab.theory.gaussian import Gaussian

Settings = Mapping[str, Any]
_UNIT = re.compile(r"(?<=\S)(?:, | [(\[])")  # where it begins in "mass, g" or "mass (g)"
_MOST_BARS_TO_EDIT, _MOST_FACTORS = 8, 6


@dataclass(frozen=True)
class Parameter:
    """This is one number, with the track of its slider and the limits of what may be typed."""

    label: str
    value: float
    track: tuple[float, float]
    limits: tuple[float, float]

    def control(self) -> Any:
        low, high = self.track
        if isinstance(self.value, int):
            return slider(self.label, self.value, int(low), int(high), limits=self.limits)
        power = 10.0 ** np.floor(np.log10((high - low) / 80))
        step = float(f"{power * max(m for m in (1, 2, 5) if m * power <= (high - low) / 79):.1g}")
        low, high = (float(f"{round(end / step) * step:.12g}") for end in (low, high))
        least, most = min(self.limits[0], self.value), max(self.limits[1], self.value)
        low = low + step if low < least else low
        return slider(self.label, self.value, low, min(high, most), step, limits=(least, most))


def place(label: str, value: float, view: Array) -> Parameter:
    low, high = map(float, view)
    far = 100 * (high - low)
    return Parameter(
        label, float(value), (min(low, value), max(high, value)), (low - far, high + far)
    )


def size(label: str, value: float) -> Parameter:
    return Parameter(label, float(value), (value / 4, 3 * value), (value / 1000, 1000 * value))


def share(label: str, value: float) -> Parameter:
    return Parameter(label, float(value), (0, 1), (0, 1))


@dataclass
class Part:
    """This is a class, or one of its components or independent features.

    `parameters` are keyed by their settings' names.
    """

    k: int
    name: str
    original: Any
    parameters: dict[str, Parameter] = field(default_factory=dict)
    make: Callable[..., Any] | None = None  # the density, from the parameters' values in order
    weight: str | None = None  # the setting that holds its weight in its mixture
    moves: list[str] = field(default_factory=list)  # the settings that say where it is
    widens: list[str] = field(default_factory=list)  # and how wide

    def density(self, settings: Settings) -> Any:
        own = {name: settings[name] for name in self.parameters if name != self.weight}
        if self.make is None or all(v == self.parameters[name].value for name, v in own.items()):
            return self.original
        try:
            return as_densities([self.make(*own.values())], "classes", 1)[0]
        except ValueError:
            raise ImpossibleSetting(f"These numbers make no density for {self.name}.") from None


def parts_of(k: int, name: str, density: Any, view: Array, features: list[str]) -> Iterator[Part]:
    if 0 < len(density.factors) <= _MOST_FACTORS:
        for j, (factor, feature) in enumerate(zip(density.factors, features, strict=True)):
            part = _part(Part(k, f"{name}, {feature}", factor), f"{k + 1}_{j + 1}", view[[j]], [])
            part.moves, part.widens = [], []  # it has sliders, but no place in the plane
            yield part
        return
    if not isinstance(density, Mixture):
        yield _part(Part(k, name, density), f"{k + 1}", view, features)
        return
    for j, (component, weight) in enumerate(zip(density.components, density.weights, strict=True)):
        tag = f"{k + 1}_{j + 1}"
        part = _part(Part(k, f"{name}, part {j + 1}", component), tag, view, features)
        part.parameters[f"share{tag}"], part.weight = share("its weight", weight), f"share{tag}"
        yield part


def _part(part: Part, tag: str, view: Array, features: list[str]) -> Part:
    density = part.original
    source = getattr(density, "source", None)
    if isinstance(density, Gaussian) and density.normals() and density.dim <= 2:
        spreads, axes = np.sqrt(density.cov.diagonal()), ["_x", "_y"] if density.dim == 2 else [""]
        words = [f" of {name}" for name in _without_units(features)] if density.dim == 2 else [""]
        part.moves, part.widens = ([f"{n}{tag}{axis}" for axis in axes] for n in ("mean", "sigma"))
        for j, word in enumerate(words):
            part.parameters[part.moves[j]] = place(f"mean{word or ' μ'}", density.mean[j], view[j])
        for j, word in enumerate(words):
            part.parameters[part.widens[j]] = size(
                f"σ{word}" if word else "std. dev. σ", spreads[j]
            )
        part.make = lambda mean, sigma: Gaussian(mean, sigma**2)
        if density.dim == 2:
            rho = round(float(density.cov[0, 1] / spreads.prod()), 12) + 0.0  # no −0 or 1e-17
            part.parameters[f"rho{tag}"] = Parameter(
                "correlation ρ", rho, (-0.96, 0.96), (-0.9999, 0.9999)
            )
            part.widens.append(f"rho{tag}")
            part.make = lambda x, y, a, b, rho: Gaussian(
                [x, y], [[a * a, rho * a * b], [rho * a * b, b * b]]
            )
    elif isinstance(density, Categorical) and len(density.values) <= _MOST_BARS_TO_EDIT:
        for j, (value, p) in enumerate(zip(density.values, density.probabilities, strict=True)):
            part.parameters[f"p{tag}_{j + 1}"] = share(
                f"weight of {value if density.text else f'{value:g}'}", p
            )
        part.make = lambda *weights: Categorical(normalised(weights), density.values)
    elif hasattr(source, "dist"):
        _from_scipy(part, source, tag, view[0])
    return part


def _without_units(features: list[str]) -> list[str]:
    """Drop the units to fit beside a slider, unless only their units tell them apart."""
    short = [_UNIT.split(name)[0] for name in features]
    return short if len(set(short)) == len(short) else features


def _from_scipy(part: Part, frozen: Any, tag: str, view: Array) -> None:
    shapes = (frozen.dist.shapes or "").replace(",", " ").split()
    given = (
        {"loc": 0, "scale": 1}
        | dict(zip([*shapes, "loc", "scale"], frozen.args, strict=False))
        | frozen.kwds
    )
    names = shapes if part.original.discrete else ["loc", "scale", *shapes]
    names = [name for name in names if np.ndim(given[name]) == 0 and np.isfinite(given[name])]

    def allowed(name: str, value: float) -> bool:
        kept = {n: given[n] for n in [*shapes, "loc"]} | {name: value}
        return not np.isnan(frozen.dist.support(**kept)[0])

    for name in names:
        value = float(given[name])
        if name == "loc":
            parameter = place("location", value, view)
        elif name == "scale" or (value > 0 and allowed(name, value + 1.5)):
            parameter = size(name, value)
        elif value.is_integer() and allowed(name, value + 1) and not allowed(name, value + 0.5):
            parameter = Parameter(name, int(value), (1, 3 * value + 2), (0, 1000 * int(value + 1)))
        elif 0 <= value <= 1 and not allowed(name, 1.5):
            parameter = share(name, value)
        else:
            parameter = place(name, value, value + np.array([-1, 1]) * (abs(value) or 1))
        part.parameters[f"{name}{tag}"] = parameter
    fixed = {name: given[name] for name in [*shapes, "loc"] if name not in names}
    part.make = lambda *values: frozen.dist(**fixed, **dict(zip(names, values, strict=True)))
    if not part.original.discrete:
        part.moves, part.widens = [f"loc{tag}"], [f"scale{tag}"]
    elif frozen.dist.name == "poisson":
        part.moves = [f"mu{tag}"]


def normalised(weights: Any) -> Array:
    if not (total := sum(weights)):
        raise ImpossibleSetting("These weights are all 0. Raise one of them.")
    return np.divide(weights, total)


def width_handle(ax: Axes, part: Part, settings: Settings, scale: float) -> None:
    """Put a handle on the right flank, where five sixths of the part lie to the left."""
    density, [moves], [widens] = part.density(settings), part.moves, part.widens
    x = np.interp(0.84, density.tails(density.landmarks)[0], density.landmarks)
    if (reach := x - settings[moves]) > 0:

        def move(x: float, y: float) -> dict[str, float]:
            return {widens: settings[widens] * (x - settings[moves]) / reach}

        handle(
            ax,
            x,
            scale * density.pdf([x])[0],
            f"width of {part.name}",
            move,
            "x",
            style.colour(part.k),
        )


def plane_handles(ax: Axes, part: Part, settings: Settings) -> None:
    """Put handles on the mean and, for the part in hand, on the rightmost and highest points of its
    ellipse.
    """
    colour, mean = style.colour(part.k), np.array([settings[name] for name in part.moves])

    def shift(x: float, y: float) -> dict[str, Any]:
        return {"adjust": part.name, **dict(zip(part.moves, (x, y), strict=True))}

    handle(ax, mean[0], mean[1], f"mean of {part.name}", shift, color=colour)
    if settings["adjust"] != part.name:
        return
    *spreads, rho = (settings[name] for name in part.widens)
    for j, side in enumerate(["width", "height"]):

        def pull(x: float, y: float, j: int = j) -> dict[str, float]:
            out = (np.array([x, y]) - mean) / RADIUS
            tilt = np.clip(out[1 - j] / spreads[1 - j], -0.98, 0.98)
            return {
                part.widens[j]: float(max(out[j], spreads[j] / 10)),
                part.widens[2]: float(tilt),
            }

        x, y = mean + RADIUS * np.multiply(spreads, np.where(np.arange(2) == j, 1, rho))
        handle(ax, x, y, f"{side} of {part.name}", pull, color=colour)
