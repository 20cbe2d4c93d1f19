"""Whole kernels: single nests, chains of nests through tiles, loops that advance tiles, and dots."""

from __future__ import annotations

from itertools import count
from typing import Sequence

from .indices import address, bound, condition, index, modulus, shifted, uniform
from .kernel import DOUBLE, FLOAT, INT8, INT32, INT64, Kernel, Type
from .scope import Axis, Builder, Scope, Tile, TooLarge
from .statements import declare_tile, effect, lane_body, nest, plain_loop, store, store_tile, store_value
from .tree import Node, block, compound, integer, statement
from .values import typed, value

SHAPES: dict[tuple[int, ...], float] = {
    (300,): 4, (128,): 3, (64,): 4, (32,): 2, (17,): 1, (8,): 0.7, (3,): 0.3, (1100,): 0.5,
    (8, 100): 2, (4, 64): 2, (16, 16): 1.5, (36, 36): 2, (70, 3): 0.7, (40, 4): 0.7, (50, 2): 0.4, (1, 48): 0.4,
    (3, 5, 40): 1, (2, 2, 3, 20): 0.3,
}  # fmt: skip
MAX_CHARACTERS = 2400


def choose_axis(scope: Scope, capacity: int) -> Axis:
    dice = scope.builder
    return Axis(dice.scalar("EXTENT", capacity) if dice.chance(0.6) else integer(str(capacity)), capacity)


def some_axes(scope: Scope, axes: Sequence[Axis]) -> list[Axis]:
    """Mostly all of them in order; else transposed, or only one."""
    dice = scope.builder
    return dice.one_of((7, lambda: list(axes)), (1.5, lambda: list(axes[::-1])), (1.5, lambda: [dice.choice(axes)]))


def tile_element(scope: Scope, tile: Tile) -> Node:
    if tile.kind == "pointer":
        return address(scope, scope.builder.source(tile.type))
    if tile.kind == "value":
        return value(scope, tile.type, scope.builder.choice([0, 0, 1, 2]))
    return index(scope) if tile.kind == "index" else condition(scope)


def new_tile(scope: Scope, axes: Sequence[Axis], kind: str) -> Node:
    """Declares a tile and writes it. One that starts as zeros may be written only in part."""
    dice = scope.builder
    element = dice.choice([INT32, INT64]) if kind == "index" else dice.any_type()
    tile = Tile(dice.name("t"), kind, element, tuple(some_axes(scope, axes)))
    is_zeroed = kind != "pointer" and dice.chance(0.3)

    def write(inner: Scope) -> list[Node]:
        assignment = statement("{} = {};", inner.element(tile), tile_element(inner, tile))
        if is_zeroed and dice.chance(0.6):
            return [compound("if ({})", condition(inner), body=[assignment])]
        return [assignment] + ([effect(inner, 1)] if dice.chance(0.1) else [])

    order = tile.axes[::-1] if dice.chance(0.15) else tile.axes
    node = block([declare_tile(tile, is_zeroed), nest(scope, order, write)])
    scope.tiles += (tile,)
    return node


def update_tile(scope: Scope, tile: Tile) -> Node:
    dice = scope.builder

    def update(inner: Scope) -> list[Node]:
        element = inner.element(tile)
        if tile.kind == "value":
            node = statement("{} {}= {};", element, dice.choice(["+", "+", "*", ""]), value(inner, tile.type, 1))
        elif tile.kind == "mask":
            node = statement("{} = {} && {};", element, element, condition(inner))
        else:
            operator = "*" if tile.kind == "index" and dice.chance(0.1) else dice.choice("+++-")
            step = inner.lanes[-1].position if dice.chance(0.1) else uniform(inner)
            node = statement("{} {}= {};", element, operator, step)
        return [compound("if ({})", condition(inner), body=[node]) if dice.chance(0.1) else node]

    return nest(scope, tile.axes, update)


def scalar_access(scope: Scope) -> Node:
    """Between lane loops: a store to memory, or to the first element of a tile."""
    tiles = [tile for tile in scope.tiles if tile.kind in ("value", "index")]
    if not tiles or scope.builder.chance(0.6):
        return store(scope)
    tile = scope.builder.choice(tiles)
    return statement("{}{} = {};", tile.name, "[0]" * len(tile.axes), uniform(scope))


def steps(scope: Scope, axes: Sequence[Axis], depth: int) -> list[Node]:
    """Statements that use the tiles in scope, change them, and make more."""
    dice = scope.builder
    return [
        dice.one_of(
            (5, lambda: nest(scope, axes if dice.chance(0.85) else axes[::-1], lane_body)),
            (5 * bool(scope.tiles), lambda: update_tile(scope, dice.choice(scope.tiles))),
            (1.5, lambda: new_tile(scope, axes, "value")),
            (0.7, lambda: scalar_access(scope)),
            (3 * (depth == 0) + (depth == 1), lambda: plain_loop(scope, lambda inner: steps(inner, axes, depth + 1))),
            (0.5 * (depth < 2), lambda: compound("if ({})", condition(scope), body=steps(scope.inner(), axes, 2))),
        )
        for _ in range(dice.choice([1, 2, 2]))
    ]


def tile_program(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    dice = scope.builder
    kinds = [dice.pick({"value": 6, "index": 2, "pointer": 2, "mask": 1.5}) for _ in range(dice.choice([1, 1, 2, 3]))]
    statements = [new_tile(scope, axes, kind) for kind in kinds]
    statements += steps(scope, axes, 0) if dice.chance(0.75) else []
    return statements + [nest(scope, axes, lambda inner: [store(inner)] if dice.chance(0.6) else lane_body(inner))]


def accumulator_program(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """A tile that gathers a value over the trips of an enclosing loop, while another tile may advance."""
    dice, element = scope.builder, scope.builder.any_type()
    tile = Tile(dice.name("t"), "value", element, tuple(axes))
    statements = [new_tile(scope, axes, dice.choice(["pointer", "index"]))] if dice.chance(0.5) else []

    def trip(inner: Scope) -> list[Node]:
        add = nest(inner, axes, lambda at: [statement("{} += {};", at.element(tile), value(at, element, 1))])
        parts = [add] + [update_tile(inner, advanced) for advanced in inner.tiles]
        return parts[::-1] if dice.chance(0.3) else parts

    return statements + [declare_tile(tile, True), plain_loop(scope, trip), store_tile(scope, tile)]


def dot_operand(scope: Scope, tile: Tile, depth_axis: Axis, depth_start: str, depth_end: Node) -> Node:
    """Copies a tile from memory, padded along the depth and padded, wrapped or whole along the other axis."""
    dice = scope.builder

    def copy(inner: Scope) -> list[Node]:
        along, across = sorted(inner.lanes[-2:], key=lambda lane: lane.axis is not depth_axis)
        depth, side = integer("({} + {})", depth_start, along.name), shifted(inner, across.position)
        live, edge = integer("({} < {})", depth, depth_end), dice.choice(["padded", "padded", "wrapped", "whole"])
        if edge == "padded":
            live = integer("({} && {} < {})", live, across.position, bound(inner, across))
        side = integer("({} % {})", side, modulus(inner)) if edge == "wrapped" else side
        major, minor = (depth, side) if (tile.axes[0] is depth_axis) == dice.chance(0.75) else (side, depth)
        source, other = dice.source(tile.type).use, dice.choice([0] * 9 + [1])
        template = "{} = tl_load({} + {} * {} + {}, {}, {});"
        return [statement(template, inner.element(tile), source, major, dice.scalar("STRIDE"), minor, live, other)]

    def compute(inner: Scope) -> list[Node]:
        return [statement("{} = {};", inner.element(tile), value(inner, tile.type, 1))]

    return block([declare_tile(tile, False), nest(scope, tile.axes, copy if dice.chance(0.85) else compute)])


def dot_program(scope: Scope) -> list[Node]:
    dice = scope.builder
    types: list[tuple[Type, Type]] = [(FLOAT, FLOAT)] * 3 + [(DOUBLE, DOUBLE), (INT8, INT32)]
    (operand, total), dice.is_exact = dice.choice(types), True
    sizes = dice.choice([1, 3, 6, 8, 13]), dice.choice([1, 4, 7, 8]), dice.choice([1, 5, 16, 24, 33])
    rows, depth, columns = (Axis(integer(str(size)), size) for size in sizes)
    acc = Tile(dice.name("t"), "value", total, (rows, columns))
    left, right = (Tile(dice.name("t"), "value", operand, axes) for axes in ((rows, depth), (depth, columns)))
    start, end = dice.name("k"), dice.scalar("EXTENT", 2 * depth.capacity + 1)
    trip = [dot_operand(scope, tile, depth, start, end) for tile in (left, right)]
    trip += [scalar_access(scope)] if dice.chance(0.15) else []
    trip += [statement("tl_dot({}, {}, {});", acc.name, left.name, right.name)]
    loop = compound(f"for (tl_index ${start} = 0; {start} < (int){{}}; {start} += {depth.capacity})", end, body=trip)

    def finish(inner: Scope) -> list[Node]:  # Adding zero hides the sign of a zero: see harness/reference.h.
        return [store_value(inner, total, typed(total, f"({inner.element(acc)} + 0)"))]

    return [declare_tile(acc, True), loop, nest(scope, acc.axes, finish)]


def program(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    return scope.builder.one_of(
        (9, lambda: [nest(scope, axes, lane_body)]),
        (1.5, lambda: [plain_loop(scope, lambda inner: [nest(inner, axes, lane_body)])]),
        (2, lambda: [nest(scope, axes, lambda inner: [effect(inner, 1)]) for _ in range(scope.builder.randint(2, 3))]),
        (6, lambda: tile_program(scope, axes)),
        (2, lambda: accumulator_program(scope, axes)),
    )


def grid_program(scope: Scope, shape: Sequence[int]) -> list[Node]:
    dice = scope.builder
    names = [dice.name("g") for _ in shape]
    bounds = [dice.scalar("EXTENT", 2 * size + 3) for size in shape]
    axes = [
        Axis(integer(str(size)), size, integer(f"{name} * {size}"), end)
        for size, name, end in zip(shape, names, bounds)
    ]
    extents = ", ".join(f"${name}, tl_cdiv((int){end}, {size})" for size, name, end in zip(shape, names, bounds))
    return [compound(f"tl_grid({extents})", body=program(scope, axes))]


def kernel_body(scope: Scope) -> list[Node]:
    dice = scope.builder
    shape = dice.pick(SHAPES)
    if dice.chance(0.04):
        return dot_program(scope)
    if len(shape) <= 2 and max(shape) <= 128 and dice.chance(0.25):
        return grid_program(scope, shape)
    return program(scope, [choose_axis(scope, capacity) for capacity in shape])


def generate(seed: int) -> Kernel:
    for attempt in count():
        dice = Builder(f"{seed}.{attempt}")
        dice.start()
        try:
            body = block(kernel_body(Scope(dice)))
        except TooLarge:
            continue
        if len(str(body)) <= MAX_CHARACTERS:
            break
    return Kernel(seed, tuple(dice.buffers), tuple(dice.scalars), body, dice.has_dependence)
