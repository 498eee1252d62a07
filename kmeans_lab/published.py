"""Figures from the published lab report on MNIST. Nothing here was computed by this project.

Starts are image numbers from 1, and accuracies are fractions.
"""

import pandas as pd

M, K = 100, 10  # the setting of the single runs below

EIGHT_RUNS = pd.DataFrame(
    [
        ([97, 55, 96, 70, 67, 21, 92, 1, 24, 40], 0.58, 141228.5),
        ([23, 87, 21, 90, 47, 59, 72, 49, 28, 18], 0.53, 143631.5),
        ([90, 33, 81, 5, 11, 57, 50, 39, 31, 95], 0.53, 141631.5),
        ([8, 78, 43, 71, 94, 52, 48, 7, 25, 46], 0.51, 144737.4),
        ([88, 96, 86, 52, 23, 2, 41, 38, 49, 44], 0.56, 144167.1),
        ([56, 71, 29, 50, 86, 96, 12, 20, 5, 41], 0.62, 140539.3),
        ([44, 3, 54, 43, 41, 32, 20, 58, 28, 25], 0.61, 141297.7),
        ([42, 72, 1, 30, 15, 9, 18, 33, 37, 50], 0.59, 141403.7),
    ],
    columns=["start", "accuracy", "distance_sum"],
)
THREE_RUNS = EIGHT_RUNS.iloc[[7, 6, 5]]  # it also gives these as its three single runs

HAND_PICKED_START = [1, 2, 3, 4, 5, 6, 8, 14, 17, 18]
HAND_PICKED_ACCURACY = 0.68

HUNDRED_RUNS = {"mean": 0.5858, "max": 0.72, "min": 0.44, "var": 0.0022, "seconds": 0.023}

# 100 random runs a row. "time" is headed as seconds, but repeats the mean accuracy times 10,000.
BY_M = pd.DataFrame(
    [
        (1000, 0.640, 0.480, 0.550, 5503.4),
        (3000, 0.637, 0.508, 0.585, 5854.8),
        (5000, 0.621, 0.485, 0.572, 5719.4),
        (7000, 0.628, 0.494, 0.572, 5720.5),
        (9000, 0.617, 0.498, 0.564, 5636.4),
        (11000, 0.629, 0.518, 0.580, 5801.4),
        (13000, 0.649, 0.514, 0.584, 5838.2),
    ],
    columns=["m", "max", "min", "mean", "time"],
).set_index("m")  # at k = 10

BY_K = pd.DataFrame(
    [
        (10, 0.640, 0.480, 0.550, 5503.4),
        (15, 0.702, 0.562, 0.640, 6404.2),
        (20, 0.738, 0.634, 0.689, 6888.4),
        (25, 0.776, 0.656, 0.718, 7183.6),
        (30, 0.781, 0.688, 0.736, 7359.8),
    ],
    columns=["k", "max", "min", "mean", "time"],
).set_index("k")  # at m = 1,000
