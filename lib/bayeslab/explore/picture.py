"""One frame of `explore`: the problem, the models fitted to a sample of it, and the numbers."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache, partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.explore import parameters
from bayeslab.explore.parameters import Settings
from bayeslab.explore.setup import BAYES, Contender, Setup
from bayeslab.lab_parts.handles import lift_prior, lift_weight, peak_handle, plane_probe, slide_by
from bayeslab.lab_parts.panels import fit_top
from bayeslab.live import ImpossibleSetting, Readout, Table, handle, is_dragged, keep, steady_view
from bayeslab.marking.guard import Failed, guarded
from bayeslab.numerics.by_name import true_places
from bayeslab.numerics.checks import Array
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.plots import cases, classes, line, marks, plane, problem, roc, style
from bayeslab.plots.wording import (
    distinct_names,
    percent,
    printable,
    significant,
    small,
    stand_ins_explained,
)
from bayeslab.theory.any_rule import AnyRule, as_rule
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.sampling import training_set
from bayeslab.theory.scoring import Rule

_MOST_DRAWN = 400
_ENOUGH = 100  # points for any model that works at all
_PENS = [style.BOUNDARY] + [
    {"color": style.dark(k + 2), "linewidth": 2, "linestyle": style.dashes(d)}
    for k, d in enumerate([3, 2, 4, 1])
]


def description(setup: Setup) -> str:
    drawn = "weighted densities along a line" if setup.original.dim == 1 else "ellipses in a plane"
    return (
        f"The classes {', '.join(setup.names)} as {drawn}, with the regions of the rule and its "
        "error shaded. A second panel shows the posteriors, the ROC curve or the models' rules."
    )


def panels(setup: Setup, figure: Figure, arrangement: Any) -> Any:
    (view, *pair), truth = arrangement, setup.original
    columns = [setup.features.index(name) for name in pair] if truth.dim > 2 else range(truth.dim)
    if truth.dim == 1 and view != "ROC curve":
        main, side = figure.subplots(2, 1, sharex=True, height_ratios=[2.2, 1])
    else:
        main, side = figure.subplots(1, 2, width_ratios=[1.3 if view == "ROC curve" else 3.2, 1])
    problem.frame(
        main, setup.view[list(columns)], [setup.drawn_features[j] for j in columns], truth
    )
    if truth.dim > 2:
        main.set_title(f"the best rule for these 2 of the {truth.dim} features")
    if view == "ROC curve":
        roc.roc_panel(side)
    elif truth.dim == 1:
        side.set_xlabel(main.get_xlabel(), parse_math=False)
        main.set_xlabel("")
        side.set(ylim=(-0.08, 1.08), yticks=[0, 0.5, 1], ylabel="P(ω | x)")
        if view == "models":
            side.set(ylim=(len(setup.contenders) + 0.5, -0.5), ylabel="")
            rows = [printable(c.name, f"model {i + 1}", 12) for i, c in enumerate(setup.contenders)]
            side.set_yticks(range(len(rows) + 1), [*rows, BAYES], parse_math=False)
    elif view == "posteriors":
        side.set(xlim=(0, 1.03), ylim=(len(setup.names) - 0.5, -0.7), xticks=[0, 0.5, 1], yticks=[])
        side.set(xlabel="P(ω | x)", xticklabels=["0", "½", "1"], title="at the probe")
    else:
        side.set(xlim=(0, 1), ylim=(7, -0.5))
        side.set_axis_off()
    return main, side


@lru_cache(maxsize=2)
def sample_of(truth: BayesClassifier, n: int, seed: int) -> tuple[Any, Any]:
    return training_set(truth, n, seed)


@lru_cache(maxsize=12)
def rule_of(contender: Contender, truth: BayesClassifier, n: int, seed: int) -> Rule | str:
    """Give the fitted rule, or say in words why there is none."""

    def make(n: int) -> Rule:
        X, y = sample_of(truth, n, seed)
        rule = _in_true_order(as_rule(contender.make(truth, X.copy(), y.copy())), contender, truth)
        if isinstance(rule, AnyRule):
            rule = _Guarded(rule.source, power=17 if truth.dim == 2 else 14)
        if contender.learns:
            rule.labels = None  # it learnt class numbers, even if the classes' names are numbers
        if rule.predict(truth.sample(50)[0]).max() >= rule.losses(truth).shape[1]:
            raise ValueError(f"it decides a class beyond {truth.class_count - 1}")
        return rule

    absent = np.setdiff1d(range(truth.class_count), sample_of(truth, n, seed)[1])
    if contender.learns and len(absent):
        return f"the {n} points hold no case of {problem.class_names(truth)[absent[0]]}. Raise n."
    try:
        return guarded(make, n)
    except Failed as reason:
        if contender.learns and n < _ENOUGH and reason.__cause__ is not None:
            with suppress(Failed):
                guarded(make, _ENOUGH)
                return f"too few points: it cannot be fitted to these {n}. Raise n."
        return str(reason)


def _in_true_order(rule: Rule, contender: Contender, truth: BayesClassifier) -> Rule:
    """A rule that comes ready made may have the classes in an order of its own."""
    if contender.learns or rule.labels is None:
        return rule
    if isinstance(rule, BayesClassifier):
        return truth._truth(rule)
    places = np.array([*true_places(rule.labels, truth.names, truth.class_count), len(rule.labels)])
    return AnyRule(lambda X: places[rule.predict(X)])


class _Guarded(AnyRule):
    def predict(self, X: Any) -> Any:
        return guarded(super().predict, X)


def draw(axes: Any, setup: Setup, truth: BayesClassifier, settings: Settings) -> Readout:
    n, seed = round(settings.get("n", 40)), settings.get("sample", 1)
    made = {each.name: rule_of(each, truth, n, seed) for each in setup.current_contenders()}
    rules = {name: rule for name, rule in made.items() if isinstance(rule, Rule)} | {BAYES: truth}
    shaded = rules.get(settings.get("shade", BAYES), truth) if truth.dim < 3 else truth
    sample = sample_of(truth, n, seed)
    try:
        drawn = (sample[0][:_MOST_DRAWN], sample[1][:_MOST_DRAWN]) if setup.learns else None
        numbers = (_line if truth.dim == 1 else _plane)(
            axes, setup, truth, rules, shaded, drawn, settings
        )
        if settings["view"] == "ROC curve":
            _roc(axes[1], truth)
        more, remark = setup.remark(axes[0], truth, made, sample)
    except Failed as reason:
        raise ImpossibleSetting(f"A model could not be drawn: {reason}") from None

    whose = next(name for name, rule in rules.items() if rule is shaded)
    measures, table = _measures(truth, shaded, whose, setup, made)
    said = [*_caption(setup, truth, whose, settings), remark]
    return Readout(more | measures | ({} if made else numbers), " ".join(said).strip(), table)


def _caption(setup: Setup, truth: BayesClassifier, whose: str, settings: Settings) -> Iterator[str]:
    if truth.dim > 2:
        yield "Shaded: the error of the best rule for these two features."
        yield f"The numbers are for all {truth.dim} features."
    elif settings.get("show_truth", True):
        shading = "Hatched" if truth.dim == 1 else "Shaded"
        yield f"{shading}: the error ({whose})." if setup.contenders else f"{shading}: the error."
    if truth.has_costs and "loss" in setup.hidden(settings):
        yield "The losses are under “adjust”."
    if truth.class_count > 2:
        yield f"Priors: {', '.join(small(p) for p in truth.priors)}."
    if setup.learns and round(settings["n"]) > _MOST_DRAWN:
        yield f"The first {_MOST_DRAWN} points are drawn."
    yield from stand_ins_explained(setup.drawn_names, setup.names)
    yield from stand_ins_explained(setup.drawn_features, setup.features)


def _measures(
    truth: BayesClassifier, shaded: Rule, whose: str, setup: Setup, made: dict[str, Any]
) -> Any:
    """With one feature they are quick. Otherwise they wait for the hand to rest."""
    costed, confusion = truth.has_costs, cache(partial(_confusion, truth))

    def expected(rule: Rule, weights: Any) -> tuple[float, int]:
        matrix, digits = confusion(rule)
        terms = truth.priors[:, None] * weights[:, : matrix.shape[1]] * matrix
        cancelled = abs(terms.sum()) <= 1e-12 * np.abs(terms).sum()  # rewards may cancel losses
        return 0.0 if cancelled else float(terms.sum()), digits

    def measure(rule: Any, weights: Any, wording: Callable[[float, int], str], least: bool) -> str:
        """With `least`, no rule does better than Bayes', so no estimate may seem to."""
        if isinstance(rule, str):
            return "failed"
        try:
            value, digits = expected(rule, weights)
        except Failed:
            return "failed"
        if digits > 1:
            return wording(value, digits)
        step = 10.0 ** (min(np.floor(np.log10(np.abs(weights).max() or 1)), 0) - 3)
        value, (floor, floor_digits) = round(value / step) * step, expected(truth, weights)
        if least and rule is not truth and rule._reject in (None, truth.reject) and value < floor:
            value, digits = floor, floor_digits
        return f"< {wording(step, 1)}" if 0 <= value < step else f"≈ {wording(value, digits)}"

    def error(rule: Any) -> Callable[[], str]:
        return partial(measure, rule, truth.costs(losses=False), percent, not costed)

    def cost(rule: Any) -> Callable[[], str]:
        return partial(measure, rule, truth.losses(truth), lambda r, d: significant(r, d + 2), True)

    def cells() -> list[list[str]]:
        matrix, digits = confusion(shaded)
        return [[f"{100 * share:.{min(digits, 1)}f}" for share in row] for row in matrix]

    found = {f"true error, {name}": error(rule) for name, rule in made.items()}
    found[("Bayes rule's error" if costed else "Bayes error") if made else "error Pₑ"] = error(
        truth
    )
    if costed:
        found |= {f"risk, {name}": cost(rule) for name, rule in made.items()}
        found["Bayes risk" if made else "risk r"] = cost(truth)
    columns = setup.drawn_names if shaded._reject is None else [*setup.drawn_names, "reject"]
    title = f"{whose if made else 'confusion'} (%): row = truth, column = decision"
    table = Table(title, setup.drawn_names, columns, cells)
    if truth.dim > 1 or made:
        return found, table if len(made) < 2 else None
    return {name: value() for name, value in found.items()}, Table(
        table.title, setup.drawn_names, columns, cells()
    )


def _confusion(truth: BayesClassifier, rule: Rule) -> tuple[Any, int]:
    """Give the confusion matrix, and how many decimals of a percentage its method earns."""
    try:
        return rule.confusion(truth), 1 if isinstance(rule, AnyRule) and truth.dim > 1 else 2
    except NoExactMethod:
        count = truth.class_count + (rule._reject is not None)
        draws = (rule.predict(each.sample(200_000, k)) for k, each in enumerate(truth.densities))
        return np.array([np.bincount(each, minlength=count) / len(each) for each in draws]), 1


def _line(
    axes: Any,
    setup: Setup,
    truth: BayesClassifier,
    rules: Any,
    shaded: Rule,
    sample: Any,
    settings: Settings,
) -> dict[str, Any]:
    (main, side), discrete = axes, truth.densities[0].discrete
    view = _fitted_view(main, truth, setup.view)
    peaks = problem.tallest(main, truth)
    top = fit_top(main, max(height for _, height in peaks))
    cuts = problem.on_a_line(main, truth, shaded)
    classes.name_peaks(main, peaks, setup.drawn_names)
    _line_handles(main, setup, truth, peaks, settings)
    values, x = problem.bar_places(main, truth) if discrete else (np.empty(0),) * 2
    if sample is not None and not discrete:
        places = cases.in_rows(sample[0][:, 0], sample[1])
        places[:, 1] = (places[:, 1] + 0.6) / truth.class_count * 0.16 * top
        plane.points(main, places, sample[1], 4.5, mew=0.3)
    if settings["view"] == "models":
        for row, name in enumerate([*(each.name for each in setup.contenders), BAYES]):
            if name in rules:
                own = cuts if rules[name] is shaded else problem.stretches(main, truth, rules[name])
                line.band(side, own, row, setup.drawn_names)
        return {}

    probe = settings["probe"]
    place = float(values.tolist().index(probe)) if truth.densities[0].text else probe
    if settings["view"] == "posteriors":
        if discrete:
            possible = np.isfinite(truth.discriminants(values)).any(axis=1)
            for k, column in enumerate(np.where(possible, truth.predict_proba(values).T, np.nan)):
                marks.dots(
                    side, x, column, k, 6, linestyle=style.dashes(k), linewidth=1, gid=style.ANSWER
                )
        else:
            line.posteriors(side, truth)
        line.thresholds(side, cuts, linewidth=1.2)
        marks.uprights(side, place, **style.PROBE)
    marks.uprights(main, place, **style.PROBE)

    def probed(at: float, _: float) -> dict[str, Any]:
        return {"probe": values.tolist()[np.abs(x - at).argmin()] if discrete else at}

    handle(main, place, 0.96 * top, "probe", probed, "x", style.GREY)
    decimals = max(0, 3 - int(np.floor(np.log10(np.ptp(view)))))
    every = cuts.thresholds()
    near = np.sort(np.abs(every - view.mean()).argsort()[:4])
    listed = [f"{t:z.4g}" if decimals > 6 else f"{t:z,.{decimals}f}" for t in every[near]]
    if 0 not in near:
        listed.insert(0, "…")
    if len(every) - 1 not in near:
        listed.append("…")
    shown = "; ".join(listed).replace("-", "−") if len(every) else "none"
    return ({} if truth.densities[0].text else {"thresholds": shown}) | _at_probe(
        setup, truth, [probe]
    )


def _fitted_view(ax: Axes, truth: BayesClassifier, usual: Array) -> Array:
    """Let the axes follow classes that have left them, once the hand rests."""
    wanted = tuple(map(tuple, problem.view_for(truth, usual).tolist()))
    problem.set_view(ax, view := np.array(steady_view(ax, wanted)))
    return view


def _line_handles(
    ax: Axes, setup: Setup, truth: BayesClassifier, peaks: Any, settings: Settings
) -> None:
    for part in setup.parts:
        peak, scale, own = peaks[part.k], truth.priors[part.k], part.weight
        weights = setup.prior_names()
        if own is not None:  # one part of a mixture
            if truth.densities[0].discrete:
                continue
            weights = [str(other.weight) for other in setup.parts if other.k == part.k]
            scale *= settings[own] / sum(settings[name] for name in weights)
            x, height = line.summit(part.density(settings))
            peak = x, scale * height
        if own is None and truth.class_count == 2:
            lift = lift_prior(truth, part.k, peak[1])
        else:
            own = own or weights[part.k]
            others = sum(settings[name] for name in weights if name != own)
            lift = lift_weight(own, settings[own], others, peak[1])
        chosen = {"adjust": part.name} if part.parameters else {}
        slides = [slide_by(name, settings[name], **chosen) for name in part.moves]
        peak_handle(ax, part.k, peak, slides[0] if slides else None, lift, part.name)
        if part.widens and part.name == settings["adjust"]:
            parameters.width_handle(ax, part, settings, scale)


def _plane(
    axes: Any,
    setup: Setup,
    truth: BayesClassifier,
    rules: Any,
    shaded: Rule,
    sample: Any,
    settings: Settings,
) -> dict[str, Any]:
    (main, side), seen, columns = axes, truth, [0, 1]
    if truth.dim > 2:
        columns = [setup.features.index(settings[name]) for name in ("across", "up")]
        if columns[0] == columns[1]:
            raise ImpossibleSetting("Choose two different features.")
        seen = shaded = problem.seen_in(truth, columns)
        rules = {BAYES: seen}
    _fitted_view(main, seen, setup.view[columns])
    pens = dict(zip([each.name for each in setup.contenders], _PENS, strict=False))
    pens[BAYES] = style.REFERENCE if len(rules) > 1 else style.BOUNDARY
    show_truth = settings.get("show_truth", True)
    for name, rule in rules.items():
        coarse = isinstance(rule, AnyRule) and is_dragged(main)
        tinted = seen if rule is shaded else None
        keep(main, _boundary, rule, tinted, show_truth, pens[name], coarse)
    if settings["view"] == "models":
        shown = distinct_names(list(rules), [f"model {i + 1}" for i in range(len(rules))], 11)
        marks.legend(side, dict(zip(shown, map(pens.__getitem__, rules), strict=True)), (0, 1))
        if not show_truth:
            marks.legend(side, _class_looks(setup), (0, 0.55))
    if show_truth:
        keep(main, _classes, seen, sample is not None)
    if sample is not None:
        plane.points(
            main, sample[0][:, columns], sample[1], 6 if len(sample[1]) < 100 else 4, mew=0.3
        )
    if truth.dim > 2:
        return {}
    for part in setup.parts:
        if part.moves and show_truth:
            parameters.plane_handles(main, part, settings)
    probe = [settings["probe_x1"], settings["probe_x2"]]
    if settings["view"] == "posteriors":
        plane_probe(main, probe[0], probe[1], (0, 15))
        if _can_occur(truth, probe):
            classes.posterior_bars(side, truth.predict_proba([probe])[0])
        for k, name in enumerate(setup.drawn_names):
            marks.label(
                side, 0, k - 0.25, name, (3, 8), False, ha="left", size=11, color=style.dark(k)
            )
        return _at_probe(setup, truth, probe)
    return {}


def _boundary(
    ax: Axes,
    rule: Rule,
    truth: BayesClassifier | None,
    show_error: bool,
    pen: dict[str, Any],
    coarse: bool,
) -> None:
    found = problem.outlines(ax, rule, coarse)
    if truth is not None:
        plane.regions(ax, found, reject=truth.class_count)
        if show_error:
            plane.error_density(ax, truth, found)
    plane.boundaries(ax, found, **pen)


def _class_looks(setup: Setup) -> dict[str, dict[str, Any]]:
    numbered = [style.subscript("ω", k) for k in range(len(setup.names))]
    return {
        name: {"marker": style.marker(k), "color": style.colour(k), "linestyle": "none"}
        for k, name in enumerate(distinct_names(setup.drawn_names, numbered, 11))
    }


def _classes(ax: Axes, truth: BayesClassifier, thin: bool) -> None:
    problem.plane_classes(ax, truth, linewidth=1.2 if thin else 2)


def _can_occur(truth: BayesClassifier, x: list[Any]) -> bool:
    return bool(np.isfinite(truth.discriminants([x])).any())


def _at_probe(setup: Setup, truth: BayesClassifier, probe: list[Any]) -> dict[str, str]:
    posteriors, decision = truth.predict_proba([probe])[0], truth.predict([probe])[0]
    k = 0 if truth.class_count == 2 else int(posteriors.argmax())
    found = {
        f"P({setup.names[k]} | x) at the probe": small(posteriors[k]),
        "decision at the probe": [*setup.names, "reject"][decision],
    }
    return found if _can_occur(truth, probe) else dict.fromkeys(found, "cannot occur")


def _roc(ax: Axes, truth: BayesClassifier) -> None:
    try:
        roc.roc_curve(ax, *_roc_points(truth.densities), gid=style.ANSWER)
        roc.operating_point(ax, truth.confusion()[:, :2])
    except NoExactMethod:
        marks.label(ax, 0.5, 0.5, "no exact curve\nfor these classes", size=11)


@lru_cache(maxsize=2)
def _roc_points(pair: Any) -> Any:
    either = BayesClassifier(pair)
    if pair[0].dim == 1 or pair[0].dim > 2:
        return either.roc(101 if pair[0].dim == 1 else 31)
    return AnyRule(either, power=13).roc(101, either)  # to within a pixel, and quick
