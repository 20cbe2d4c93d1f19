"""Times one library on one problem. Each gives its seconds and the `out` of contender.h."""

import ctypes
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from problem import OPERATIONS, Array, Problem


def budget_seconds(problem: Problem) -> float:
    return max(0.04, 3e-8 * problem.entries)


def least_runs(problem: Problem) -> int:
    return 3 if problem.entries <= 10**6 else 2 if problem.entries <= 10**7 else 1


class Triplets(ctypes.Structure):
    _fields_ = [("count", ctypes.c_int64)] + [(name, ctypes.c_void_p) for name in ("rows", "columns", "values")]


class NativeProblem(ctypes.Structure):
    _fields_ = [
        ("operation", ctypes.c_int),
        ("threads", ctypes.c_int),
        ("size", ctypes.c_int64),
        ("dense_columns", ctypes.c_int64),
        ("a", Triplets),
        ("b", Triplets),
        ("dense", ctypes.c_void_p),
        ("out", ctypes.c_void_p),
        ("path", ctypes.c_char_p),
    ]


def triplets_of(matrix: scipy.sparse.coo_array) -> Triplets:
    assert matrix.row.dtype == np.int32
    return Triplets(matrix.nnz, matrix.row.ctypes.data, matrix.col.ctypes.data, matrix.data.ctypes.data)


def time_native(folder: Path, name: str, problem: Problem, threads: int) -> tuple[float, Array]:
    library = ctypes.CDLL(str(folder / "contenders.so"))
    library.time_contender.restype = ctypes.c_double
    out = np.full((problem.size, problem.dense_columns), 0.0)
    native = NativeProblem(
        OPERATIONS.index(problem.operation),
        threads,
        problem.size,
        problem.dense_columns,
        triplets_of(problem.a),
        triplets_of(problem.b),
        problem.dense.ctypes.data,
        out.ctypes.data,
        bytes(problem.path),
    )
    contender = ctypes.byref(ctypes.c_char.in_dll(library, name))
    budget = ctypes.c_double(budget_seconds(problem))
    return library.time_contender(contender, ctypes.byref(native), budget, least_runs(problem)), out


def scipy_call(problem: Problem) -> Callable[[], Any]:
    """Its product is left with unsorted rows, as it comes."""
    if problem.operation == "read":
        return lambda: scipy.io.mmread(problem.path).tocsr()
    if problem.operation == "assemble":
        return problem.a.tocsr
    a = problem.a.tocsr()
    if problem.operation == "write":
        return lambda: scipy.io.mmwrite(problem.path, a, symmetry="general")
    if problem.operation == "transpose":
        return a.tocsc
    right = problem.b.tocsr() if problem.operation == "product" else problem.dense.squeeze()
    return lambda: a @ right


def time_scipy(problem: Problem, threads: int) -> tuple[float, Array]:
    if hasattr(scipy.io, "_fast_matrix_market"):  # From SciPy 1.12; nothing else of it has threads.
        scipy.io._fast_matrix_market.PARALLELISM = threads
    call = scipy_call(problem)
    best, end, stop, runs = float("inf"), time.perf_counter() + budget_seconds(problem), 0.0, 0
    while stop < end or runs < least_runs(problem):
        runs += 1
        result = None
        if problem.operation == "write":
            problem.path.unlink(missing_ok=True)
        start = time.perf_counter()
        result = call()
        stop = time.perf_counter()
        best = min(best, stop - start)
    if scipy.sparse.issparse(result):
        result = result @ np.ones(problem.size)
    return best, np.zeros((problem.size, 1)) if result is None else result.reshape(problem.size, -1)
