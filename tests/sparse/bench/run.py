"""Times libtrowel-sparse beside SciPy, SuiteSparse:GraphBLAS and Eigen, and checks that their results agree."""

import argparse
import itertools
import json
import math
import os
import subprocess
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import numpy as np
import scipy
from problem import OPERATIONS, SHAPES, Problem
from timing import Trial, time_trial

ENTRIES = [10**4, 10**5, 10**6, 5 * 10**6, 5 * 10**7]
PEERS = ["scipy", "graphblas", "eigen"]
THREADED = {"scipy": ["read", "write"], "graphblas": OPERATIONS, "eigen": ["spmv", "spmm"]}
MOST_FOR_EIGEN_FILES = 10**6  # Its file functions take two to five times as long as SciPy's.
MOST_FOR_ONE_THREAD = 10**7  # Timing larger matrices on one thread too would double the whole run.

Row = dict[str, Any]


def choose_peers(peers: list[str], operation: str, entries: int, hint: Row) -> list[str]:
    """GraphBLAS has no file functions. The fastest in the `hint` goes first, so that the others stop early."""
    if operation in ("read", "write"):
        peers = [name for name in peers if name == "scipy" or (name == "eigen" and entries <= MOST_FOR_EIGEN_FILES)]
    return sorted(peers, key=lambda name: hint.get(name, math.inf))


def choose_threads(entries: int) -> list[int]:
    cores = len(os.sched_getaffinity(0))
    return sorted({1, cores}) if entries <= MOST_FOR_ONE_THREAD else [cores]


def measure_peak(problem: Problem, threads: int) -> float:
    environment = dict(os.environ, OMP_NUM_THREADS=str(threads))
    return float(subprocess.check_output([problem.folder / "peak", problem.path], env=environment))


def measure(trial: Trial, peers: list[str], earlier: Row) -> Row:
    """A peer that has no threads for this operation keeps its time from the `earlier` thread count."""
    problem = trial.problem
    row = dict(operation=trial.operation, shape=problem.shape, entries=problem.entries, threads=trial.threads)
    row.update((name, earlier[name]) for name in peers if name in earlier and trial.operation not in THREADED[name])
    row["trowel"], ours = time_trial(trial, "trowel", math.inf)
    for name in (name for name in peers if name not in row):
        row[name], sums = time_trial(trial, name, best_peer(row))
        if row[name] < math.inf and not np.allclose(sums, ours, rtol=0, atol=1e-9 * np.abs(ours).max()):
            sys.exit(f"{name} disagrees on {trial.operation}, {problem.shape}, {problem.entries} entries")
    if trial.operation == "read":
        row["peak"] = measure_peak(problem, trial.threads)
    return row


def best_peer(row: Row) -> float:
    return min(row.get(name, math.inf) for name in PEERS)


def ratio(row: Row) -> float:
    return best_peer(row) / row["trowel"]


def format_time(seconds: float | None) -> str:
    return "-" if seconds is None else "slower" if seconds == math.inf else f"{1e3 * seconds:.4f}"


def print_row(row: Row) -> None:
    times = "".join(f"{format_time(row.get(name)):>11}" for name in ["trowel", *PEERS])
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
    parser.add_argument("folder", type=Path, help="holds contenders.so, and gets a matrix file and results.json")
    parser.add_argument("--operations", nargs="*", choices=OPERATIONS, default=OPERATIONS)
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES)
    parser.add_argument("--entries", nargs="+", type=lambda text: int(float(text)), default=ENTRIES)
    parser.add_argument("--threads", nargs="+", type=int, help="by default 1 and every core; past 1e7, every core")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--add", action="store_true", help="keep the other cases of earlier runs in the summary")
    return parser.parse_args()


def last_like(rows: dict[str, Row], case: str) -> Row:
    """The latest result of this case at any size."""
    return next((rows[key] for key in reversed(rows) if key.startswith(f"{case} ")), {})


def main() -> None:
    arguments = parse_arguments()
    warnings.simplefilter("ignore", DeprecationWarning)
    folder = arguments.folder.resolve()
    results = folder / "results.json"
    rows = json.loads(results.read_text()) if arguments.add and results.exists() else {}
    print(f"SciPy {scipy.__version__}, NumPy {np.__version__}; milliseconds, and the best peer's time over Trowel's")
    print(f"{'':22}entries threads" + "".join(f"{name:>11}" for name in ["trowel", *PEERS]) + "  ratio")
    for entries, shape in itertools.product(arguments.entries, arguments.shapes):
        problem = Problem(folder, shape, entries)
        for operation in arguments.operations:
            operands = problem.operands(operation)
            row: Row = {}
            for threads in arguments.threads or choose_threads(entries):
                case = f"{operation} {shape} {threads}"
                peers = choose_peers(arguments.peers, operation, entries, last_like(rows, case))
                rows[f"{case} {entries}"] = row = measure(Trial(problem, operation, operands, threads), peers, row)
                print_row(row)
            problem.path.unlink(missing_ok=True)
            results.write_text(json.dumps(rows, indent=1))
    print_summary(list(rows.values()))


if __name__ == "__main__":
    main()
