"""Each class's mean and covariance, with constant, copied and scarce data taken care of."""

import numpy as np

from bayeslab import kernels
from bayeslab.numerics.checks import Array, Indices, as_nonnegative
from bayeslab.numerics.columns import FLAT, correlation, independent, too_few_rows, without_copies
from bayeslab.numerics.errors import SingularCovariance


def check_settings(unbiased: object, shrinkage: float) -> None:
    if unbiased not in (True, False):
        raise ValueError(f"unbiased must be True or False, not {unbiased!r}")
    if isinstance(shrinkage, str | None) or as_nonnegative(shrinkage, "shrinkage") > 1:
        raise ValueError(f"shrinkage must be a number from 0 to 1, not {shrinkage!r}")


class ClassMoments:
    """It holds `means`, (M, d), and `covs`, (M, d, d). If `diagonal`, `covs` is only (M, d)."""

    def __init__(self, X: Array, y: Indices, diagonal: bool) -> None:
        self._X = np.ascontiguousarray(X)  # or each `take` would copy it all
        self.counts, self.shares = np.bincount(y), kernels.class_priors(y)
        each = [
            _moments(self._X.take(np.flatnonzero(y == k), axis=0), diagonal)
            for k in range(len(self.counts))
        ]
        self.means, self.covs = map(np.array, zip(*each, strict=True))
        self._apart = self.means - self.means[0]
        self._apart[np.abs(self._apart) <= _rounding(self.means[0])] = 0
        within = self.shares @ (self.covs if diagonal else self.covs.diagonal(0, 1, 2))
        between = self.shares @ (self._apart - self.shares @ self._apart) ** 2
        self.total_variances = within + between

    def varying_columns(self) -> Indices:
        if not self.total_variances.any():
            raise ValueError("every column of X is constant, so nothing tells the classes apart")
        return np.flatnonzero(self.total_variances)

    def informative_columns(self) -> Indices:
        """Find the columns that are neither constant nor a combination of earlier ones."""
        within = kernels.pooled_covariance(self.covs, self.shares)
        total = within + kernels.between_covariance(self._apart, self.shares)
        varying, kept = self.varying_columns(), independent(total)
        if len(kept) == len(varying):
            return kept
        if too_few_rows(self._X, varying, len(kept)):
            return without_copies(self._X, varying, total)
        # One far-off class makes unrelated columns look alike, but not within the classes.
        return np.union1d(kept, independent(within))

    def check_class(self, cov: Array, columns: Indices, k: int, label: object) -> None:
        """`cov` is a covariance matrix, or just its diagonal."""
        if (found := _singularity(cov, columns)) is None:
            return
        if (rows := self.counts[k]) == 1:
            raise SingularCovariance(label, "it has only one row")
        if cov.ndim == 2 and rows <= (d := len(columns)):
            raise SingularCovariance(
                label, f"it has only {rows} rows, and {d} features need {d + 1}"
            )
        raise SingularCovariance(label, f"{found[0]} within that class", found[1])

    def check_pooled(self, cov: Array, columns: Indices) -> None:
        if (found := _singularity(cov, columns)) is None:
            return
        n, d, M = self.counts.sum(), len(columns), len(self.counts)
        if n < d + M:
            scarce = f"there are only {n} rows, and {d} feature(s) in {M} classes need {d + M}"
            raise SingularCovariance(None, scarce)
        raise SingularCovariance(None, f"{found[0]} within every class", found[1])


def _moments(rows: Array, diagonal: bool) -> tuple[Array, Array]:
    """Call the kernel on a copy of one class's rows. What varies only by rounding gets 0."""
    first = rows[0].copy()
    rows -= first  # so that a large offset costs no digits
    shift, cov = (kernels.mean_and_variances if diagonal else kernels.mean_and_covariance)(rows)
    rounding = _rounding(first)
    small = np.sqrt(cov if diagonal else cov.diagonal()) <= rounding
    suspects = np.flatnonzero(small & (np.abs(shift) <= rounding))
    flat = suspects[(np.abs(rows[:, suspects] - shift[suspects]) <= rounding[suspects]).all(axis=0)]
    cov[flat] = cov[..., flat] = 0
    return first + shift, cov


def _rounding(values: Array) -> Array:
    return 4 * np.spacing(np.abs(values))


def _singularity(cov: Array, columns: Indices) -> tuple[str, int] | None:
    variances = cov.diagonal() if cov.ndim == 2 else cov
    if not variances.all():
        return "{} is constant", columns[variances.argmin()]
    if cov.ndim == 1:
        return None
    sizes, directions = np.linalg.eigh(correlation(cov))
    if sizes[0] > FLAT * len(cov):
        return None
    return "{} is a linear function of the others", columns[np.abs(directions[:, 0]) > 1e-4][-1]
