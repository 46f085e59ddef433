"""`explore` opens any problem as a lab."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from bayeslab.explore import picture
from bayeslab.explore.parameters import Settings
from bayeslab.explore.setup import Setup, contender
from bayeslab.explore.source import models_source, problem_source
from bayeslab.live import lab
from bayeslab.live.view import LiveLab
from bayeslab.plots import style
from bayeslab.theory.bayes import BayesClassifier


def explore(
    problem: BayesClassifier,
    models: Mapping[str, Any] | None = None,
    *,
    hide_answer: bool = False,
    **settings: Any,
) -> "Explorer":
    """Open any `BayesClassifier` as a lab, in its own names and units.

    `models` maps names to things with `fit` and `predict`, which are fitted to n points drawn
    from the problem, or to functions of X. The open lab's `problem` is the classifier as it now
    stands, and its `settings` name what may be given here, such as `prior`, `mean1` or `n`.

    >>> fish = BayesClassifier({"salmon": Gaussian(48, 36), "sea bass": Gaussian(60, 36)})
    >>> labs.explore(fish, mean2=62).problem.thresholds()
    array([55.])
    """
    if not isinstance(models or {}, Mapping):
        raise ValueError('models must be a dict from name to model, such as {"LDA": LDA()}')
    contenders = [contender(str(name), model) for name, model in (models or {}).items()]

    def opening(imports: set[str]) -> tuple[str, list[str]]:
        given = [problem_source(problem, imports)]
        return "explore", given + ([f"models={models_source(models, imports)}"] if models else [])

    return Explorer(Setup(problem, contenders), settings, hide_answer, opening)


class Explorer(LiveLab):
    """This is what `explore` returns."""

    def __init__(
        self,
        setup: Setup,
        settings: Settings,
        hide_answer: bool,
        opening: Callable[[set[str]], tuple[str, list[str]]],
    ) -> None:
        @lab(
            setup.title,
            description=picture.description(setup),
            controls=setup.controls,
            panels=partial(picture.panels, setup),
            size=(680, 450),
            hidden=setup.hidden,
            arrangement=lambda settings: [settings.get(name) for name in ("view", "across", "up")],
            implied={"shade": {"show_truth": True}} if setup.is_crowded else {},
            repeatable=setup.repeatable,
            reuse_axes=True,
        )
        def explore(axes: Any, **settings: Any) -> Any:
            with style.coloured_as(setup.names):
                return picture.draw(axes, setup, setup.problem(settings), settings)

        self._setup = setup
        settings = {**explore.implied_by(settings), **settings}
        super().__init__(explore, settings, hide_answer, opening=opening)

    @property
    def problem(self) -> Any:
        """Give the classifier as it now stands."""
        settings = self.settings
        return self._setup.best_rule(self._setup.problem(settings), settings)
