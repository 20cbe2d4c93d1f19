"""The benchmark's seeded matrices. Each part of a problem is made when an operation first needs it."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import scipy.io
import scipy.sparse

OPERATIONS = ["read", "write", "assemble", "transpose", "spmv", "spmm", "product"]  # As in contender.h.
SHAPES = ["random", "banded", "power-law"]
PER_ROW = 10
SPMM_COLUMNS = 32
MOST_MULTIPLICATIONS = 10**8  # A product's right factor is thinned to stay within this.

Array = np.ndarray


def power_law(generator: np.random.Generator, size: int, count: int) -> Array:
    """Coordinates whose frequencies follow a power law of exponent 2.5, with the hubs scattered."""
    return generator.permutation(size)[(size * generator.random(count) ** 3).astype(np.int64)]


def make_coordinates(generator: np.random.Generator, shape: str, size: int, per_row: int) -> tuple[Array, Array]:
    count = size * per_row
    if shape == "random":
        return generator.integers(size, size=count), generator.integers(size, size=count)
    if shape == "power-law":
        return power_law(generator, size, count), power_law(generator, size, count)
    rows, offsets = np.divmod(generator.permutation(count), per_row)
    return rows, (rows + offsets - per_row // 2) % size


def make_shuffled(shape: str, size: int, per_row: int, seed: int) -> scipy.sparse.coo_array:
    generator = np.random.default_rng(seed)
    rows, columns = (array.astype(np.int32) for array in make_coordinates(generator, shape, size, per_row))
    return scipy.sparse.coo_array((generator.standard_normal(len(rows)), (rows, columns)), (size, size))


@dataclass
class Problem:
    folder: Path
    shape: str
    entries: int

    @property
    def size(self) -> int:
        return self.entries // PER_ROW

    @property
    def path(self) -> Path:
        return self.folder / "matrix.mtx"

    @cached_property
    def shuffled(self) -> scipy.sparse.coo_array:
        return make_shuffled(self.shape, self.size, PER_ROW, 1)

    @cached_property
    def matrix(self) -> scipy.sparse.csr_array:
        return self.shuffled.tocsr()

    def operands(self, operation: str) -> tuple:
        """What the operation works on. A file is written by SciPy, by columns as the SuiteSparse collection's are."""
        if operation == "read":
            scipy.io.mmwrite(self.path, self.matrix.tocsc(), symmetry="general")
            return ()
        if operation == "assemble":
            return (self.shuffled,)
        if operation == "product":
            per_row = max(1, min(PER_ROW, MOST_MULTIPLICATIONS // self.entries))
            return self.matrix, make_shuffled(self.shape, self.size, per_row, 2).tocsr()
        if operation in ("spmv", "spmm"):
            return self.matrix, np.random.default_rng(3).random((self.size, SPMM_COLUMNS if operation == "spmm" else 1))
        return (self.matrix,)
