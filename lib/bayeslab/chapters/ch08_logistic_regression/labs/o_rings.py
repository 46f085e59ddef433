"""O-ring damage against temperature, in the flights before Challenger's last."""

from functools import cache, lru_cache

from matplotlib.axes import Axes

from bayeslab.chapters.ch08_logistic_regression.fitting import fitted, outcome_points
from bayeslab.data.bundled import load_dataset
from bayeslab.lab_parts.panels import outcome_panel
from bayeslab.lab_parts.points import Point, arrays, fit_points
from bayeslab.learning.logistic import LogisticRegression
from bayeslab.live import Readout, handle, keep, lab, slider
from bayeslab.plots import marks, outcomes, probability, style
from bayeslab.plots.wording import number, numbers, small


@cache
def _flights() -> tuple[Point, ...]:
    data = load_dataset("challenger")
    return tuple((x, float(k), k) for (x,), k in zip(data.X.tolist(), data.y.tolist(), strict=True))


@lru_cache(maxsize=8)
def _fit(points: tuple[Point, ...]) -> tuple[LogisticRegression, str]:
    X, y = arrays(points)
    return fitted(X[:, 0], y)


def _draw_flights(ax: Axes, points: tuple[Point, ...]) -> None:
    X, y = arrays(points)
    outcomes.flights(ax, X[:, 0], y)


def _draw_fit(ax: Axes, points: tuple[Point, ...]) -> None:
    model = _fit(points)[0]
    probability.sigmoid_curve(ax, model.coef_[0], model.intercept_, gid=style.ANSWER)
    if points != _flights():
        real = _fit(_flights())[0]
        look = {**style.REFERENCE, "gid": style.ANSWER, "label": "all flights"}
        probability.sigmoid_curve(ax, real.coef_[0], real.intercept_, **look)
        at = (60, real.predict_proba(60)[0, 1])
        marks.label(ax, *at, "all 23 flights", (48, 0), size=11, color=style.GREY, gid=style.ANSWER)


@lab(
    "O-rings",
    presets={
        "Warm day": {},
        "Coldest so far": {"temperature": 53},
        "Launch day": {"temperature": 31},
        "No cold flights": {"temperature": 31, "points": tuple(p for p in _flights() if p[0] > 65)},
        "Damage only": {"temperature": 31, "points": tuple(p for p in _flights() if p[2])},
    },
    panels=lambda figure: outcome_panel(
        figure.subplots(), (25, 85), "temperature at launch (°F)", "P(damage | x)"
    ),
    repeatable=True,
    reuse_axes=True,
)
def o_rings(
    ax: Axes,
    temperature: float = slider("launch at (°F)", 72.0, 26, 84),
    points: tuple[Point, ...] = outcome_points(_flights(), ("intact", "damaged")),
) -> Readout:
    """Shuttle flights by launch temperature, at height 1 if an O-ring was damaged and 0 if not. A
    fitted sigmoid falls from left to right. The range colder than any flight is greyed out, and a
    probe reads off the probability of damage at any temperature.
    """
    fit_points(ax, arrays(points)[0], [(25, 85)])
    keep(ax, _draw_flights, points)
    marks.uprights(ax, temperature, **style.PROBE)
    handle(ax, temperature, 0.5, "launch", lambda x, y: {"temperature": x}, "x", style.GREY)
    if len({k for _, _, k in points}) < 2:
        # Not an ImpossibleSetting, whose message would cover the damaged flights.
        return Readout(
            {"P(damage | x)": "no fit", "w₀, w": "no fit", "flights": str(len(points))},
            caption="To learn what sets damaged flights apart, a fit needs both kinds of flight.",
        )

    keep(ax, _draw_fit, points)
    model, warning = _fit(points)
    w, w0, chance = model.coef_[0], model.intercept_, model.predict_proba(temperature)[0, 1]
    marks.curve(ax, [temperature], [chance], marker="D", ms=8, color=style.INK, gid=style.ANSWER)
    return Readout(
        {
            "P(damage | x)": small(chance, 4),
            "w₀, w": numbers([w0, w], 4),
            "flights": str(len(points)),
        },
        caption=warning
        or (
            f"At {temperature:g} °F the log odds are {number(w0, 4)} {'−' if w < 0 else '+'} "
            f"{abs(w):.4f} × {temperature:g} ≈ {number(w0 + w * temperature, 1)}."
        ),
    )
