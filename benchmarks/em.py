"""The paper's EM stage beside scikit-learn's GaussianMixture, on the same rows and steps."""

import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from kmeans_lab import em_kmeans, load_mnist, load_uci, nmfs_kmeans
from kmeans_lab.experiments.clock import timed
from kmeans_lab.methods.em import draw_sample
from kmeans_lab.methods.mixture import fit_mixture

from .timing import duration, print_header, print_row, race


def race_em(name: str, X: np.ndarray, k: int, seeds: int, max_iter: int, rounds: int) -> None:
    """Both sides fit k full covariances to a quarter of X, with as many E steps and M steps."""
    draws = [draw_sample(X, k, 0.25, seed) for seed in range(seeds)]
    jobs = [(X[sample], X[firsts]) for sample, firsts in draws]
    fits = [fit_mixture(sample, means, max_iter=max_iter) for sample, means in jobs]

    def peer(dtype: type) -> Callable[[], object]:
        models = [
            GaussianMixture(
                k,
                covariance_type="full",
                init_params="random_from_data",  # its cheapest start, and the same kind as ours
                tol=0,
                reg_covar=fit.gaussians[0].ridge,
                max_iter=fit.n_iter - 1,  # like ours, it ends with one more E step
            )
            for fit in fits
        ]
        work = [(model, job[0].astype(dtype)) for model, job in zip(models, jobs, strict=True)]
        return lambda: [model.fit(sample) for model, sample in work]

    seconds = race(
        {
            "ours": lambda: [fit_mixture(*job, max_iter=max_iter) for job in jobs],
            "float64": peer(np.float64),
            "float32": peer(np.float32),
        },
        rounds,
    )
    ours = seconds.pop("ours")
    steps = np.mean([fit.n_iter for fit in fits])
    shape = "{:,} × {}".format(*jobs[0][0].shape)
    peers = [f"{duration(time / seeds)} ({time / ours:.1f}×)" for time in seconds.values()]
    print_row([name, shape, f"{steps:.3g}", duration(ours / seeds), *peers])


def measure_whole(X: np.ndarray, k: int) -> list[str]:
    run, seconds = timed(partial(em_kmeans, X, k, seed=0))
    tracemalloc.start()
    em_kmeans(X, k, seed=0)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    passes = f"{run.mixture.n_iter}, {run.sample_run.n_iter}, {run.n_iter}"
    _, rival = timed(partial(nmfs_kmeans, X, k, seed=0))
    return [f"{len(X):,}", duration(seconds), passes, f"{peak / 1e6:.0f} MB", duration(rival)]


def main(short: bool) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)  # with tol=0 the peer never converges
    images = load_mnist().X
    print_header("Data", "Sample", "E steps", "Ours", "scikit-learn, float64", "float32")
    race_em("Sonar", load_uci("sonar").X, 2, seeds=50, max_iter=100, rounds=3)
    race_em("MNIST, m = 1,000", images[:1000], 10, seeds=1, max_iter=100, rounds=1 if short else 3)
    if not short:
        race_em("MNIST, m = 10,000", images[:10_000], 10, seeds=1, max_iter=5, rounds=3)
    measure_whole(images[:3000], 10)  # loads the compiled code
    print_header("Images", "`em_kmeans`", "Passes of its stages", "It allocates", "`nmfs_kmeans`")
    for m in (600,) if short else (600, 6000, 60_000):
        print_row(measure_whole(images[:m], 10))
