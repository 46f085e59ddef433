"""The workbench: choose data, see every classifier's regions, and cross-validate them all."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from os import PathLike
from threading import Thread
from typing import Any

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from bayeslab._saving import RECORDING, WIDGET_VIEW
from bayeslab.data.bundled import LABELS
from bayeslab.data.dataset import Dataset
from bayeslab.explore.source import models_source
from bayeslab.lab_parts.points import arrays
from bayeslab.learning.cross_validation import compare
from bayeslab.learning.lineup import MOST_CATEGORIES
from bayeslab.learning.results import Comparison
from bayeslab.live.cells import close_on_rerun
from bayeslab.live.channel import LOCK, Message
from bayeslab.live.settings import close_all
from bayeslab.live.view import Host, LiveLab
from bayeslab.numerics.by_name import as_loss
from bayeslab.numerics.checks import Array
from bayeslab.workbench import by_hand, projection, regions, report, review
from bayeslab.workbench.forms import Chooser, Report
from bayeslab.workbench.source import BY_HAND, Source

_USUAL = {"shrinkage": 0, "alpha": 1, "bins": 5}
_OUTDATED = "Out of date: this table belongs to earlier settings"
# Cross-validated without being asked: rows × weights, and rows × weights², as for Newton's method.
_QUICK, _QUICK_SQUARED = 300_000, 10_000_000


class _Stopped(BaseException):
    """This is not an Exception, so that nothing between here and the fits takes it for a failed
    model.
    """


def your_data(
    data: Any = "penguins",
    label: str | None = None,
    features: Sequence[str] | None = None,
    loss: ArrayLike | None = None,
    *,
    models: Mapping[str, Any] | None = None,
    keep_gaps: bool = False,
    hide_answer: bool = False,
    **settings: Any,
) -> "Workbench":
    """Open the workbench on a bundled data set, on the path of a file, or on "by hand".

    `data` may also be a DataFrame, a Dataset or a pair (X, y). `models` replaces the line-up.
    With `keep_gaps`, gaps are filled inside the folds. `settings` are those of its figure:
    `across`, `up`, `enlarge`, `shrinkage`, `alpha`, `bins`, and by hand `points`.

    >>> bench = labs.your_data("iris")
    >>> bench.results["LDA"].error
    0.02
    """
    if not isinstance(data, str | PathLike):
        source: Source | None = Source.in_memory(data, label, features)
    else:
        source = None if data == BY_HAND else Source.named(data, label, features)
    if source is not None and keep_gaps:
        source = source.choosing(source.data.label, source.data.features, True)
    return Workbench(source, loss, regions.checked(models), hide_answer, settings)


class Workbench(widgets.VBox):
    """This is what `your_data` returns. `data` and `results` are what it shows, and `lab` its
    figure.
    """

    lab: LiveLab
    _ipython_display_ = None  # as for a lab

    def __init__(
        self,
        source: Source | None,
        loss: ArrayLike | None,
        models: Mapping[str, Any] | None,
        hide_answer: bool,
        settings: Mapping[str, Any],
    ) -> None:
        self._chooser, self._report = Chooser(self._choose), Report(self._score)
        self._frame, self._models = widgets.VBox(), models
        parts = [self._chooser, self._frame, self._report]
        super().__init__(parts, _dom_classes=["bayeslab-workbench"])
        self._file: Source | None = None
        self._job: tuple[Any, Thread] | None = None  # long work, with the question it answers
        self._points: dict[str, Any] = {}
        self._loss: Array | None = None
        self._classes: list[Any] = []
        try:
            self._load(source, settings, hide_answer)
            self._set_loss(loss)
        except Exception:
            self.close()
            raise
        close_on_rerun(self.close)

    @property
    def data(self) -> Dataset:
        if self._source is not None:
            return self._source.data
        X, y = arrays(self.lab.settings["points"])
        return Dataset(X, np.array(by_hand.CLASSES)[y], [*by_hand.FEATURES], "class", [])

    @property
    def results(self) -> Comparison:
        """Give the comparison on all chosen features, with the figure's settings and the loss."""
        if self._compared is None or self._compared[0] != self._question():
            question = self._question()
            try:
                results = self._comparing()(progress=self._report.advance)
            finally:
                self._report.advance(1)
            self._compared: tuple[Any, Comparison] | None = question, results
        return self._compared[1].with_loss(self._current_loss())

    def code(self) -> str:
        """Give a few lines of Python that give `results`."""
        if self._source is None:
            X, y = self.data.X.tolist(), self.data.y.tolist()
            lines = ["from bayeslab import compare", f"X = {X}", f"y = {y}"]
        else:
            lines = self._source.code()
        rows = "X, y" if self._source is None else "data"
        imports: set[str] = set()
        options = [f"{name}={value!r}" for name, value in self._options().items()]
        options += self._models_code(imports)
        call = f"compare({', '.join([rows, *self._loss_code(), *options])})"
        if self._source is None or self._models:
            return "\n".join([*sorted(imports), *lines, call])
        pipeline = report.pipeline(self.data, self.lab.settings["alpha"], self._source.keep_gaps)
        return "\n".join([*lines, f"results = {call}", *pipeline, "results"])

    def close(self) -> None:
        """Free the widgets. Running the cell again does this by itself."""
        if getattr(self, "comm", None) is not None:
            self._job = None
            for part in self._frame.children:
                part.close()
            close_all(self)

    def _choose(self, event: Message) -> None:
        source: Source | None
        if event["type"] == "file":
            source = Source.uploaded(event["name"], event["content"])
        elif event["type"] == "columns" and self._source is not None:
            source = self._source.choosing(
                event["label"], event["features"], event.get("fill", False)
            )
        elif event["name"] in LABELS:
            source = Source.named(event["name"])
        else:
            source = None if event["name"] == BY_HAND else self._file
        if self._source is None:
            self._points = {"points": self.lab.settings["points"]}
        kept = {name: v for name, v in self.lab.settings.items() if name in [*_USUAL, "enlarge"]}
        if source is None:
            kept |= self._points
        elif event["type"] == "columns":
            axes = {name: self.lab.settings.get(name) for name in ("across", "up")}
            if len({*axes.values()} & {*source.data.features}) == 2:
                kept |= axes
        self._load(source, kept, self.lab._hide_answer)

    def _load(self, source: Source | None, settings: Mapping[str, Any], hide: bool) -> None:
        """Nothing changes until the new figure has been drawn."""
        models = self._models
        lab = by_hand.lab_for(models) if source is None else projection.lab_for(source.data, models)
        host = Host(self._outdate, self._refresh, self._tables)
        figure = LiveLab(lab, settings, hide, host, self._reopening)
        former, self._frame.children = self._frame.children, [figure]
        for old in former:
            old.close()
        self.lab, self._source, self._compared, self._job = figure, source, None, None
        if source is not None and not source.is_bundled:
            self._file = source
        self._chooser.message = source.warning if source else ""
        self._show_choice()
        self._refresh()

    def _show_choice(self) -> None:
        file = [f"data: {self._file.name}"] if self._file else []
        shown: dict[str, Any] = {"sources": [*LABELS, BY_HAND, *file], "source": BY_HAND}
        shown |= {name: [] for name in ("columns", "features", "notes", "gappy", "doubts")}
        if (source := self._source) is not None:
            shown |= review.of(source) | {"source": source.name if source.is_bundled else file[0]}
        self._chooser.show(shown)

    def _score(self, event: Message) -> None:
        if event["type"] == "loss":
            loss = self._current_loss().copy()
            loss[event["truth"], event["decision"]] = event["value"]
            self._set_loss(loss)
        elif event["type"] == "stop" or self._is_quick():
            self._job = None
            self._refresh()
        elif self._job is None:
            self._start()

    def _start(self) -> None:
        """Work in a thread, so that the kernel can hear Stop. It ends at the next fit once
        unwanted.
        """

        def advance(share: float) -> None:
            with LOCK:
                if self._job is not job:
                    raise _Stopped
                self._report.advance(min(share, 0.99))

        def work() -> None:
            try:
                with suppress(_Stopped):
                    results = comparing(progress=advance)
                    with LOCK:
                        self._compared = (job[0], results) if self._job is job else self._compared
            finally:
                with LOCK:
                    if self._job is job:
                        self._job = None
                        self._refresh()

        comparing = self._comparing()
        job = self._job = self._question(), Thread(target=work, daemon=True)
        self._refresh()
        job[1].start()

    def _comparing(self) -> Callable[..., Comparison]:
        return partial(compare, self.data, models=self._models, **self._options())

    def _is_quick(self) -> bool:
        data, classes = self.data, len(self._current_loss())
        columns = sum(
            min(len(set(c)), MOST_CATEGORIES) if isinstance(c[0], str) else 1 for c in data.X.T
        )
        work = len(data.y) * (weights := columns * classes)
        return work <= _QUICK and work * weights <= _QUICK_SQUARED

    def _set_loss(self, loss: ArrayLike | None) -> None:
        classes = np.unique(self.data.y).tolist()
        self._loss, self._classes = as_loss(loss, classes), classes
        self.lab._changed()  # its line of Python names the loss
        self._refresh()

    def _current_loss(self) -> Array:
        """Give the reader's loss matrix, for as long as the classes are those that it was meant
        for.
        """
        classes = np.unique(self.data.y).tolist()
        meant = self._loss is not None and classes == self._classes
        return as_loss(self._loss if meant else None, classes) if classes else np.empty((0, 0))

    def _outdate(self) -> None:
        """From the first move until the hand rests, the table belongs to other settings."""
        shown = self._report.shown
        if self.lab._hide_answer:
            self._refresh()
        elif not shown["outdated"] and not self._is_known():
            self._report.show(shown | {"title": _OUTDATED, "outdated": True})

    def _is_known(self) -> bool:
        return self._compared is not None and self._compared[0] == self._question()

    def _refresh(self) -> None:
        data, loss = self.data, self._current_loss()
        shown: dict[str, Any] = {"rows": [], "waiting": False, "outdated": False}
        shown |= {"code": "", "note": ""}
        if self._job is not None and self._job[0] != self._question():
            self._job = None
        shown["running"], self._report.progress = bool(self._job), 0.0 if self._job else 1.0
        shown |= {"loss": loss.tolist(), "classes": [str(k) for k in np.unique(data.y).tolist()]}
        if self.lab._hide_answer:
            shown["title"] = "The cross-validation is hidden with the answer"
        elif len(loss) < 2:
            shown["title"] = "Cross-validation needs points of two classes"
        elif self._is_known() or self._is_quick():
            if not self._is_known():  # this stands if the work is interrupted
                stale = {"title": _OUTDATED, "outdated": True, "waiting": True}
                self._report.show(shown | self._report.shown | stale)
            results = self.results
            shown |= {"rows": report.rows(results), "csv": results.to_csv(), "code": self.code()}
            shown |= {"title": report.title(results, len(data.features)), "note": results.note}
        else:
            shown["title"] = f"Cross-validating {len(data.y):,} rows takes a while"
            shown["waiting"] = not self._job
        self._report.show(shown)

    def _tables(self) -> list[Message]:
        """Give the comparison for an exported page, unless it would keep each frame waiting."""
        if len(self._current_loss()) < 2 or not (self._is_known() or self._is_quick()):
            return []
        return [report.table(self.results, len(self.data.features))]

    def _options(self) -> dict[str, Any]:
        """Give the arguments of `compare` that are not its defaults."""
        settings, n = self.lab.settings, len(self.data.y)
        changed = {name: settings[name] for name, v in _USUAL.items() if settings.get(name, v) != v}
        return changed | ({"folds": n} if n < regions.FOLDS else {})

    def _question(self) -> Any:
        return self._options(), self.lab.settings.get("points")

    def _loss_code(self) -> list[str]:
        loss = self._current_loss()
        return [] if np.array_equal(loss, 1 - np.eye(len(loss))) else [f"loss={loss.tolist()}"]

    def _models_code(self, imports: set[str]) -> list[str]:
        return [f"models={models_source(self._models, imports)}"] if self._models else []

    def _reopening(self, imports: set[str]) -> tuple[str, list[str]]:
        data = [repr(BY_HAND)] if self._source is None else self._source.arguments
        return "your_data", [*data, *self._loss_code(), *self._models_code(imports)]

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Give the whole workbench where there is a kernel, and else its figure as a still."""
        bundle, metadata = self.lab._repr_mimebundle_(**options)
        if RECORDING in bundle:
            return bundle, metadata
        view = bundle[WIDGET_VIEW] | {"model_id": self.model_id}
        return bundle | {WIDGET_VIEW: view, "text/plain": repr(self)}, metadata

    def __repr__(self) -> str:
        return f"{self.lab!r}\n{self.results!r}" if self._report.shown["rows"] else repr(self.lab)
