"""Times libtrowel-sparse beside SciPy, SuiteSparse:GraphBLAS and Eigen, and checks that their results agree."""

import argparse
import itertools
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import scipy
from contenders import time_native, time_scipy
from problem import OPERATIONS, SHAPES, Problem

ENTRIES = [10**4, 10**5, 10**6, 5 * 10**6, 5 * 10**7]
PEERS = ["scipy", "graphblas", "eigen"]
THREADED = {"scipy": ["read", "write"], "eigen": ["spmv", "spmm"]}
MOST_FOR_EIGEN_FILES = 10**6  # Its file functions are several times slower than SciPy's, and would take minutes.

Row = dict[str, Any]


def takes_part(name: str, problem: Problem) -> bool:
    if problem.operation not in ("read", "write"):
        return True
    return name != "graphblas" and (name != "eigen" or problem.entries <= MOST_FOR_EIGEN_FILES)


def measure(folder: Path, problem: Problem, threads: int, peers: list[str], earlier: Row) -> Row:
    """A peer that has no threads for this operation keeps its time from the `earlier` thread count."""
    seconds = {name: earlier[name] for name in earlier if problem.operation not in THREADED.get(name, OPERATIONS)}
    seconds["trowel"], ours = time_native(folder, "trowel", problem, threads)
    for name in (name for name in peers if takes_part(name, problem) and name not in seconds):
        timer = time_scipy if name == "scipy" else partial(time_native, folder, name)
        seconds[name], out = timer(problem, threads)
        out -= ours
        if not max(out.max(), -out.min()) <= 1e-9 * max(ours.max(), -ours.min()):
            sys.exit(f"{name} disagrees on {problem.operation}, {problem.shape}, {problem.entries} entries")
    row = dict(operation=problem.operation, shape=problem.shape, entries=problem.entries, threads=threads, **seconds)
    if problem.operation == "read":
        environment = dict(os.environ, OMP_NUM_THREADS=str(threads))
        row["peak"] = float(subprocess.check_output([folder / "peak", problem.path], env=environment))
    if problem.operation == "write":
        problem.path.unlink()
    return row


def ratio(row: Row) -> float:
    return min((row[name] for name in PEERS if name in row), default=float("nan")) / row["trowel"]


def print_row(row: Row) -> None:
    times = "".join(f"{1e3 * row[name]:11.3f}" if name in row else f"{'-':>11}" for name in ["trowel", *PEERS])
    peak = f"  peak memory {row['peak']:.2f}x" if "peak" in row else ""
    case = f"{row['operation']:10}{row['shape']:10}{row['entries']:9}{row['threads']:8}"
    print(f"{case}{times}{ratio(row):7.2f}{peak}", flush=True)


def print_summary(rows: list[Row]) -> None:
    """Geometric means of the best peer's time over Trowel's."""

    def mean(keep: Callable[[Row], bool]) -> str:
        ratios = [ratio(row) for row in chosen if keep(row)]
        return f"{geometric_mean(ratios):10.2f}" if ratios else f"{'-':>10}"

    sizes, threads = (sorted({row[key] for row in rows}) for key in ("entries", "threads"))
    titles = [*(f"{size:.0e}" for size in sizes), *SHAPES, *(f"{count} thr." for count in threads), "all", "worst"]
    print(f"\n{'':10}" + "".join(f"{title:>10}" for title in titles))
    groups = [("entries", sizes), ("shape", SHAPES), ("threads", threads)]
    for operation in [*OPERATIONS, "all"]:
        chosen = [row for row in rows if operation in (row["operation"], "all")]
        if chosen:
            cells = "".join(mean(lambda row: row[key] == value) for key, values in groups for value in values)
            print(f"{operation:10}{cells}{mean(lambda row: True)}{min(map(ratio, chosen)):10.2f}")
    print(f"{sum(ratio(row) < 1 for row in rows)} of {len(rows)} cases are under 1.0x")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds contenders.so, and gets the matrices and results.json")
    parser.add_argument("--operations", nargs="*", choices=OPERATIONS, default=OPERATIONS)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--entries", nargs="+", type=lambda text: int(float(text)), default=ENTRIES)
    parser.add_argument("--threads", nargs="+", type=int, default=sorted({1, len(os.sched_getaffinity(0))}))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--add", action="store_true", help="keep the other cases of earlier runs in the summary")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    warnings.simplefilter("ignore", DeprecationWarning)
    folder = arguments.folder.resolve()
    results = folder / "results.json"
    rows = json.loads(results.read_text()) if arguments.add and results.exists() else {}
    print(f"SciPy {scipy.__version__}, NumPy {np.__version__}; milliseconds, and the best peer's time over Trowel's")
    print(f"{'':22}entries threads" + "".join(f"{name:>11}" for name in ["trowel", *PEERS]) + "  ratio")
    for case in itertools.product(arguments.operations, arguments.shapes, arguments.entries):
        problem = Problem(folder / "matrices", *case)
        row: Row = {}
        for threads in arguments.threads:
            rows[f"{case} {threads}"] = row = measure(folder, problem, threads, arguments.peers, row)
            print_row(row)
            results.write_text(json.dumps(rows, indent=1))
    print_summary(list(rows.values()))


if __name__ == "__main__":
    main()
