import numpy as np
from pytest import approx

from kmeans_lab.experiments.estimates import correlation, difference, mean_interval

# Student's sleep data. It is the usual example of Welch's and the paired interval.
FIRST = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_intervals_match_the_textbook_example():
    for estimate, expected, sign in [
        (mean_interval(SECOND), (2.33, 0.8977, 3.7623), 1),
        (difference(FIRST, SECOND), (-1.58, -3.3655, 0.2055), 0),
        (difference(FIRST, SECOND, paired=True), (-1.58, -2.4599, -0.7001), -1),
        (abs(difference(FIRST, SECOND, paired=True)), (1.58, 0.7001, 2.4599), 1),
        (correlation(FIRST, SECOND), (0.7952, 0.3315, 0.9494), 1),
    ]:
        assert (estimate.value, estimate.low, estimate.high) == approx(expected, abs=2e-4)
        assert estimate.sign == sign


def test_constant_samples_differ_only_if_their_values_do():
    for n in range(2, 40):
        assert difference([0.57] * n, [0.57] * 100).sign == 0
        assert correlation([0.57] * n, range(n)).sign == 0
    assert difference([0.6] * 3, [0.5] * 3).sign == 1


def test_one_run_settles_nothing():
    assert difference([0.9], [0.1]).sign == 0 and np.isnan(mean_interval([0.9]).low)
