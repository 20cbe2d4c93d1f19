"""Matrix products whose operands are padded, wrapped or computed."""

from __future__ import annotations

from .indices import bound, modulus, shifted
from .kernel import DOUBLE, FLOAT, INT8, INT32, Type
from .scope import Axis, Scope, Tile
from .statements import declare_tile, nest, store_tile
from .tiles import scalar_access
from .tree import Node, block, compound, integer, statement
from .values import value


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
    first = dice.choice(["0", "-0.0", "-0.0", "1"])
    fill = nest(scope, acc.axes, lambda inner: [statement("{} = {};", inner.element(acc), first)])
    start_of_sums = [declare_tile(acc, True)] if dice.chance(0.5) else [declare_tile(acc, False), fill]
    products = [loop] if dice.chance(0.75) else [statement("tl_index ${} = 0;", start), *trip]
    return start_of_sums + products + [store_tile(scope, acc)]
