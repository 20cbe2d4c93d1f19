"""Loads, and arithmetic on what they give."""

from __future__ import annotations

from .indices import COMPARISONS, address, bound, condition, coordinate, index, position, uniform
from .kernel import BOOL, FLOAT, Type
from .scope import Builder, Scope, Tile
from .tree import Node, fill, pointer

MATHS = "exp exp2 expm1 log log2 log1p sin cos tanh erf sigmoid sqrt rsqrt floor ceil round rint trunc abs".split()
EARLIER_LANES = ["0", "{} / 2", "{0} > 0 ? {0} - 1 : 0"]
LIBM = ["sqrt", "fabs", "floor", "ceil", "rint", "trunc", "exp", "sin", "log", "round"]
EXTREMES = ["minimum", "maximum", "minimum_nan", "maximum_nan"]
BINARY_LIBM = ["pow", "copysign", "fmod"]


def typed(element: Type, template: str, *holes: Node | str | int) -> Node:
    return fill(element.node_kind, template, *holes)


def constant(scope: Scope, element: Type) -> Node:
    dice = scope.builder
    if not element.is_real:
        return typed(element, "({})", dice.choice([0, 1, 2, 3, 7, 100, 128, 255, -1, -3]))
    numbers = ["0.0", "1.0", "2.0", "-3.0"] + ([] if dice.is_exact else ["0.1", "-0.0", "1e10", "0.5"])
    return typed(element, "({}{})", dice.choice(numbers), "f" if element == FLOAT else "")


def pointer_to_read(scope: Scope, element: Type) -> Node:
    dice = scope.builder
    tiles = [tile for tile in scope.tiles_of("pointer") if tile.type == element]
    if tiles and dice.chance(0.8):
        return pointer(scope.element(dice.choice(tiles)))
    if dice.chance(0.03):
        bases = dice.source(element).use, dice.source(element).use
        return pointer("({} ? {} : {}) + {}", condition(scope), *bases, index(scope))
    return address(scope, dice.source(element))


def load(scope: Scope, element: Type) -> Node:
    dice, at = scope.builder, pointer_to_read(scope, element)
    return dice.one_of(
        (4, lambda: typed(element, "tl_load({})", at)),
        (2, lambda: typed(element, "(*({}))", at)),
        (4, lambda: typed(element, "tl_load({}, {})", at, condition(scope))),
        (2, lambda: typed(element, "tl_load({}, {}, {})", at, condition(scope), constant(scope, element))),
        (0.7, lambda: typed(element, "tl_load({}, {}, {})", at, condition(scope), leaf(scope, element))),
        (1, lambda: typed(element, "({} ? *({}) : 0)", condition(scope), at)),
    )


def interleaved_load(scope: Scope, element: Type) -> Node:
    dice = scope.builder
    buffer, at, stride = dice.source(element).use, index(scope), dice.choice([2, 3, 4])
    first, *others = dice.sample(range(stride), dice.randint(2, stride))
    total = typed(element, "tl_load({} + {} * {} + {})", buffer, stride, at, first)
    for member in others:
        total = typed(element, "({} * 2 + tl_load({} + {} * {} + {}))", total, buffer, stride, at, member)
    return total


def helper_call(scope: Scope, element: Type) -> Node:
    dice, lane = scope.builder, scope.lanes[-1] if scope.lanes else None
    helper = f"{dice.choice(['padded', 'padded', 'smoothed'])}_{element.name}"
    return typed(
        element, "{}({}, {}, {})", helper, dice.source(element).use, coordinate(scope, lane), bound(scope, lane)
    )


def tile_read(scope: Scope, tile: Tile) -> Node:
    """Mostly the lane's own element; a neighbour's must stop fusion and forwarding."""
    dice, extent = scope.builder, tile.axes[-1].extent
    others = [f"{extent} - 1 - {{}}", f"({{}} + 1) % {extent}", *EARLIER_LANES]
    return typed(tile.type, scope.element(tile, "{}" if dice.chance(0.85) else dice.choice(others)))


def convert(dice: Builder, node: Node, source: Type, target: Type) -> Node:
    if source == target:
        return node
    if not target.is_real and dice.chance(0.2):
        return typed(target, "tl_saturate({}, {})", target.name, node)
    if source.is_real and not target.is_real:
        return typed(target, "({})tl_clamp({}, {}, 120)", target.name, node, -120 if target.kind == "SIGNED" else 0)
    return typed(target, "({}){}", target.name, node)


def leaf(scope: Scope, element: Type) -> Node:
    dice, tiles = scope.builder, scope.tiles_of("value")

    def from_variable() -> Node:
        source, name = dice.choice(scope.values[-3:])
        return convert(dice, typed(source, name), source, element)

    def from_tile() -> Node:
        tile = dice.choice(tiles[-3:])
        return convert(dice, tile_read(scope, tile), tile.type, element)

    def from_other_type() -> Node:
        source = dice.any_type()
        return convert(dice, load(scope, source), source, element)

    def from_booleans() -> Node:
        return typed(element, "({}){}[{}]", element.name, dice.source(BOOL, "FLAGS").use, index(scope))

    return dice.one_of(
        (6, lambda: load(scope, element)),
        (0.3, from_booleans),
        (4, from_other_type),
        (8 * bool(scope.values), from_variable),
        (20 * bool(tiles), from_tile),
        (1, lambda: constant(scope, element)),
        (1, lambda: typed(element, "({}){}", element.name, position(scope))),
        (1, lambda: typed(element, "({}){}", element.name, uniform(scope))),
        (0.7, lambda: interleaved_load(scope, element)),
        (0.7, lambda: helper_call(scope, element)),
    )


def real_operation(scope: Scope, element: Type, left: Node, right: Node) -> Node:
    dice, suffix = scope.builder, "f" if element == FLOAT else ""
    inexact = not dice.is_exact
    return dice.one_of(
        (8, lambda: typed(element, "({} {} {})", left, dice.choice("+-*"), right)),
        (1, lambda: typed(element, "(-{} + fabs{}({}))", left, suffix, right)),
        (1.5 * inexact, lambda: typed(element, "({} / {})", left, right)),
        (0.7 * inexact, lambda: typed(element, "{}{}({})", dice.choice(LIBM), suffix, left)),
        (1.5 * inexact, lambda: typed(element, "tl_{}(({}){})", dice.choice(MATHS), element.name, left)),
        (0.3 * inexact, lambda: typed(element, "{}{}({}, {})", dice.choice(BINARY_LIBM), suffix, left, right)),
        (0.2 * inexact, lambda: typed(element, "tl_pow(({}){}, ({}){})", element.name, left, element.name, right)),
        (0.3, lambda: typed(element, "tl_fma(({}){}, {}, {})", element.name, left, right, constant(scope, element))),
    )


def integer_operation(scope: Scope, element: Type, left: Node, right: Node) -> Node:
    """Narrow operands are promoted, so averages and saturation need their ranges."""
    dice, bits = scope.builder, 8 * min(element.size, 2)
    low, high = (0, 2**bits - 1) if element.kind == "UNSIGNED" else (-(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    return dice.one_of(
        (8, lambda: typed(element, "({} {} {})", left, dice.choice("++--**&|^"), right)),
        (1, lambda: typed(element, "({} >> {})", left, dice.randrange(8 * element.size))),
        (0.5, lambda: typed(element, "((unsigned){} {} ({} & 7))", left, dice.choice(["<<", ">>"]), right)),
        (1, lambda: typed(element, "({} {} {})", left, dice.choice("/%"), dice.choice([2, 3, 8, 10, 255, -4]))),
        (0.5, lambda: typed(element, "({} ? {} {} {} : 0)", right, left, dice.choice("/%"), right)),
        (0.5, lambda: typed(element, "({} {} {})", left, dice.choice("/%"), dice.scalar("OFFSET"))),
        (1, lambda: typed(element, "(({} + {} + {}) >> 1)", left, right, dice.randrange(2))),
        (1, lambda: typed(element, "(({} * {} + 128) >> {})", left, right, dice.choice([7, 8, 15, 16]))),
        (1.5, lambda: typed(element, "tl_clamp({} {} {}, {}, {})", left, dice.choice("+-"), right, low, high)),
        (0.7, lambda: typed(element, "({} > {} ? {} - {} : {} - {})", left, right, left, right, right, left)),
        (1, lambda: typed(element, "tl_saturate({}, {} {} {})", element.name, left, dice.choice("+-*"), right)),
        (0.4, lambda: typed(element, "tl_mulhi(({}){}, ({}){})", element.name, left, element.name, right)),
        (0.7, lambda: typed(element, "({}({}){})", dice.choice("~-!"), element.name, left)),
    )


def value(scope: Scope, element: Type, depth: int = 2) -> Node:
    dice = scope.builder
    if depth == 0 or dice.chance(0.4):
        return leaf(scope, element)
    left, right = value(scope, element, depth - 1), value(scope, element, depth - 1)
    operation = real_operation if element.is_real else integer_operation
    return dice.one_of(
        (10, lambda: operation(scope, element, left, right)),
        (1, lambda: typed(element, "({} ? {} : {})", condition(scope), left, right)),
        (1, lambda: typed(element, "({} {} {} ? {} : {})", left, dice.choice(COMPARISONS), right, left, right)),
        (0.6, lambda: typed(element, "tl_{}({}, {})", dice.choice(EXTREMES), left, right)),
        (0.4, lambda: typed(element, "({})({} {} {})", element.name, left, dice.choice(COMPARISONS), right)),
    )
