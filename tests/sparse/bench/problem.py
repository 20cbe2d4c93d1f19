"""The benchmark's matrices. They are seeded, and kept on disk because the large ones are slow to make."""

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


@dataclass
class Matrix:
    folder: Path
    shape: str
    size: int
    per_row: int
    seed: int

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.shape}-{self.size}-{self.per_row}-{self.seed}{suffix}"

    def load(self, name: str) -> scipy.sparse.coo_array:
        rows, columns, values = (np.load(self.path(f"-{name}-{part}.npy")) for part in range(3))
        return scipy.sparse.coo_array((values, (rows, columns)), shape=(self.size, self.size))

    def make(self) -> None:
        if self.path(".made").exists():
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        generator = np.random.default_rng(self.seed)
        rows, columns = make_coordinates(generator, self.shape, self.size, self.per_row)
        values = generator.standard_normal(len(rows))
        shuffled = scipy.sparse.coo_array((values, (rows, columns)), (self.size, self.size))
        for name, matrix in ("shuffled", shuffled), ("sorted", shuffled.tocsr().tocoo()):
            for part, array in enumerate([matrix.row.astype(np.int32), matrix.col.astype(np.int32), matrix.data]):
                np.save(self.path(f"-{name}-{part}.npy"), array)
        self.path(".made").touch()

    def file(self) -> Path:
        """A Matrix Market file, written by SciPy, column by column as the SuiteSparse collection's are."""
        if not self.path(".mtx").exists():
            scipy.io.mmwrite(self.path("-part.mtx"), self.load("sorted").tocsc().tocoo(), symmetry="general")
            self.path("-part.mtx").rename(self.path(".mtx"))
        with self.path(".mtx").open("rb") as file:  # So that the first reader too finds it in the page cache.
            while file.read(1 << 20):
                pass
        return self.path(".mtx")


class Problem:
    def __init__(self, folder: Path, operation: str, shape: str, entries: int) -> None:
        self.operation, self.shape, self.entries = operation, shape, entries
        self.size = entries // PER_ROW
        self.dense_columns = SPMM_COLUMNS if operation == "spmm" else 1
        self.left = Matrix(folder, shape, self.size, PER_ROW, 1)
        self.right = Matrix(folder, shape, self.size, max(1, min(PER_ROW, MOST_MULTIPLICATIONS // entries)), 2)
        self.left.make()
        if operation == "product":
            self.right.make()
        self.path = self.left.file() if operation == "read" else folder / "written.mtx"

    @cached_property
    def a(self) -> scipy.sparse.coo_array:
        return self.left.load("shuffled" if self.operation == "assemble" else "sorted")

    @cached_property
    def b(self) -> scipy.sparse.coo_array:
        return self.right.load("sorted") if self.operation == "product" else self.a

    @cached_property
    def dense(self) -> Array:
        return np.random.default_rng(3).random((self.size, self.dense_columns))
