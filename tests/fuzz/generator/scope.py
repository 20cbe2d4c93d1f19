"""What the generator knows at a point of a kernel: its dice, its parameters, and the names in scope."""

from __future__ import annotations

import random
from dataclasses import dataclass, field, replace
from math import prod
from typing import Callable, Mapping, TypeVar

from .kernel import DOUBLE, FLOAT, INT32, MAX_BUFFERS, MAX_SCALARS, SIGNED, UINT8, UNSIGNED, Buffer, Scalar, Type
from .tree import Node, integer

Item = TypeVar("Item")

TYPES = [FLOAT] * 6 + [DOUBLE, DOUBLE, INT32, UINT8] + SIGNED + UNSIGNED
LETTERS = {
    "EXTENT": "n", "OFFSET": "s", "STRIDE": "p", "MODULUS": "w", "FLAG": "f", "EDGE": "e", "FAR": "far", "BOUND": "b",
    "DATA": "x", "INDICES": "idx", "FLAGS": "on", "BOUNDS": "ends",
}  # fmt: skip


class TooLarge(Exception):
    """The kernel needs more parameters than the harness has room for."""


class Builder(random.Random):
    """The state of one kernel while it is generated."""

    def start(self) -> None:
        self.main_type = self.choice(TYPES)
        self.index_type = self.pick({"int": 10, "tl_index": 10, "unsigned": 1, "size_t": 1})
        self.is_exact = self.chance(0.45)  # It may fold floats in any order, so it keeps them whole.
        self.allows_dependence = self.chance(0.25)
        self.has_dependence = False
        self.wildness = self.choice([0.1, 0.3, 0.3, 0.6])  # How often an index is other than the plain lane.
        self.field_share = self.choice([0] * 8 + [0.5, 1])
        self.restrict_share = self.choice([0] * 8 + [0.5, 1])
        self.buffers: list[Buffer] = []
        self.scalars: list[Scalar] = []
        self.being_written: list[Buffer] = []  # By the current nest.
        self.names = 0

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def pick(self, weights: Mapping[Item, float]) -> Item:
        return self.choices(list(weights), list(weights.values()))[0]

    def one_of(self, *options: tuple[float, Callable[[], Item]]) -> Item:
        """Calls one option, chosen by its weight."""
        return self.choices([option for _, option in options], [weight for weight, _ in options])[0]()

    def name(self, letter: str) -> str:
        self.names += 1
        return f"{letter}{self.names}"

    def any_type(self) -> Type:
        return self.main_type if self.chance(0.8) else self.choice(TYPES)

    def scalar(self, role: str, limit: int = 0) -> Node:
        known = [scalar for scalar in self.scalars if (scalar.role, scalar.limit) == (role, limit)]
        if known and self.chance(0.4 * len(known)):
            return integer(self.choice(known).use)
        if len(self.scalars) == MAX_SCALARS:
            raise TooLarge
        usual = self.index_type if self.chance(0.9) else "int"
        bound_type = self.pick({"int64_t": 4, "int": 2, "uint16_t": 2, "unsigned": 1, "size_t": 1})
        type_name = {"EDGE": "unsigned", "FAR": "tl_index", "BOUND": bound_type}.get(role, usual)
        is_field = self.chance(self.field_share)
        self.scalars.append(Scalar(self.name(LETTERS[role]), is_field, type_name, role, limit))
        return integer(self.scalars[-1].use)

    def new_buffer(self, letter: str, element: Type, content: str = "DATA") -> Buffer:
        if len(self.buffers) == MAX_BUFFERS:
            raise TooLarge
        is_field = self.chance(self.field_share)
        self.buffers.append(Buffer(self.name(letter), is_field, element, content, self.chance(self.restrict_share)))
        return self.buffers[-1]

    def source(self, element: Type, content: str = "DATA") -> Buffer:
        """A buffer to read. It is one that the nest writes only in a kernel that allows dependences."""
        known = [buffer for buffer in self.buffers if (buffer.type, buffer.content) == (element, content)]
        known = [buffer for buffer in known if self.allows_dependence or buffer not in self.being_written]
        if not known or not self.chance(0.4 * len(known)):
            return self.new_buffer(LETTERS[content], element, content)
        buffer = self.choice(known)
        self.has_dependence |= buffer in self.being_written
        return buffer

    def target(self, element: Type) -> Buffer:
        known = [buffer for buffer in self.buffers if buffer.type == element]
        reuses = self.allows_dependence and bool(known) and self.chance(0.6)
        self.has_dependence |= reuses
        self.being_written.append(self.choice(known) if reuses else self.new_buffer("y", element))
        return self.being_written[-1]


@dataclass(frozen=True, eq=False)
class Axis:
    extent: Node
    capacity: int  # No extent is larger.
    origin: Node | None = None  # Where lane 0 is, in a tile of a grid.
    bound: Node | None = None  # Where the grid's data ends.


@dataclass(frozen=True)
class Lane:
    name: str
    axis: Axis
    position: Node  # The lane plus its axis's origin, in the kernel's index type.


@dataclass(frozen=True)
class Tile:
    name: str
    kind: str  # value, index, mask or pointer
    type: Type  # Of the values, or of what the pointers point to.
    axes: tuple[Axis, ...]
    is_flat: bool = False  # It is declared with one dimension, and indexed in row-major order.


@dataclass
class Frame:
    """The place around a loop, for statements that its body needs before and after it."""

    outside: Scope
    before: list[Node] = field(default_factory=list)
    after: list[Node] = field(default_factory=list)
    results: list[tuple[Type, str]] = field(default_factory=list)
    tiles: list[Tile] = field(default_factory=list)


@dataclass
class Scope:
    builder: Builder
    lanes: tuple[Lane, ...] = ()
    counters: tuple[str, ...] = ()  # Of plain loops.
    programs: tuple[str, ...] = ()  # The indices of the grid.
    frames: tuple[Frame, ...] = ()
    coordinates: tuple[str, ...] = ()
    masks: tuple[str, ...] = ()
    values: tuple[tuple[Type, str], ...] = ()
    tiles: tuple[Tile, ...] = ()

    def inner(self) -> Scope:
        return replace(self)

    def lane_on(self, axis: Axis) -> Lane | None:
        return next((lane for lane in reversed(self.lanes) if lane.axis is axis), None)

    def tiles_of(self, kind: str) -> list[Tile]:
        """The tiles that the lanes in scope can index."""
        return [tile for tile in self.tiles if tile.kind == kind and all(map(self.lane_on, tile.axes))]

    def element(self, tile: Tile, last: str = "{}") -> str:
        """The lanes' own element, or the one that `last` makes of the last lane."""
        *names, name = [lane.name for lane in map(self.lane_on, tile.axes) if lane]
        names.append(last.format(name))
        if not tile.is_flat:
            return tile.name + "".join(f"[{name}]" for name in names)
        pitches = [prod(axis.capacity for axis in tile.axes[at + 1 :]) for at in range(len(names))]
        return f"{tile.name}[{' + '.join(f'({name}) * {pitch}' for name, pitch in zip(names, pitches))}]"
