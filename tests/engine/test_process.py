"""Threads, forks, Ctrl-C and memory."""

import multiprocessing
import os
import signal
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kmeans_core import bisecting_kmeans, kmeans, local_search, restarts
from kmeans_engine import elkan, threads

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and signals")


def bits(X):
    runs = [
        kmeans(X, 10, seed=1),
        *restarts(X, 10, n_runs=4, seed=1),
        bisecting_kmeans(X, 4, seed=1),
        local_search(X, 10, seed=1, effort=0.05),
    ]
    return [(run.labels.tobytes(), run.centers.tobytes(), run.sse, run.n_iter) for run in runs]


@pytest.mark.parametrize("kind", ["bytes", "floats", "narrow"])
def test_the_same_bits_on_any_number_of_threads(mnist, monkeypatch, kind):
    monkeypatch.setattr(threads, "WORTH_A_THREAD", 10_000)
    X = mnist.X[:3000]
    X = {"bytes": X, "floats": X / 255, "narrow": np.random.default_rng(0).random((9000, 5))}[kind]
    results = []
    for n in "124":
        monkeypatch.setenv("KMEANS_THREADS", n)
        results.append(bits(X))
    assert results[0] == results[1] == results[2]


def test_an_error_in_a_piece_reaches_the_caller(monkeypatch):
    def kernel(start, stop):
        if start:
            raise MemoryError

    monkeypatch.setenv("KMEANS_THREADS", "3")
    with pytest.raises(MemoryError):
        threads.split(kernel, 100, 10**8)
    assert threads.split(lambda start, stop: (stop - start,), 100, 10**8) == (100,)


@pytest.mark.parametrize("setting", ["0", "two", "-1"])
def test_a_bad_number_of_threads(mnist, monkeypatch, setting):
    monkeypatch.setenv("KMEANS_THREADS", setting)
    with pytest.raises(ValueError, match="KMEANS_THREADS"):
        kmeans(mnist.X, 10)


@posix_only
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_call_after_a_fork(mnist):
    expected = bits(mnist.X[:4000])
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(bits, [mnist.X[:4000]]).get(60) == expected


def test_two_threads_at_once(mnist):
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(bits, [mnist.X[:4000]] * 2)) == [bits(mnist.X[:4000])] * 2


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.Popen(
        command, env=os.environ | environment, stdout=subprocess.PIPE, text=True
    )


def test_the_core_imports_no_heavy_library():
    code = "import sys, kmeans_core; print({'matplotlib', 'pandas', 'sklearn'} & set(sys.modules))"
    assert python(code).communicate()[0] == "set()\n"


@posix_only
def test_ctrl_c_stops_restarts_and_the_next_call_is_right(mnist):
    code = """
import signal, kmeans_lab
from kmeans_core import kmeans, restarts
signal.signal(signal.SIGINT, signal.default_int_handler)
X = kmeans_lab.load_mnist().X
kmeans(X[:500], 10, seed=0)
try:
    restarts(X, 20, n_runs=50_000, on_run=lambda run: print("running", flush=True))
except KeyboardInterrupt:
    print(kmeans(X[:500], 10, seed=0).sse)
"""
    with python(code) as child:
        try:
            assert child.stdout.readline() == "running\n"
            child.send_signal(signal.SIGINT)
            output, _ = child.communicate(timeout=120)  # all the runs would take far longer
        finally:
            child.kill()
    assert output.count("running") < 100
    assert float(output.split()[-1]) == kmeans(mnist.X[:500], 10, seed=0).sse


def traced(function):
    """The result, the bytes that it holds, and the most that were held on the way."""
    function()
    tracemalloc.start()
    try:
        return function(), *tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


def test_restarts_hold_only_their_results(mnist):
    runs, held, _ = traced(lambda: restarts(mnist.X[:2000], 10, n_runs=20))
    assert held < 1.2 * sum(run.labels.nbytes + run.centers.nbytes for run in runs)


def test_memory_does_not_grow_with_m_times_k(monkeypatch):
    monkeypatch.setattr(elkan, "BOUNDS_BYTES", 2**20)
    X = np.random.default_rng(0).integers(256, size=(20_000, 64), dtype=np.uint8)
    _, _, peak = traced(lambda: kmeans(X, 500, init="random", seed=0, max_iter=2))
    assert peak < len(X) * 500 * 4 / 4
