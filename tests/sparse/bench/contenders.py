"""Runs one library on one operation: SciPy directly, and the others through contender.h."""

import ctypes
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse
from problem import OPERATIONS, Array, Problem


class Scipy:
    """Its product is left with unsorted rows, as it comes."""

    def __init__(self, problem: Problem, operation: str, operands: tuple, threads: int) -> None:
        if hasattr(scipy.io, "_fast_matrix_market"):  # From SciPy 1.12; nothing else of it has threads.
            scipy.io._fast_matrix_market.PARALLELISM = threads
        calls: dict[str, Callable[..., Any]] = {
            "read": lambda: scipy.io.mmread(problem.path).tocsr(),
            "write": lambda a: scipy.io.mmwrite(problem.path, a, symmetry="general"),
            "assemble": lambda a: a.tocsr(),
            "transpose": lambda a: a.tocsc(),
        }
        self.call = calls.get(operation, lambda a, b: a @ b)
        self.operands = (operands[0], operands[1].ravel()) if operation == "spmv" else operands
        self.size, self.result = problem.size, None

    def time_run(self) -> float:
        self.result = None
        start = time.perf_counter()
        self.result = self.call(*self.operands)
        return time.perf_counter() - start

    def row_sums(self) -> Array:
        return np.zeros(self.size) if self.result is None else sum_rows(self.result, self.size)


def sum_rows(matrix: Any, size: int) -> Array:
    if scipy.sparse.issparse(matrix):
        return matrix @ np.ones(size)
    return np.einsum("ij->i", matrix.reshape(size, -1))


class Matrix(ctypes.Structure):
    _fields_ = [("count", ctypes.c_int64)] + [(name, ctypes.c_void_p) for name in ("rows", "columns", "values")]


class NativeProblem(ctypes.Structure):
    _fields_ = [
        ("operation", ctypes.c_int),
        ("threads", ctypes.c_int),
        ("size", ctypes.c_int64),
        ("dense_columns", ctypes.c_int64),
        ("a", Matrix),
        ("b", Matrix),
        ("dense", ctypes.c_void_p),
        ("out", ctypes.c_void_p),
        ("path", ctypes.c_char_p),
    ]


def describe(matrix: Any) -> Matrix:
    rows, columns = (matrix.row, matrix.col) if matrix.format == "coo" else (matrix.indptr, matrix.indices)
    assert rows.dtype == columns.dtype == np.int32
    return Matrix(matrix.nnz, rows.ctypes.data, columns.ctypes.data, matrix.data.ctypes.data)


class Native:
    def __init__(self, name: str, problem: Problem, operation: str, operands: tuple, threads: int) -> None:
        self.library = ctypes.CDLL(str(problem.folder / "contenders.so"))
        self.library.time_run.restype = ctypes.c_double
        native = NativeProblem(OPERATIONS.index(operation), threads, problem.size, 1, path=bytes(problem.path))
        for field, operand in zip("ab", operands):
            if scipy.sparse.issparse(operand):
                setattr(native, field, describe(operand))
            else:
                native.dense, native.dense_columns = operand.ctypes.data, operand.shape[1]
        self.out = np.full((problem.size, native.dense_columns), 0.0)
        native.out = self.out.ctypes.data
        self.arguments = ctypes.byref(ctypes.c_char.in_dll(self.library, name)), ctypes.byref(native)
        self.library.prepare_contender(*self.arguments)

    def time_run(self) -> float:
        return self.library.time_run(*self.arguments)

    def row_sums(self) -> Array:
        self.library.report_result(*self.arguments)
        return sum_rows(self.out, len(self.out))
