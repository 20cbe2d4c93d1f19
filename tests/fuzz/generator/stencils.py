"""Stencils on an image, with each kind of border on each axis."""

from __future__ import annotations

from dataclasses import dataclass
from functools import reduce
from itertools import product

from .kernel import INT32, Type
from .scope import Scope
from .tree import Node, compound, fixed, integer, mask, statement
from .values import typed

# How a coordinate C is brought inside a side of length N. MASKED and UNBOUNDED leave it alone.
CLAMPS = ["tl_clamp(C, 0, N - 1)", "(C < 0 ? 0 : C >= N ? N - 1 : C)", "tl_minimum(tl_maximum(C, 0), N - 1)"]
WRAPS = ["tl_mod(C, N)", "((C + N) % N)", "(C < 0 ? C + N : C >= N ? C - N : C)"]
MIRROR, MASKED, UNBOUNDED = "(C < 0 ? -C : C >= N ? 2 * N - 2 - C : C)", "(C)", "C"
BORDERS = [*CLAMPS, *WRAPS, MIRROR, MASKED, MASKED, MASKED, UNBOUNDED]
WINDOW_TESTS = ["C >= 0 && C < N", "C >= 0 && C < N", "(size_t)C < (size_t)N", "!(C < 0 || C >= N)"]


@dataclass(frozen=True)
class Side:
    """One axis of the image."""

    lane: str
    length: str
    border: str
    test: str

    def _spell(self, template: str, offset: int | str) -> str:
        return template.replace("C", f"({self.lane} + {offset})").replace("N", self.length)

    def at(self, offset: int | str) -> Node:
        return integer(self._spell(self.border, offset))

    def has(self, offset: int | str) -> Node:
        return mask(self._spell(self.test, offset) if self.border == MASKED else "true")


@dataclass(frozen=True)
class Image:
    source: str
    element: Type
    rows: Side
    columns: Side
    pitch: str
    other: int  # What lies outside a masked border.

    def pixel(self, down: int | str, right: int | str) -> Node:
        address = (self.source, self.rows.at(down), self.pitch, self.columns.at(right))
        live = (self.rows.has(down), self.columns.has(right))
        return typed(self.element, "tl_load({} + {} * {} + {}, {} && {}, {})", *address, *live, self.other)


def written_out(scope: Scope, image: Image, total: str) -> list[Node]:
    """A cross, or a few taps of a window, each with a weight of its own."""
    dice, reach = scope.builder, scope.builder.choice([1, 1, 1, 2])
    window = list(product(range(-reach, reach + 1), repeat=2))
    taps = [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)] if dice.chance(0.4) else dice.sample(window, dice.randint(2, 9))
    terms = [typed(image.element, "{} * {}", image.pixel(*tap), weight + 1) for weight, tap in enumerate(taps)]
    weighted_sum = reduce(lambda left, right: typed(image.element, "{} + {}", left, right), terms)
    return [statement("{} = {};", total, weighted_sum)]


def looped(scope: Scope, image: Image, total: str) -> list[Node]:
    """Plain loops over the window, whose reach may be known only at run time."""
    dice, down, right = scope.builder, scope.builder.name("k"), scope.builder.name("k")
    reach = fixed("(int){}", dice.scalar("EXTENT", 2)) if dice.chance(0.25) else fixed(dice.choice("1112"))
    place = f"(({down} + 2) * 5 + {right} + 2)"
    weight = f"{dice.source(image.element).use}[{place}]" if dice.chance(0.5) else place
    fold = dice.pick({"{} += {} * " + weight + ";": 4, "tl_reduce_max({}, {});": 1})
    node = statement(fold, total, image.pixel(down, right))
    for counter in right, down:
        node = compound("for (int ${} = -{}; {} <= {}; {}++)", counter, reach, counter, reach, counter, body=[node])
    return [node]


def over_image(scope: Scope, image: Image, body: list[Node]) -> Node:
    """One nest, a grid of rows, or a grid of masked tiles."""
    dice, index_type = scope.builder, scope.builder.choice(["int", "tl_index"])
    (row, height), (column, width) = ((side.lane, side.length) for side in (image.rows, image.columns))
    i, j, down, right = (dice.name(letter) for letter in "iigg")
    head = dice.choice([f"tl_each(${i}, {height}, ${j}, {width})", f"tl_grid(${i}, {height}) tl_each(${j}, {width})"])
    if dice.chance(0.75):
        return compound(head, body=[statement(f"{index_type} ${row} = {i}, ${column} = {j};"), *body])
    rows, columns = dice.choice([1, 4, 8]), dice.choice([16, 32, 64])
    grid = f"tl_grid(${down}, tl_cdiv({height}, {rows}), ${right}, tl_cdiv({width}, {columns}))"
    place = statement(f"{index_type} ${row} = {down} * {rows} + {i}, ${column} = {right} * {columns} + {j};")
    inside = compound(f"if ({row} < {height} && {column} < {width})", body=body)
    return compound(f"{grid} tl_each(${i}, {rows}, ${j}, {columns})", body=[place, inside])


def stencil_program(scope: Scope) -> list[Node]:
    dice, element = scope.builder, scope.builder.any_type()
    usual, test = dice.choice(BORDERS), dice.choice(WINDOW_TESTS)
    lengths = [f"(int){dice.scalar('EXTENT', most)}" if dice.chance(0.85) else str(most) for most in (11, 150)]
    rows, columns = (
        Side(dice.name("at"), length, usual if dice.chance(0.75) else dice.choice(BORDERS), test) for length in lengths
    )
    pitch = columns.length if dice.chance(0.8) else f"(int){dice.scalar('STRIDE')}"
    target, total = dice.target(element).use, dice.name("v")
    image = Image(dice.source(element).use, element, rows, columns, pitch, dice.choice([0, 0, 0, 1]))
    body = [statement("{} ${} = 0;", (element if element.size >= 4 else INT32).name, total)]
    body += dice.choice([written_out, looped])(scope, image, total)
    body += [statement("{}[{} * {} + {}] = {};", target, rows.lane, pitch, columns.lane, total)]
    return [over_image(scope, image, body)]
