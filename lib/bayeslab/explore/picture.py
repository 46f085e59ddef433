"""One frame of `explore`: the problem, the models fitted to a sample of it, and the numbers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bayeslab.explore import parameters
from bayeslab.explore.measures import measures
from bayeslab.explore.parameters import Settings
from bayeslab.explore.setup import BAYES, RISK_VIEW, Contender, Setup
from bayeslab.lab_parts.handles import lift_prior, lift_weight, peak_handle, plane_probe, slide_by
from bayeslab.lab_parts.panels import fit_top
from bayeslab.live import ImpossibleSetting, Readout, handle, is_dragged, keep, steady_view
from bayeslab.marking.guard import Failed, guarded
from bayeslab.numerics.by_name import true_places
from bayeslab.numerics.checks import Array
from bayeslab.numerics.errors import NoExactMethod
from bayeslab.plots import cases, classes, lattice, line, marks, plane, problem, roc, style
from bayeslab.plots.wording import (
    distinct_names,
    printable,
    significant,
    small,
    stand_ins_explained,
)
from bayeslab.theory.any_rule import AnyRule, as_rule
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.boundary import NoEquation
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
    is_square = view in ("ROC curve", RISK_VIEW)
    if truth.dim == 1 and not is_square:
        main, side = figure.subplots(2, 1, sharex=True, height_ratios=[2.2, 1])
    else:
        main, side = figure.subplots(1, 2, width_ratios=[1.3 if is_square else 3.2, 1])
    seen = truth.marginal(columns) if len(set(columns)) == len(columns) else None
    problem.frame(main, setup.view[list(columns)], [setup.drawn_features[j] for j in columns], seen)
    if truth.dim > 2:
        main.set_title(f"the best rule for these 2 of the {truth.dim} features")
    if view == "ROC curve":
        roc.roc_panel(side)
    elif view == RISK_VIEW:
        side.set(xlim=(0, 1), xticks=[0, 0.5, 1], title="risk")
        side.set_xlabel(f"P({setup.drawn_names[0]})", parse_math=False)
        side.set_box_aspect(1)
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
    @cached_property
    def traced(self) -> dict[Any, plane.Outlines]:
        """Keep its regions in each view, since a step is drawn ahead and then again."""
        return {}

    def predict(self, X: Any) -> Any:
        return guarded(super().predict, X)


def draw(axes: Any, setup: Setup, truth: BayesClassifier, settings: Settings) -> Readout:
    n, seed = round(settings.get("n", 40)), settings.get("sample", 1)
    made = {each.name: rule_of(each, truth, n, seed) for each in setup.current_contenders()}
    rules = {name: rule for name, rule in made.items() if isinstance(rule, Rule)}
    rules[BAYES] = best = setup.best_rule(truth, settings)
    shaded = rules.get(settings.get("shade", BAYES), best) if truth.dim < 3 else best
    sample = sample_of(truth, n, seed)
    try:
        drawn = (sample[0][:_MOST_DRAWN], sample[1][:_MOST_DRAWN]) if setup.learns else None
        numbers = (_line if truth.dim == 1 else _plane)(
            axes, setup, truth, rules, shaded, drawn, settings
        )
        if settings["view"] == "ROC curve":
            _roc(axes[1], truth, best)
        if settings["view"] == RISK_VIEW:
            _risk_against_prior(axes[1], truth)
        more, remark = setup.remark(axes[0], truth, made, sample)
    except Failed as reason:
        raise ImpossibleSetting(f"A model could not be drawn: {reason}") from None

    whose = next(name for name, rule in rules.items() if rule is shaded)
    measured, table = measures(truth, best, shaded, whose, setup, made)
    said = [*_caption(setup, truth, whose, settings), remark]
    return Readout(more | measured | ({} if made else numbers), " ".join(said).strip(), table)


def _caption(setup: Setup, truth: BayesClassifier, whose: str, settings: Settings) -> Iterator[str]:
    has_shading = not (truth.actions or lattice.is_needed(truth))
    if truth.dim > 2:
        if has_shading:
            yield "Shaded: the error of the best rule for these two features."
        yield f"The numbers are for all {truth.dim} features."
    elif has_shading and settings.get("show_truth", True):
        shading = "Hatched" if truth.dim == 1 else "Shaded"
        yield f"{shading}: the error ({whose})." if setup.contenders else f"{shading}: the error."
    if lattice.is_needed(truth):
        yield "Dots: a sample, scattered within their cells."
    if truth.has_costs and "loss" in setup.hidden(settings) and setup.size_limit is None:
        yield "The losses are under “adjust”."
    if (
        truth.class_count == 2 == len(setup.drawn_decisions)
        and setup.shows_equation
        and not setup.contenders
    ):
        yield from _equation(setup.best_rule(truth, settings))
    if truth.class_count > 2:
        yield f"Priors: {', '.join(small(p) for p in truth.priors)}."
    if setup.learns and round(settings["n"]) > _MOST_DRAWN:
        yield f"The first {_MOST_DRAWN} points are drawn."
    yield from stand_ins_explained(setup.drawn_names, setup.names)
    yield from stand_ins_explained(setup.drawn_features, setup.features)


def _equation(rule: Rule) -> Iterator[str]:
    """Give the boundary, if it has an equation that is short enough to read."""
    if isinstance(rule, BayesClassifier) and rule.reject is None and not rule.densities[0].text:
        with suppress(NoEquation):
            found = rule.boundary()
            if found.shape != "none" and len(written := found.equation()) < 100:
                yield f"Boundary ({found.shape}): {written}."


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
                line.band(side, own, row, setup.drawn_decisions)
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
        setup, truth, rules[BAYES], [probe]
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
        seen = problem.seen_in(truth, columns)
        rules = {BAYES: (shaded := setup.best_rule(seen, settings))}
    _fitted_view(main, seen, setup.view[columns])
    pens = dict(zip([each.name for each in setup.contenders], _PENS, strict=False))
    pens[BAYES] = style.REFERENCE if len(rules) > 1 else style.BOUNDARY
    show_truth = settings.get("show_truth", True)
    for name, rule in rules.items():
        coarse = isinstance(rule, AnyRule) and is_dragged(main)
        keep(main, _boundary, rule, seen, rule is shaded, show_truth, pens[name], coarse)
    if settings["view"] == "models":
        shown = distinct_names(list(rules), [f"model {i + 1}" for i in range(len(rules))], 11)
        marks.legend(side, dict(zip(shown, map(pens.__getitem__, rules), strict=True)), (0, 1))
        if not show_truth:
            marks.legend(side, _class_looks(setup), (0, 0.55))
    if show_truth:
        keep(main, _classes, seen, sample is not None)
    if sample is not None and not truth.densities[0].text:
        plane.points(
            main, sample[0][:, columns], sample[1], 6 if len(sample[1]) < 100 else 4, mew=0.3
        )
    if truth.dim > 2:
        return {}
    for part in setup.parts:
        if part.moves and show_truth:
            parameters.plane_handles(main, part, settings)
    if settings["view"] == "posteriors":
        probe = [settings["probe_x1"], settings["probe_x2"]]
        plane_probe(main, probe[0], probe[1], (0, 15))
        if _can_occur(truth, probe):
            classes.posterior_bars(side, truth.predict_proba([probe])[0])
        for k, name in enumerate(setup.drawn_names):
            marks.label(
                side, 0, k - 0.25, name, (3, 8), False, ha="left", size=11, color=style.dark(k)
            )
        return _at_probe(setup, truth, rules[BAYES], probe)
    return {}


def _boundary(
    ax: Axes,
    rule: Rule,
    truth: BayesClassifier,
    is_tinted: bool,
    show_error: bool,
    pen: dict[str, Any],
    coarse: bool,
) -> None:
    traced = rule.traced if isinstance(rule, _Guarded) else {}
    if (view := (ax.get_xlim(), ax.get_ylim(), coarse)) not in traced:
        traced[view] = problem.outlines(ax, rule, truth, coarse)
    found = traced[view]
    if is_tinted:
        problem.tint_regions(ax, found, truth, show_error)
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


def _at_probe(setup: Setup, truth: BayesClassifier, rule: Rule, probe: list[Any]) -> dict[str, str]:
    posteriors, decision = truth.predict_proba([probe])[0], rule.predict([probe])[0]
    k = 0 if truth.class_count == 2 else int(posteriors.argmax())
    found = {
        f"P({setup.names[k]} | x) at the probe": small(posteriors[k]),
        "decision at the probe": truth.decision_names(setup.names)[decision],
    }
    if truth.actions:
        risks = zip(truth.decision_names([]), truth.conditional_risks([probe])[0], strict=True)
        found |= {f"expected loss there, {name}": significant(risk, 3) for name, risk in risks}
    return found if _can_occur(truth, probe) else dict.fromkeys(found, "cannot occur")


def _roc(ax: Axes, truth: BayesClassifier, rule: Rule) -> None:
    try:
        roc.roc_curve(ax, *_roc_points(truth.densities), gid=style.ANSWER)
        roc.operating_point(ax, rule.confusion(truth)[:, :2])
    except NoExactMethod:
        marks.label(ax, 0.5, 0.5, "no exact curve\nfor these classes", size=11)


@lru_cache(maxsize=2)
def _roc_points(pair: Any) -> Any:
    either = BayesClassifier(pair)
    if pair[0].dim != 2 or pair[0].discrete:
        return either.roc(101 if pair[0].dim == 1 else 31)
    return AnyRule(either, power=13).roc(101, either)  # to within a pixel, and quick


def _risk_against_prior(ax: Axes, truth: BayesClassifier) -> None:
    """Draw the least risk for each prior, and the risk of the present rule if the prior changes."""
    priors, least = _least_risks(truth.densities, tuple(map(tuple, truth.losses(truth).tolist())))
    first, second = truth.class_risks()
    low, high = min(0, least.min()), max(first, second, least.max())
    ax.set_ylim(low, low + line.round_top(high - low))
    looks = {"this rule": style.BOUNDARY, "least possible": style.REFERENCE}
    marks.curve(ax, priors, least, gid=style.ANSWER, **style.REFERENCE)
    marks.curve(ax, [0, 1], [second, first], gid=style.ANSWER, **style.BOUNDARY)
    marks.curve(ax, truth.priors[:1], [truth.risk()], marker="o", color=style.INK, gid=style.ANSWER)
    marks.legend(ax, looks, (0.16, 0.26))


@lru_cache(maxsize=2)
def _least_risks(pair: Any, losses: Any) -> tuple[Array, Array]:
    priors, actions = (1 - np.cos(np.linspace(0, np.pi, 21))) / 2, range(len(losses[0]))
    rules = (BayesClassifier(pair, [p, 1 - p], losses, actions=actions) for p in priors)
    return priors, np.array([rule.risk() for rule in rules])
