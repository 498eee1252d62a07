"""Means, differences and correlations, each with its 95% confidence interval."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

__all__ = ["correlation", "difference", "mean_interval"]


@dataclass(frozen=True)
class Estimate:
    """A value and its interval. Where the data allow no interval, its ends are NaN."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> int:
        """1 if the whole interval is above zero, -1 if it is below, and 0 if it is not clear."""
        return int(self.low > 0) - int(self.high < 0)

    def __abs__(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low) if self.value < 0 else self

    def __float__(self) -> float:
        return self.value


def _scipy(test: str, *samples: ArrayLike, **options: Any) -> tuple[float, float, float]:
    """The statistic of one of SciPy's tests, and its interval."""
    from scipy import stats  # slow to import, and not always needed

    with warnings.catch_warnings(action="ignore"):  # Every run may give the same answer.
        result = getattr(stats, test)(*samples, **options)
        low, high = result.confidence_interval()
    return float(result.statistic), float(low), float(high)


def _around(value: float, low: float, high: float, rounding: float, n: int) -> Estimate:
    # Where nothing varies, rounding alone must not pass for a clear difference.
    margin = np.fmax((high - low) / 2, rounding) if n > 1 else np.nan
    return Estimate(float(value), float(value - margin), float(value + margin))


def mean_interval(values: ArrayLike) -> Estimate:
    """The mean, with Student's interval."""
    sample = np.asarray(values, dtype=float)
    _, low, high = _scipy("ttest_1samp", sample, popmean=0)
    return _around(sample.mean(), low, high, 0.0, len(sample))


def difference(first: ArrayLike, second: ArrayLike, *, paired: bool = False) -> Estimate:
    """The mean of `first` minus that of `second`, with Welch's interval unless they are paired."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    _, low, high = (
        _scipy("ttest_rel", a, b) if paired else _scipy("ttest_ind", a, b, equal_var=False)
    )
    rounding = 1e-12 * max(np.abs(a).max(), np.abs(b).max())
    return _around(a.mean() - b.mean(), low, high, rounding, min(len(a), len(b)))


def correlation(first: ArrayLike, second: ArrayLike) -> Estimate:
    """Pearson's correlation, with Fisher's interval. It is undefined for a constant sample."""
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if np.ptp(a) == 0 or np.ptp(b) == 0:
        return Estimate(np.nan, np.nan, np.nan)
    return Estimate(*_scipy("pearsonr", a, b))
