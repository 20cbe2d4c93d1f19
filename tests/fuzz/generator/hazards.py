"""Programs at the edge of what the rewrites across loops may do: each is one step from a shape that they change."""

from __future__ import annotations

from typing import Sequence

from .indices import condition, far_bound, index, position, transformed
from .kernel import INT32, INT64, UINT32
from .scope import Axis, Scope, Tile
from .statements import choose_axis, declare_tile, effect, nest, plain_loop, store, store_tile, store_value
from .tree import Node, compound, fixed, integer, mask, statement
from .values import EARLIER_LANES, constant, load, typed, value


def row_statistics(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """A tile is set, then folded into along an axis, then read beside that axis again."""
    dice, element = scope.builder, scope.builder.any_type()
    axes = axes if len(axes) > 1 else [choose_axis(scope, 5), *axes]
    tile = Tile(dice.name("t"), "value", element, (dice.choice(axes),))
    operation = dice.choice(["add", "add", "max"]) if dice.is_exact or not element.is_real else "max"

    def fold(inner: Scope) -> list[Node]:
        return [statement("tl_reduce_{}({}, {});", operation, inner.element(tile), load(inner, element))]

    start = nest(scope, tile.axes, lambda inner: [statement("{} = {};", inner.element(tile), value(inner, element, 1))])
    statements = [declare_tile(tile, False), start, nest(scope, axes, fold)]
    scope.tiles += (tile,)
    return statements + [nest(scope, axes, lambda inner: [store(inner)])]


def watched_total(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """A sum goes on across the trips of a loop that looks at it, drops part of it or ends on it."""
    dice, element = scope.builder, scope.builder.choice([INT32, UINT32, INT64, scope.builder.main_type])
    total, partial, dice.is_exact = dice.name("r"), dice.name("r"), True

    def trip(inner: Scope) -> list[Node]:
        start = statement("{} ${} = {};", element.name, partial, total)
        fold = nest(inner, axes, lambda at: [statement("tl_reduce_add({}, {});", partial, load(at, element))])
        keep = statement("{} = {};", total, partial)
        ending = dice.one_of(
            (3, lambda: [compound("if ({})", condition(inner), body=[keep])]),
            (3, lambda: [keep, statement("if ({} > {}) break;@{}", total, dice.scalar("STRIDE"), inner.counters[-1])]),
            (1, lambda: [keep, store_value(inner, element, typed(element, dice.choice([total, partial])))]),
            (1, lambda: [statement("{} = {} {} 2;", total, partial, dice.choice("+-*"))]),
            (1, lambda: [compound("if ({} < {})", partial, dice.scalar("STRIDE"), body=[keep])]),
        )
        return [start, fold, *ending]

    start = statement("{} ${} = {};", element.name, total, constant(scope, element))
    return [start, plain_loop(scope, trip), store_value(scope, element, typed(element, total))]


def tile_of_the_last_trip(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """A trip reads more and more of what the one before left in a tile, across a call that ends the region."""
    dice, element = scope.builder, scope.builder.any_type()
    tile, trips, width = Tile(dice.name("t"), "value", element, tuple(axes)), dice.name("r"), dice.name("v")

    def read(inner: Scope) -> list[Node]:
        copy = store_value(inner, element, typed(element, inner.element(tile)))
        return [compound("if ({} < {})", dice.choice(inner.lanes).name, width, body=[copy])]

    def write(inner: Scope) -> list[Node]:
        return [statement("{} = {};", inner.element(tile), value(inner, element, 0))]

    def trip(inner: Scope) -> list[Node]:
        start = statement("int ${} = hidden({} * {}++);", width, dice.choice([1, 7, 20]), trips)
        return [start, nest(inner, axes, read), nest(inner, axes, write)]

    return [declare_tile(tile, False), statement("int ${} = 0;", trips), plain_loop(scope, trip)]


def tile_of_one_trip(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """Lanes accumulate across a loop, and pass values to each other through a tile that lives for one trip."""
    dice, element = scope.builder, scope.builder.any_type()
    tile, sums = (Tile(dice.name("t"), "value", element, tuple(axes)) for _ in range(2))
    other = dice.choice([*EARLIER_LANES, "{}"])
    dice.has_dependence |= other != "{}"

    def lane(inner: Scope) -> list[Node]:
        write = statement("{} = {};", inner.element(tile), load(inner, element))
        return [write, statement("{} += {};", inner.element(sums), inner.element(tile, other))]

    loop = plain_loop(scope, lambda inner: [declare_tile(tile, False), nest(inner, axes, lane)])
    return [declare_tile(sums, True), loop, store_tile(scope, sums)]


def ranges_by_trip(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """Each trip loads the bounds of the first axis, which may be empty in any way. The rest lies inside the test."""
    dice, low, high = scope.builder, scope.builder.name("v"), scope.builder.name("v")

    def periodic_copy(inner: Scope) -> Node:
        element, at = dice.any_type(), transformed(inner, position(inner), None)
        at = integer("{} {} {}", position(inner), dice.choice("/%"), dice.randint(2, 4)) if dice.chance(0.7) else at
        return store_value(inner, element, typed(element, "{}[{}]", dice.source(element).use, at))

    def lane(inner: Scope) -> list[Node]:
        at = inner.lanes[-1].position
        tests = [mask("{} >= {}", at, low), mask("{} < {}", at, high), mask("{} >= {} && {} < {}", at, low, at, high)]
        live = inner.inner()
        if len(axes) > 1:
            work = nest(live, axes[1:], lambda body: [effect(body, 2)])
        else:
            work = periodic_copy(live) if dice.chance(0.5) else effect(live, 1)
        return [compound("if ({})", dice.choice(tests), body=[work])]

    def trip(inner: Scope) -> list[Node]:
        bounds = [statement("int64_t ${} = {};", name, far_bound(inner)) for name in (low, high)]
        return bounds + [nest(inner, axes[:1], lane)]

    return [plain_loop(scope, trip)]


def division_in_few_lanes(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    """A uniform quotient that is undefined for some inputs, on which no lane may want it."""
    dice = scope.builder
    first, second = (integer("({}){}", dice.choice(["uint16_t", "int"]), dice.scalar("BOUND")) for _ in range(2))
    divisor = dice.choice(["(({} + 1) * ({} + 1))", "(({} + 1) * ({} + 1))", "({} | {})", "({} * {} + 1)"])
    quotient = integer("{} {} " + divisor, dice.choice([integer("7"), first]), dice.choice("/%"), first, second)

    def lane(inner: Scope) -> list[Node]:
        flags = dice.source(INT32, "FLAGS").use
        return [store_value(inner, INT32, integer("({}[{}] ? {} : 0)", flags, index(inner), quotient))]

    return [nest(scope, axes, lane)]


def small_object(scope: Scope) -> list[Node]:
    """Masked lanes reach an array that is shorter than a vector, between accesses that name it."""
    dice, element = scope.builder, scope.builder.any_type()
    array, alias, total, lane, size = *(dice.name(letter) for letter in "tqri"), dice.randint(2, 5)
    live = fixed("{} < (int){}", lane, str(dice.scalar("EXTENT", size)))
    storing = statement("tl_store({} + {}, {} + 7, {});", alias, lane, lane, live)
    loading = statement("tl_reduce_add({}, tl_load({} + {}, {}));", total, alias, lane, live)
    return [
        statement("{}{} ${}[{}];", dice.choice(["", "static "]), element.name, array, size),
        statement("{} *${} = hidden_pointer({}), ${} = 0;", element.name, alias, array, total),
        statement("__builtin_memset({}, 0, sizeof {});", alias, array),
        statement("{}[1] = 5;", array),
        compound("tl_each(${}, {})", lane, dice.choice([8, 16, 32, 64]), body=[dice.choice([storing, loading])]),
        statement("{} += {}[1];\n{}[1] = 0;", total, array, array),
        store_value(scope, element, typed(element, total)),
    ]


def hazard_program(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    return scope.builder.one_of(
        (2, lambda: row_statistics(scope, axes)),
        (3, lambda: watched_total(scope, axes)),
        (1, lambda: tile_of_the_last_trip(scope, axes)),
        (1, lambda: tile_of_one_trip(scope, axes)),
        (3, lambda: ranges_by_trip(scope, axes)),
        (1, lambda: division_in_few_lanes(scope, axes)),
        (1, lambda: small_object(scope)),
    )
