"""Chains of nests through tiles, and loops that advance tiles or accumulate in them."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from typing import Sequence

from .indices import address, condition, index, uniform
from .kernel import INT32, INT64
from .scope import Axis, Scope, Tile
from .statements import declare_tile, effect, lane_body, nest, plain_loop, store, store_tile
from .tree import Node, block, compound, fixed, statement
from .values import constant, value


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
    tile = Tile(dice.name("t"), kind, element, tuple(some_axes(scope, axes)), is_flat=dice.chance(0.15))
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
    return statement("{}{} = {};", tile.name, "[0]" * (1 if tile.is_flat else len(tile.axes)), uniform(scope))


def steps(scope: Scope, axes: Sequence[Axis], depth: int) -> list[Node]:
    """Statements that use the tiles in scope, change them, and make more."""
    dice = scope.builder
    return [
        dice.one_of(
            (5, lambda: nest(scope, axes if dice.chance(0.85) else axes[::-1], lane_body)),
            (5 * bool(scope.tiles), lambda: update_tile(scope, dice.choice(scope.tiles))),
            (1.5, lambda: new_tile(scope, axes, "value")),
            (0.7, lambda: scalar_access(scope)),
            (0.4, lambda: statement("hidden(0);")),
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


def filled_tile(scope: Scope, tile: Tile) -> Node:
    """Declares a tile with every element set. A flat one may be filled as if it had another shape."""
    dice = scope.builder
    if dice.chance(0.2 if tile.is_flat else 0.7):
        return declare_tile(tile, True)
    sizes = [axis.capacity for axis in tile.axes]
    if tile.is_flat:
        columns = dice.choice([size for size in range(1, prod(sizes) + 1) if prod(sizes) % size == 0])
        sizes = [prod(sizes) // columns, columns]
    view = replace(tile, axes=tuple(Axis(fixed(str(size)), size) for size in sizes))
    first = constant(scope, tile.type)
    fill = nest(scope, view.axes, lambda inner: [statement("{} = {};", inner.element(view), first)])
    return block([declare_tile(tile, False), fill])


def accumulator_program(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """A tile that gathers a value over the trips of an enclosing loop, while another tile may advance."""
    dice, element = scope.builder, scope.builder.any_type()
    tile = Tile(dice.name("t"), "value", element, tuple(axes), is_flat=dice.chance(0.3))
    statements = [new_tile(scope, axes, dice.choice(["pointer", "index"]))] if dice.chance(0.5) else []

    def trip(inner: Scope) -> list[Node]:
        add = nest(inner, axes, lambda at: [statement("{} += {};", at.element(tile), value(at, element, 1))])
        parts = [add] + [update_tile(inner, advanced) for advanced in inner.tiles]
        return parts[::-1] if dice.chance(0.3) else parts

    return statements + [filled_tile(scope, tile), plain_loop(scope, trip), store_tile(scope, tile)]
