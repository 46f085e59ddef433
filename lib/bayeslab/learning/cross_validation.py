"""Stratified cross-validation: each row is classified by a model that never saw it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from bayeslab.learning import contenders
from bayeslab.learning.contenders import CannotFit, Features, as_features
from bayeslab.learning.folds import originals, stratified_folds
from bayeslab.learning.results import Comparison, HeldOut
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.by_name import as_loss
from bayeslab.numerics.checks import Indices, Seed, as_count, as_nonnegative
from bayeslab.numerics.labels import as_decisions, encode
from bayeslab.numerics.scatter import check_settings

BASELINE = "priors only"
_FOR_TEXT = 0.1
_UNSEEN = "some held-out rows have a category that the training rows lack"
_BATCH = 2000  # rows scored at once, to bound the memory
# From the training rows and the held-out rows, as row numbers, to what is made of the latter.
Trial = Callable[[Indices, Indices], HeldOut]


def cross_validate(trial: Trial, fold: Indices, begun: Callable[[int], object]) -> HeldOut:
    """Hold each fold out in turn, and put what was decided for its rows back in their places."""
    parts = []
    for f in range(fold.max() + 1):
        begun(f)
        try:
            parts.append(trial(np.flatnonzero(fold != f), np.flatnonzero(fold == f)))
        except CannotFit as reason:
            where = f"with fold {f + 1} held out, " * (f > 0 or reason.of_rows)
            raise CannotFit(f"{where}{reason}") from None
    back = np.argsort(np.argsort(fold, kind="stable"))
    decisions, posteriors, notes = zip(*parts, strict=True)
    return HeldOut(
        np.concatenate(decisions)[back],
        None if posteriors[0] is None else np.concatenate(posteriors)[back],
        set[str]().union(*notes),
    )


def compare(
    X: Any,
    y: ArrayLike | None = None,
    loss: Any = None,
    *,
    folds: int = 5,
    seed: Seed = 0,
    shrinkage: float = 0,
    alpha: float = 1,
    bins: int = 5,
    features: Sequence[str] | None = None,
    progress: Callable[[float], object] | None = None,
    models: Mapping[str, Any] | None = None,
) -> Comparison:
    """Cross-validate every classifier of the course, or your own `models`, on the same folds.

    X may be a `Dataset`, which brings y and the names of the features. `models` maps names to
    anything with `fit` and `predict`; each is copied before each fit, and one that fails is
    reported in `failures`. `loss[k][i]` is the cost of deciding i when the truth is k, with the
    classes sorted, or matched by name in a DataFrame. `progress` is called with the share done.
    Copies of a measured row are kept in one fold.

    Text is one-hot encoded and a Dataset's gaps get the median, inside each fold, unless one of
    your `models` takes them as they are. Categorical naive Bayes cuts numbers into `bins`.
    `shrinkage` is for the Gaussian models, and `alpha` for the logistic ones, which like the
    perceptron see standardised features.

    >>> results = compare(load_dataset("iris"), models={"LDA": LDA()})
    >>> results["LDA"].error, round(results["priors only"].error, 2)
    (0.02, 0.67)
    """
    if is_dataset := y is None and hasattr(X, "notes"):
        X, y, features = X.X, X.y, features or X.features
    table = as_features(X, features, is_dataset) if models is None else X
    classes, labels = encode(y, table.shape[0] if hasattr(table, "shape") else len(table))
    losses = as_loss(loss, classes.tolist())
    firsts, first_of = np.unique(originals(X, len(labels)), return_inverse=True)
    if as_count(folds, "folds", least=2) > len(firsts):
        rows = "rows" if len(firsts) == len(labels) else "different rows"
        raise ValueError(f"there are only {len(firsts)} {rows}, too few for {folds} folds")
    check_settings(False, shrinkage)
    settings = {"shrinkage": shrinkage, "alpha": as_nonnegative(alpha, "alpha")}
    settings["bins"] = as_count(bins, "bins", least=2)

    trials: dict[str, Trial] = {
        name: partial(_our_trial, name, settings.get(str(entrant.setting)), table, labels, classes)
        for name, entrant in (contenders.LINEUP if models is None else {}).items()
    }
    if models is not None:
        raw = _unprepared(X, features, is_dataset)
        for name, model in checked_models(models).items():
            trials[name] = partial(_trial, model, X, raw, labels, classes)
    fold, held_out, failures = stratified_folds(labels[firsts], folds, seed)[first_of], {}, {}

    def report(done: int, fits: int) -> None:
        if progress is not None:
            progress((done + fits / folds) / len(trials) if trials else 1)

    for i, (name, trial) in enumerate(trials.items()):
        try:
            held_out[name] = cross_validate(trial, fold, partial(report, i))
        except CannotFit as reason:
            failures[name] = str(reason)
    report(len(trials), 0)
    held_out[BASELINE] = cross_validate(partial(_priors_only, labels, len(classes)), fold, int)
    names, copies = [*trials, BASELINE], len(labels) - len(firsts)
    return Comparison(classes, labels, fold, held_out, failures, losses, names, copies)


def checked_models(models: Any) -> dict[str, Any]:
    if not isinstance(models, Mapping) or BASELINE in models:
        raise ValueError(f'models must be a dict such as {{"LDA": LDA()}}, without {BASELINE!r}')
    return {str(name): model for name, model in models.items()}


def _trial(
    model: Any, X: Any, table: Features | None, y: Any, classes: Any, *parts: Indices
) -> HeldOut:
    """On the rows as they are, for a pipeline's sake. A model that refuses them gets numbers."""
    try:
        return _fit_and_decide(model, partial(_safe_indexing, X), y, classes, *parts)
    except CannotFit as reason:
        if table is None:
            raise
        refusal = str(reason)
    gappy = bool(np.isnan(table.numbers).any())
    complete = contenders.completing(table[parts[0]], gappy, one_hot=True)
    done = " and ".join(["text one-hot encoded"] * bool(table.words) + ["gaps filled"] * gappy)
    try:
        found = _fit_and_decide(model, lambda i: complete(table[i]).numbers, y, classes, *parts)
    except CannotFit as reason:
        more = f"; and with {done}, {reason}" * (str(reason) != refusal)
        raise CannotFit(f"{refusal}{more}") from None
    notes = {_UNSEEN} if _has_unseen(table, *parts) else found.notes
    return found._replace(notes={f"with {done}", *notes})


def _fit_and_decide(
    model: Any, rows_at: Any, y: Indices, classes: Any, training: Indices, held: Indices
) -> HeldOut:
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            fitted, posteriors = clone(model, safe=False), None
            fitted.fit(rows_at(training), classes[y[training]])
            rows = rows_at(held)
            decisions = as_decisions(np.asarray(fitted.predict(rows)), len(held), classes)
            if hasattr(fitted, "predict_proba"):
                own = np.asarray(getattr(fitted, "classes_", classes[np.unique(y[training])]))
                posteriors = np.zeros((len(held), len(classes)))
                posteriors[:, as_decisions(own, len(own), classes)] = fitted.predict_proba(rows)
        except Exception as error:  # the reader's model may fail in any way
            raise CannotFit(f"{type(error).__name__}: {first_line(error)}") from None
    return HeldOut(decisions, posteriors, {first_line(each.message) for each in caught[:1]})


def _unprepared(X: Any, features: Sequence[str] | None, with_gaps: bool) -> Features | None:
    """The columns of a table that has text or gaps. Anything else is the model's own affair."""
    with suppress(ValueError):
        if np.ndim(X) == 2 and not hasattr(X, "toarray"):
            table = as_features(X, features, with_gaps)
            return table if table.words or np.isnan(table.numbers).any() else None
    return None


def first_line(message: object) -> str:
    return str(message).strip().partition("\n")[0].rstrip(".:")


def _our_trial(
    name: str, setting: Any, X: Features, y: Indices, classes: Any, training: Indices, held: Indices
) -> HeldOut:
    takes_text = contenders.LINEUP[name].setting == "bins"
    if not takes_text:
        contenders.check_numbers(X)
    rows = X[training]
    complete = contenders.completing(rows, bool(np.isnan(X.numbers).any()), not takes_text)
    fit = partial(contenders.fit, name, X=complete(rows), y=y[training], classes=classes.tolist())
    try:
        fitted = fit(setting)
    except CannotFit as reason:
        # A category that one class never has is usual, and no fault of the data.
        if reason.column is None or reason.column < X.numbers.shape[1]:
            raise
        fitted = replace(fit(_FOR_TEXT), remark=f"its one-hot columns needed shrinkage {_FOR_TEXT}")
    with warnings.catch_warnings(record=True, action="always") as caught:
        scores = in_batches(lambda batch: fitted.scores(complete(X[batch])), held, _BATCH)
    notes = {first_line(warning.message) for warning in caught}
    notes = {_UNSEEN} if not takes_text and _has_unseen(X, training, held) else notes
    posteriors = softmax(scores, axis=1) if hasattr(fitted.model, "predict_proba") else None
    return HeldOut(scores.argmax(axis=1), posteriors, {*notes, fitted.remark} - {""})


def _has_unseen(X: Features, training: Indices, held: Indices) -> bool:
    """The encoder warns of it too, but by column numbers."""
    return any(map(len, map(np.setdiff1d, X.codes[held].T, X.codes[training].T)))


def _priors_only(y: Indices, M: int, training: Indices, held: Indices) -> HeldOut:
    """The rule to beat: it looks at no feature."""
    priors = np.tile(np.bincount(y[training], minlength=M) / len(training), (len(held), 1))
    return HeldOut(priors.argmax(axis=1), priors, set())
