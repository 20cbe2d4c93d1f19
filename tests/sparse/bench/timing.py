"""Times a contender in a process of its own, so that it meets no other's heap or threads and can be stopped."""

import ctypes
import math
import mmap
import multiprocessing
import os
import signal
import sys
import time
from dataclasses import dataclass

import numpy as np
from contenders import Native, Scipy
from problem import Array, Problem

LEAST_SECONDS = 0.05  # Runs repeat for this long,
LEAST_RUNS, MOST_SECONDS = 3, 0.6  # and this often unless that takes longer than this.
# About the most fresh memory that a run needs for each entry, or for each multiplication of a product.
WARM_BYTES = {"read": 28, "write": 36, "assemble": 24, "transpose": 14, "spmm": 26, "product": 20}


@dataclass
class Trial:
    problem: Problem
    operation: str
    operands: tuple
    threads: int


def fix_malloc_thresholds() -> None:
    """glibc moves them as blocks are freed. They are fixed where they would settle: blocks to 32 MiB are reused."""
    trim_threshold, mmap_threshold = -1, -3
    ctypes.CDLL(None).mallopt(mmap_threshold, 32 << 20)
    ctypes.CDLL(None).mallopt(trim_threshold, 64 << 20)


def warm_free_pages(count: int) -> None:
    """A virtual machine may give idle pages back to its host, and the first run to touch them would pay for that."""
    with mmap.mmap(-1, count, mmap.MAP_PRIVATE) as memory:
        memory.madvise(mmap.MADV_HUGEPAGE)
        np.frombuffer(memory, np.uint8)[:: mmap.PAGESIZE] = 1


def repeat(trial: Trial, name: str, limit: float, report: Array) -> None:
    """Puts the fastest time and then the result's row sums in `report`. A signal ends a run that passes the limit."""
    fix_malloc_thresholds()
    arguments = trial.problem, trial.operation, trial.operands, trial.threads
    if name != "scipy":
        os.environ.setdefault("OMP_PROC_BIND", "true")
    contender = Scipy(*arguments) if name == "scipy" else Native(name, *arguments)
    terms = max(trial.operands[1].nnz / trial.problem.size, 1) if trial.operation == "product" else 1
    if trial.operation in WARM_BYTES:
        warm_free_pages(int(WARM_BYTES[trial.operation] * trial.problem.entries * terms))
    start, runs = time.perf_counter(), 0
    while time.perf_counter() - start < (LEAST_SECONDS if runs >= LEAST_RUNS else MOST_SECONDS):
        if trial.operation == "write":
            trial.problem.path.unlink(missing_ok=True)
        if runs == 0 and limit < math.inf:  # Only a run that would be the last is stopped, so no faster one is missed.
            signal.setitimer(signal.ITIMER_REAL, max(limit, MOST_SECONDS))
        report[0] = min(report[0], contender.time_run())
        signal.setitimer(signal.ITIMER_REAL, 0)
        runs += 1
    report[1:] = contender.row_sums()


def time_trial(trial: Trial, name: str, limit: float) -> tuple[float, Array]:
    """The fastest time and the sums of the result's rows. A contender that cannot beat `limit` may get infinity."""
    report = np.frombuffer(mmap.mmap(-1, 8 * (1 + trial.problem.size)))
    report[0] = math.inf
    child = multiprocessing.get_context("fork").Process(target=repeat, args=(trial, name, limit, report))
    child.start()
    child.join()
    if child.exitcode == -signal.SIGALRM:
        return math.inf, report[1:]
    if child.exitcode != 0:
        sys.exit(f"{name} failed on {trial.operation}")
    return float(report[0]), report[1:]
