"""python -m benchmarks [NAME...] [--short]: print each benchmark as a Markdown table."""

import argparse
import os
import sys
import time
from importlib import import_module

NAMES = [  # in the order of docs/performance.md, and then those of other pages
    *("report", "lloyd", "superkmeans", "estimator", "methods", "search", "scale", "waits"),
    *("em", "images", "loading", "exact"),
]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {', '.join(NAMES)}")
    parser.add_argument("--short", action="store_true", help="fewer rows and runs, for daily use")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(NAMES):
        parser.error(f"no benchmark is called {', '.join(unknown)}")

    # These pin OpenBLAS to older kernels, which slows the peers. They are read when NumPy loads.
    for variable in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(variable, None)

    for name in arguments.names or NAMES:
        start = time.perf_counter()
        import_module(f"benchmarks.{name}").main(arguments.short)
        print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)


if __name__ == "__main__":
    main()
