"""What is fixed about one problem's lab: its names, models and controls."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from bayeslab.explore import parameters
from bayeslab.explore.parameters import Part, Settings, normalised
from bayeslab.live import Matrix, choice, log_slider, slider, toggle
from bayeslab.plots import lattice
from bayeslab.plots import problem as pictures
from bayeslab.theory.bayes import BayesClassifier
from bayeslab.theory.densities import Independent, Mixture
from bayeslab.theory.scoring import Rule

_MOST_CLASSES, _MOST_PARTS, _MOST_MODELS, _MOST_WORDS = 8, 24, 5, 30
LOSSES = "losses"
BAYES = "Bayes"
RISK_VIEW = "risk against the prior"


@dataclass(frozen=True, eq=False)
class Contender:
    """`make(problem, X, y)` gives anything that `as_rule` takes."""

    name: str
    make: Callable[[BayesClassifier, Any, Any], Any]
    learns: bool = True
    repeatable: bool = False


def contender(name: str, model: Any) -> Contender:
    if isinstance(model, type):
        raise ValueError(f"{name} is a class: make one of it, as in {model.__name__}()")
    if not hasattr(model, "fit"):
        return Contender(name, lambda *_: model, learns=False)

    repeatable = _fits_alike(model)
    given = deepcopy(model) if repeatable else model

    def fitted(_: BayesClassifier, X: Any, y: Any) -> Any:
        copy = deepcopy(given)
        copy.fit(X, y)
        return copy

    return Contender(name, fitted, repeatable=repeatable)


def _fits_alike(part: Any) -> bool:
    """Say whether it is only our estimators, scikit-learn's and plain values,
    with any seed fixed.
    """
    if isinstance(part, list | tuple):
        return all(map(_fits_alike, part))
    if type(part).__module__.startswith(("bayeslab.", "sklearn.")) and hasattr(part, "get_params"):
        options = part.get_params(deep=False)
        return options.get("random_state", 0) is not None and _fits_alike([*options.values()])
    return isinstance(part, str | int | float | np.ndarray | None)


class Setup:
    """This is all that is fixed about one problem's lab."""

    shows_equation = True

    def __init__(self, problem: Any, contenders: list[Contender]) -> None:
        self.size_limit = getattr(problem, "size_limit", None)  # of a Neyman–Pearson rule
        problem = problem if self.size_limit is None else problem.problem
        _check(problem, contenders)
        self.original, self.contenders = problem, contenders
        # A figure may have to shorten a name or lack its letters. The controls have it in full.
        self.drawn_names = pictures.class_names(problem)
        self.drawn_features = pictures.feature_names(problem)
        self.names = _in_full(problem.names, self.drawn_names)
        self.features = _in_full(problem.features, self.drawn_features)
        self.drawn_decisions = pictures.decision_names(problem)
        self.view = pictures.view_of(problem)
        self.parts = [
            part
            for k, pair in enumerate(zip(self.names, problem.densities, strict=True))
            for part in parameters.parts_of(k, *pair, self.view, self.features)
        ]
        if sum(part.weight is not None for part in self.parts) > _MOST_PARTS:
            raise ValueError(
                f"explore takes mixtures of {_MOST_PARTS} parts in all; use plot(problem)"
            )
        self.learns = any(each.learns for each in contenders)
        self.repeatable = all(each.repeatable for each in contenders)
        question = " or ".join(self.names) + "?"
        short = problem.names and len(self.names) < 4 and len(question) <= 45
        self.title = question if short else "Your problem"
        self._made = lru_cache(maxsize=4)(self._make)
        self._defining = [name for part in self.parts for name in part.parameters]
        self._defining += [*self.prior_names(), "loss", "reject", "reject_cost"]

    def current_contenders(self) -> list[Contender]:
        return self.contenders

    def remark(
        self, ax: Axes, truth: BayesClassifier, made: dict[str, Rule | str], sample: Any
    ) -> tuple[dict[str, Any], str]:
        """Give more numbers for a frame, and the end of its caption."""
        return {}, " ".join(f"{name}: {why}" for name, why in made.items() if isinstance(why, str))

    def adjustable(self) -> list[str]:
        """List the parts that have a slider, and then the losses."""
        own = [part.name for part in self.parts if part.parameters or len(self.names) > 2]
        if self.size_limit is not None:
            return own or [self.parts[0].name]
        return [*own, LOSSES if LOSSES not in own else "the losses"]

    def views(self) -> list[str]:
        """List what the second panel can show."""
        problem = self.original
        possible = {
            "models": self.contenders and problem.dim < 3,
            RISK_VIEW: problem.is_minimax,
            "posteriors": problem.dim < 3 and not lattice.is_needed(problem),
            "ROC curve": problem.class_count == 2 and not problem.actions,
        }
        views = [view for view in possible if possible[view]] or ["classes"]
        return views if self.size_limit is None else views[::-1]  # the ROC curve first

    def prior_names(self) -> list[str]:
        return (
            ["prior"]
            if len(self.names) == 2
            else [f"weight{k + 1}" for k in range(len(self.names))]
        )

    def controls(self) -> dict[str, Any]:
        problem, names, found = self.original, self.names, {}
        if self.learns:
            found["n"] = log_slider("points n", 40, np.log10([4, 2000]).tolist(), 0.05, ".0f")
            found["sample"] = slider("sample number", 1, 1, 50)
        if self.size_limit is not None:
            found["size"] = slider("size α", self.size_limit, 0.01, 0.99, 0.01, limits=(0, 1))
        if len(names) == 2:
            found["prior"] = slider(
                f"P({names[0]})", float(problem.priors[0]), 0.01, 0.99, 0.01, limits=(0, 1)
            )
        found["adjust"] = choice("adjust", self.adjustable())
        found |= {
            name: parameter.control()
            for part in self.parts
            for name, parameter in part.parameters.items()
        }
        for name, prior in zip(
            self.prior_names() if len(names) > 2 else [], problem.priors, strict=False
        ):
            found[name] = parameters.share("prior's weight", prior).control()
        reach = float(np.abs(problem.loss).max()) or 1.0
        decisions = [*map(str, problem.actions or [f"decide {name}" for name in names])]
        found["loss"] = Matrix(
            "loss", problem.loss.tolist(), names, decisions, -1e6 * reach, 1e6 * reach, reach / 10
        )
        found["reject"] = toggle("allow “reject”", problem.reject is not None)
        cost = reach / 5 if problem.reject is None else problem.reject
        found["reject_cost"] = parameters.Parameter(
            "reject cost", cost, (0, reach), (0, 1e6 * reach)
        ).control()
        return found | self._view_controls()

    def _view_controls(self) -> dict[str, Any]:
        problem, found = self.original, {}
        if problem.dim > 2:
            found = {
                "across": choice("across", self.features),
                "up": choice("up", self.features, self.features[1]),
            }
        elif lattice.is_needed(problem):
            pass  # its regions are cells, which need no probe
        elif problem.densities[0].text:
            found["probe"] = choice("probe", pictures.values_in(problem).tolist())
        elif problem.densities[0].discrete:
            values = pictures.values_in(problem)
            whole = not (values % 1).any() and len(values) > values[-1] - values[0]
            low, middle, high = values[[0, len(values) // 2, -1]].astype(int).tolist()
            found["probe"] = (
                slider("probe", middle, low, high) if whole else choice("probe", values.tolist())
            )
        else:
            between = np.mean([np.median(each.sample(200), 0) for each in problem.densities[:2]], 0)
            places = between if problem.dim == 2 else self.view @ [0.42, 0.58]
            for name, view, at in zip(self.probe_names(), self.view, places, strict=True):
                probe = parameters.place(
                    name.replace("_x1", " across").replace("_x2", " up"), view.mean(), view
                ).control()
                probe.value = float(f"{round(at / probe.step) * probe.step:.12g}")
                found[name] = probe
        found["view"] = choice("show", self.views())
        if self.is_crowded:
            found["show_truth"] = toggle("show true classes and error")
        if self.contenders:
            found["shade"] = choice(
                "shade error of", [*(each.name for each in self.contenders), BAYES]
            )
        return found

    @property
    def is_crowded(self) -> bool:
        """A sample and several boundaries fill the plane, so the truth is shown only on request."""
        return self.learns and self.original.dim == 2

    def probe_names(self) -> list[str]:
        return {1: ["probe"], 2: ["probe_x1", "probe_x2"]}.get(self.original.dim, [])

    def hidden(self, settings: Settings) -> set[str]:
        """Only one part's sliders, or the losses, are on show at a time."""
        shown = {"loss", "reject", "reject_cost"} if settings["reject"] else {"loss", "reject"}
        for part in self.parts:
            if part.name == settings["adjust"]:
                shown = {*part.parameters, f"weight{part.k + 1}"}
        hidden = set(self._defining) - shown
        if self.size_limit is None:  # a Neyman–Pearson rule does not depend on it
            hidden.discard("prior")
        if self.contenders or self.original.dim == 2:
            hidden.update(self.probe_names())
        idle = {
            "adjust": len(self.adjustable()) == 1,
            "view": len(self.views()) == 1,
            # A model of all the features has no regions in two.
            "shade": self.original.dim > 2 or not settings.get("show_truth", True),
        }
        return hidden | {menu for menu in idle if idle[menu]}

    def problem(self, settings: Settings) -> BayesClassifier:
        return self._made(tuple(settings[name] for name in self._defining))

    def best_rule(self, truth: BayesClassifier, settings: Settings) -> Rule:
        """Give the Bayes rule, unless the lab was opened on a Neyman–Pearson rule."""
        return truth if self.size_limit is None else _test_of_size(truth, settings["size"])

    def _make(self, values: tuple[Any, ...]) -> BayesClassifier:
        settings = dict(zip(self._defining, values, strict=True))
        classes = [
            self._class([p for p in self.parts if p.k == k], settings)
            for k in range(len(self.names))
        ]
        shares = [settings[name] for name in self.prior_names()]
        priors = [*shares, 1 - shares[0]] if len(shares) == 1 else normalised(shares)
        reject = settings["reject_cost"] if settings["reject"] else None
        return self.original.altered(
            classes=classes, priors=priors, loss=settings["loss"], reject=reject
        )

    def _class(self, parts: list[Part], settings: Settings) -> Any:
        if parts[0].weight is None and len(parts) > 1:
            return Independent([part.density(settings) for part in parts])
        if parts[0].weight is None:
            return parts[0].density(settings)
        weights = normalised([settings[str(part.weight)] for part in parts])
        return Mixture([part.density(settings) for part in parts], weights)


_test_of_size = lru_cache(maxsize=8)(BayesClassifier.neyman_pearson)


def _in_full(names: Any, drawn: list[str]) -> list[str]:
    written = list(map(str, names or ()))
    return written if len(set(written)) == len(drawn) else drawn


def _check(problem: Any, contenders: list[Contender]) -> None:
    if not isinstance(problem, BayesClassifier):
        raise TypeError(
            f"explore takes a BayesClassifier, not {type(problem).__name__}. For data, use "
            "labs.your_data((X, y)); for a fitted model, plot(model, X, y)"
        )
    if problem.class_count > _MOST_CLASSES:
        raise ValueError(
            f"explore shows up to {_MOST_CLASSES} classes; for more, use plot(problem)"
        )
    if len(contenders) > _MOST_MODELS or BAYES in [each.name for each in contenders]:
        raise ValueError(f"explore shows up to {_MOST_MODELS} models, and adds {BAYES!r} itself")
    if problem.actions and any(each.learns for each in contenders):
        raise ValueError("a fitted model decides classes, but this problem decides actions")
    if problem.dim > 2 and not all(each.normals() or each.factors for each in problem.densities):
        raise ValueError(
            "with more than two features, only Gaussians, their mixtures and independent features "
            "can be drawn. problem.simulate() still gives the error"
        )
    is_words = problem.dim == 1 and problem.densities[0].text
    if is_words and len(pictures.values_in(problem)) > _MOST_WORDS:
        raise ValueError(f"explore draws a table of up to {_MOST_WORDS} words; merge the rare ones")
