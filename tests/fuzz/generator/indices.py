"""Indices, addresses and masks."""

from __future__ import annotations

from functools import reduce

from .kernel import BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, Buffer
from .scope import Lane, Scope
from .tree import Node, integer, mask, pointer

COMPARISONS = ["<", "<", "<=", ">", ">=", "==", "!="]
CASTS = ["int", "unsigned", "long", "size_t", "uint8_t", "int8_t", "uint16_t"]
INDEX_TYPES = [INT32] * 6 + [INT64, INT64, UINT32, INT16, UINT16, UINT8, INT8]
WORD_TYPES = [UINT8] * 5 + [INT8, UINT16, UINT32, UINT32, UINT64]
BIT_TESTS = {"({} >> {} & 1)": 6, "(({} & (uint64_t)1 << {}) != 0)": 2, "({} >> (LAST - {}) & 1)": 1}


def uniform(scope: Scope) -> Node:
    """A small integer that no lane changes."""
    dice = scope.builder
    return dice.one_of(
        (5, lambda: dice.scalar("OFFSET")),
        (4, lambda: integer("({})", dice.choice([1, 1, 2, 3, 4, 8, 16, -1, -1, -2, -5]))),
        (5 * bool(scope.counters), lambda: integer(dice.choice(scope.counters))),
        (2 * bool(scope.counters), lambda: integer("({} + {})", dice.choice(scope.counters), uniform(scope))),
        (0.7 * bool(scope.counters), lambda: integer("((unsigned){} - {})", scope.counters[-1], dice.scalar("EDGE"))),
        (0.5, lambda: integer("{}[{}]", dice.source(INT32, "INDICES").use, dice.randrange(3))),
    )


def modulus(scope: Scope) -> Node:
    dice = scope.builder
    return dice.scalar("MODULUS") if dice.chance(0.7) else integer(str(dice.choice([1, 2, 3, 4, 5, 8, 12, 32, 100])))


def bound(scope: Scope, lane: Lane | None) -> Node:
    """A position near the end of a lane's axis."""
    dice = scope.builder
    if lane and lane.axis.bound and dice.chance(0.8):
        return lane.axis.bound
    limit = lane.axis.capacity if lane else 100
    return dice.scalar("EXTENT", limit) if dice.chance(0.85) else integer(str(dice.randint(0, limit)))


def far_bound(scope: Scope) -> Node:
    """One that may be a limit of its type, so that any arithmetic on it overflows. It may differ by trip or by row."""
    dice, places = scope.builder, [*scope.counters, *(lane.name for lane in scope.lanes[:-1])]
    if not places or dice.chance(0.25):
        return dice.scalar("BOUND")
    bounds = dice.source(dice.choice([INT64, INT64, INT64, INT32]), "BOUNDS")
    return integer("{}[2 * {} + {}]", bounds.use, dice.choice(places), dice.randrange(2))


def shifted(scope: Scope, at: Node) -> Node:
    dice = scope.builder
    if dice.chance(0.5):
        return at
    return integer(dice.choice(["({} + {})", "({} + {})", "({} - {})"]), at, uniform(scope))


def wrapped(scope: Scope, at: Node) -> Node:
    dice, size = scope.builder, modulus(scope)
    return dice.one_of(
        (6, lambda: integer("({} % {})", at, size)),
        (3, lambda: integer("tl_mod({}, {})", at, size)),
        (1, lambda: integer("(({} % {} + {}) % {})", at, size, size, size)),
        (2, lambda: integer("({} & {})", at, dice.choice([1, 3, 7, 15, 63, 255]))),
        (0.5, lambda: integer("({} & ({} - 1))", at, size)),
        (1, lambda: integer("({} >= {} ? {} - {} : {})", at, size, at, size, at)),
    )


def divided(scope: Scope, at: Node) -> Node:
    dice, size = scope.builder, modulus(scope)
    return dice.one_of(
        (3, lambda: integer("({} / {})", at, size)),
        (2, lambda: integer("({} >> {})", at, dice.randint(1, 5))),
        (1, lambda: integer("({} / {})", at, dice.choice([4, 8, 32, 128]))),
        (1, lambda: integer("({} {}{})", at, dice.choice(["^ ", "| ", "& ~"]), dice.randint(1, 7))),
        (0.5, lambda: integer("tl_cdiv({}, {})", at, size)),
        (3, lambda: integer("({} / {} * {} + {} % {})", at, size, dice.scalar("STRIDE"), at, size)),
    )


def clamped(scope: Scope, at: Node, lane: Lane | None) -> Node:
    dice, end = scope.builder, bound(scope, lane)
    return dice.one_of(
        (3, lambda: integer("tl_clamp({}, 0, {} - 1)", at, end)),
        (1, lambda: integer("({} < 0 ? 0 : {} > {} ? {} : {})", at, at, end, end, at)),
        (1, lambda: integer("({} {} {} ? {} : {})", at, dice.choice("<>"), end, at, end)),
        (1, lambda: integer("({} < 0 ? -{} : {})", at, at, at)),
        (1, lambda: integer("tl_{}imum({}, {})", dice.choice(["min", "max"]), at, end)),
        (1, lambda: integer("({} ? {} : {})", condition(scope, 0), at, shifted(scope, at))),
    )


def converted(scope: Scope, at: Node) -> Node:
    """Arithmetic that may wrap in its type, or that needs more than 32 bits."""
    dice = scope.builder
    return dice.one_of(
        (2, lambda: integer("({} + (unsigned){})", dice.scalar("EDGE"), at)),
        (2, lambda: integer("(int)({} + (unsigned){})", dice.scalar("EDGE"), at)),
        (2, lambda: integer("({} + {})", dice.scalar("FAR"), at)),
        (3, lambda: integer("({}){}", dice.choice(CASTS), at)),
        (2, lambda: integer("({})({}){}", dice.choice(CASTS), dice.choice(["int8_t", "uint8_t", "int16_t"]), at)),
    )


def transformed(scope: Scope, at: Node, lane: Lane | None) -> Node:
    dice = scope.builder
    return dice.one_of(
        (7, lambda: wrapped(scope, at)),
        (4, lambda: integer("({} * {} + {})", at, dice.choice([2, 2, 3, 4, 5, 8, -2]), dice.randrange(3))),
        (3, lambda: integer("({} * {})", at, dice.scalar("STRIDE"))),
        (3, lambda: integer("({} - 1 - {})", bound(scope, lane), at)),
        (3, lambda: divided(scope, at)),
        (3, lambda: clamped(scope, at, lane)),
        (3, lambda: converted(scope, at)),
        (4, lambda: integer("{}[{}]", dice.source(dice.choice(INDEX_TYPES), "INDICES").use, at)),
        (0.5, lambda: uniform(scope)),
        (1, lambda: integer("({} {} {})", at, dice.choice("*^|+"), position(scope))),
    )


def position(scope: Scope) -> Node:
    return scope.builder.choice(scope.lanes[-2:] + scope.lanes[-1:]).position if scope.lanes else uniform(scope)


def coordinate(scope: Scope, lane: Lane | None) -> Node:
    """A function of one lane."""
    dice = scope.builder
    at = shifted(scope, lane.position) if lane else uniform(scope)
    odds = dice.wildness
    while dice.chance(odds):
        at, odds = transformed(scope, at, lane), odds / 2
        at = shifted(scope, at) if dice.chance(0.3) else at
    return at


def known_coordinate(scope: Scope) -> Node | None:
    known = [*scope.coordinates, *map(scope.element, scope.tiles_of("index") * 3)]
    return integer(scope.builder.choice(known)) if known and scope.builder.chance(0.7) else None


def index_terms(scope: Scope) -> list[Node]:
    """One term an axis: mostly row-major, sometimes transposed or broadcast."""
    dice = scope.builder
    lanes = list(scope.lanes)
    if dice.chance(0.2):
        dice.shuffle(lanes)
    if len(lanes) > 1 and dice.chance(0.15):
        lanes.remove(dice.choice(lanes))
    terms = [known_coordinate(scope) or coordinate(scope, lanes[-1] if lanes else None)]
    for outer, inner in zip(lanes, lanes[1:]):
        stride = dice.choice([inner.axis.bound or inner.axis.extent, integer(str(inner.axis.capacity)), None])
        terms.insert(0, integer("{} * {}", coordinate(scope, outer), stride or dice.scalar("STRIDE")))
    if scope.counters and dice.chance(0.4):
        terms.insert(0, integer("{} * {}", dice.choice(scope.counters), dice.scalar("STRIDE")))
    return terms


def index(scope: Scope) -> Node:
    return reduce(lambda left, right: integer("({} + {})", left, right), index_terms(scope))


def address(scope: Scope, buffer: Buffer) -> Node:
    dice = scope.builder
    return dice.one_of(
        (5, lambda: reduce(lambda at, term: pointer("{} + {}", at, term), index_terms(scope), pointer(buffer.use))),
        (3, lambda: pointer("&{}[{}]", buffer.use, index(scope))),
        (0.5, lambda: pointer("&((point_{} *){})[{}].{}", buffer.type.name, buffer.use, index(scope), field(scope))),
    )


def field(scope: Scope) -> str:
    """Structs that overlap by part of their size are undefined, so each kernel keeps to one field."""
    return "xyz"[len(scope.builder.main_type.name) % 3]


def row_mask(scope: Scope) -> Node:
    """A band, or a row of loaded length."""
    dice, row, column = scope.builder, scope.lanes[-2].position, scope.lanes[-1].position
    if dice.chance(0.5):
        return mask("({} >= {} && {} < {} + {})", column, shifted(scope, row), column, row, uniform(scope))
    return mask("({} < {}[{}])", column, dice.source(dice.choice(INDEX_TYPES), "INDICES").use, row)


def bit_test(scope: Scope, at: Node) -> Node:
    """One bit of a packed mask, counted from either end of its word."""
    dice, element = scope.builder, scope.builder.choice(WORD_TYPES)
    bits = 8 * element.size
    word, bit = dice.choice([(f"/ {bits}", f"% {bits}"), (f">> {bits.bit_length() - 1}", f"& {bits - 1}")])
    template = dice.pick(BIT_TESTS).replace("LAST", str(bits - 1))
    return mask(template, integer("{}[{} {}]", dice.source(element).use, at, word), integer("({} {})", at, bit))


def comparison(scope: Scope) -> Node:
    dice = scope.builder
    lane = dice.choice(scope.lanes + scope.lanes[-1:]) if scope.lanes else None
    at, end = known_coordinate(scope) or coordinate(scope, lane), bound(scope, lane)
    operator = dice.choice(COMPARISONS)
    flags = [BOOL, BOOL, UINT8, INT32, INT64]
    return dice.one_of(
        (8, lambda: mask("({} < {})", lane.position if lane else at, end)),
        (4, lambda: mask("({} >= 0 && {} < {})", at, at, end)),
        (2, lambda: mask("(({}){} < {})", dice.choice(["unsigned", "size_t"]), at, end)),
        (3, lambda: mask("({} {} {})", at, operator, end)),
        (2, lambda: mask("({} {} {})", uniform(scope), operator, at)),
        (3 * (len(scope.lanes) > 1), lambda: mask("({} {} {})", at, operator, shifted(scope, scope.lanes[0].position))),
        (1, lambda: mask("({} {} {})", index(scope), operator, end)),
        (1, lambda: mask("({} {} {})", wrapped(scope, at), operator, dice.randrange(4))),
        (2 * (len(scope.lanes) > 1), lambda: row_mask(scope)),
        (1.5, lambda: mask("({} {} {})", lane.position if lane else at, operator, far_bound(scope))),
        (1, lambda: mask("{}", dice.scalar("FLAG"))),
        (3, lambda: mask("{}[{}]", dice.source(dice.choice(flags), "FLAGS").use, at)),
        (1, lambda: bit_test(scope, at)),
        (2, lambda: mask("({}[{}] {} {})", dice.source(dice.any_type()).use, index(scope), operator, uniform(scope))),
    )


def condition(scope: Scope, depth: int = 2) -> Node:
    dice = scope.builder
    known = [*scope.masks, *map(scope.element, scope.tiles_of("mask"))]
    if known and dice.chance(0.7):
        return mask(dice.choice(known))
    if depth == 0 or dice.chance(0.65):
        return comparison(scope)
    template = dice.pick({"({} && {})": 10, "({} || {})": 2, "!({} && {})": 1, "(!{} & !!{})": 1, "(!{} != !{})": 0.5})
    return mask(template, condition(scope, depth - 1), condition(scope, depth - 1))
