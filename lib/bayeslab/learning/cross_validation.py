"""Stratified cross-validation: each row is classified by a model that never saw it."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from bayeslab.learning import lineup
from bayeslab.learning.categorical_nb import CategoricalNB
from bayeslab.learning.folds import originals, stratified_folds
from bayeslab.learning.lineup import CannotFit, Features
from bayeslab.learning.results import Comparison, HeldOut
from bayeslab.numerics.batches import in_batches
from bayeslab.numerics.by_name import as_loss
from bayeslab.numerics.checks import Indices, Seed, as_count, as_nonnegative
from bayeslab.numerics.labels import as_decisions, encode
from bayeslab.numerics.scatter import check_settings

BASELINE = "priors only"
_FOR_TEXT = 0.1
_UNSEEN = "some held-out rows have a category that the training rows lack"
_UNKNOWN = "unknown categories"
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
            if f == 0 and not reason.of_rows:
                raise
            raise CannotFit(f"with fold {f + 1} held out, {reason}") from None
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
    table = (Features.of if models is None else _unprepared)(X, features, is_dataset)
    classes, labels = encode(y, X.shape[0] if hasattr(X, "shape") else len(X))
    losses = as_loss(loss, classes.tolist())
    firsts, first_of = np.unique(originals(X, len(labels)), return_inverse=True)
    if as_count(folds, "folds", least=2) > len(firsts):
        rows = "rows" if len(firsts) == len(labels) else "different rows"
        raise ValueError(f"there are only {len(firsts)} {rows}, too few for {folds} folds")
    check_settings(False, shrinkage)
    settings = shrinkage, as_nonnegative(alpha, "alpha"), as_count(bins, "bins", least=2)

    trials: dict[str, Trial] = {}
    if models is None and table is not None:
        for name, model in lineup.lineup(*settings, table.text).items():
            trials[name] = partial(_our_trial, model, table, labels, classes)
    else:
        for name, model in checked_models(models).items():
            trials[name] = partial(_their_trial, model, X, table, labels, classes)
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


def _fit_and_decide(
    model: Any, X: Any, y: Indices, classes: Any, *parts: Indices, ours: Features | None = None
) -> HeldOut:
    training, held = parts
    fitted, notes = lineup.fit(model, _safe_indexing(X, training), classes[y[training]], ours)

    def ask(method: str) -> Any:
        return in_batches(lambda i: getattr(fitted, method)(_safe_indexing(X, i)), held, _BATCH)

    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            decisions, posteriors = as_decisions(ask("predict"), len(held), classes), None
            if hasattr(fitted, "predict_proba"):
                own = np.asarray(getattr(fitted, "classes_", classes[np.unique(y[training])]))
                posteriors = np.zeros((len(held), len(classes)))
                posteriors[:, as_decisions(own, len(own), classes)] = ask("predict_proba")
        except Exception as error:  # the reader's model may fail in any way
            raise CannotFit(lineup.failure(error)) from None
    said = {lineup.first_line(each.message) for each in caught[:1]}
    # The encoder names an unseen category by its code, which means nothing to the reader.
    return HeldOut(decisions, posteriors, notes | {_UNSEEN if _UNKNOWN in s else s for s in said})


def _our_trial(model: Any, table: Features, y: Indices, classes: Any, *parts: Indices) -> HeldOut:
    """Try a model of the line-up, with shrinkage if a one-hot column makes it singular."""
    takes_text = isinstance(lineup.last_step(model), CategoricalNB)
    sizes = np.abs(np.nan_to_num(table.X)).max(axis=0)
    if sizes.max() > lineup.LARGEST and not takes_text:
        raise CannotFit(f"{table.names[sizes.argmax()]} has numbers too large to square")
    lineup.check_classes(model, len(np.unique(y[parts[0]])), len(classes))

    def attempt(each: Any) -> HeldOut:
        prepared = table.prepared(each, one_hot=not takes_text)
        return _fit_and_decide(prepared, table.X, y, classes, *parts, ours=table)

    try:
        return attempt(model)
    except CannotFit as reason:
        # A category that one class never has is usual, and no fault of the data.
        if reason.column is None or reason.column < len(table.names):
            raise
    found = attempt(clone(model).set_params(shrinkage=_FOR_TEXT))
    return found._replace(notes={f"its one-hot columns needed shrinkage {_FOR_TEXT}", *found.notes})


def _their_trial(
    model: Any, X: Any, table: Features | None, y: Indices, classes: Any, *parts: Indices
) -> HeldOut:
    """Offer the rows as they are, for a pipeline's sake. A model that refuses them gets numbers."""
    try:
        return _fit_and_decide(model, X, y, classes, *parts)
    except CannotFit as reason:
        if table is None:
            raise
        refusal = str(reason)
    steps = {"text one-hot encoded": table.words, "gaps filled": table.has_gaps}
    done = "with " + " and ".join(step for step in steps if steps[step])
    try:
        found = _fit_and_decide(table.prepared(model), table.X, y, classes, *parts)
    except CannotFit as reason:
        both = refusal if str(reason) == refusal else f"{refusal}; and {done}, {reason}"
        raise CannotFit(both) from None
    return found._replace(notes={done, *found.notes})


def _unprepared(X: Any, features: Sequence[str] | None, with_gaps: bool) -> Features | None:
    """Give the columns of a table that has text or gaps. Anything else is the model's affair."""
    with suppress(ValueError):
        if np.ndim(X) == 2 and not hasattr(X, "toarray"):
            table = Features.of(X, features, with_gaps)
            return table if table.words or table.has_gaps else None
    return None


def _priors_only(y: Indices, M: int, training: Indices, held: Indices) -> HeldOut:
    """Give the rule to beat: it looks at no feature."""
    priors = np.tile(np.bincount(y[training], minlength=M) / len(training), (len(held), 1))
    return HeldOut(priors.argmax(axis=1), priors, set())
