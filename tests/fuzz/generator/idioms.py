"""Idioms that have instructions or rewrites of their own, and that random expressions would seldom spell."""

from __future__ import annotations

from .indices import INDEX_TYPES, condition, index, position, shifted
from .kernel import INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, Type
from .scope import Axis, Scope, Tile
from .statements import accumulator, choose_axis, declare_tile, effect, nest, plain_loop, store_value, variable
from .tree import Node, compound, fixed, integer, mask, pointer, statement
from .values import constant, load, typed, value

NARROW_TYPES = [UINT8, UINT8, INT8, INT16, UINT16]
NARROW_SHAPES = [(300,), (300,), (1100,), (64,), (8, 100), (16, 16), (8, 8), (40, 4), (5, 32)]
NARROW_TERMS = {
    "__builtin_abs(A - B)": 3, "tl_abs(A - B)": 2, "(A > B ? A - B : B - A)": 2, "(A - B < 0 ? B - A : A - B)": 1,
    "(tl_maximum(A, B) - tl_minimum(A, B))": 1, "tl_abs((int8_t)(A - B))": 0.5, "(uint8_t)tl_abs(A - B)": 0.5,
    "tl_abs(A)": 0.5, "A": 1, "(A - B)": 0.5, "(A == B)": 0.5,
    "(A * B)": 6, "((unsigned)A * B)": 2, "((int64_t)A * B)": 0.7, "((A - B) * (A - B))": 2, "(A * A)": 1,
    "((A - 128) * B)": 1, "(((A & 15) - 8) * B)": 1, "((A >> 4) * B)": 1, "(A * 100)": 0.5, "(A * -3 + B * 200)": 0.5,
    "(int16_t)(A * B)": 0.5, "((A * B) >> 1)": 0.5,
}  # fmt: skip


def plain_or_any_load(scope: Scope, element: Type) -> Node:
    if scope.builder.chance(0.3):
        return load(scope, element)
    return typed(element, "{}[{}]", scope.builder.source(element).use, index(scope))


def perhaps_masked(scope: Scope, node: Node) -> Node:
    return compound("if ({})", condition(scope), body=[node]) if scope.builder.chance(0.25) else node


def narrow_sum(scope: Scope) -> list[Node]:
    """Adds up differences or products of bytes and shorts, or something that only looks like them."""
    dice, first = scope.builder, scope.builder.choice(NARROW_TYPES)
    types, names = (first, first if dice.chance(0.65) else dice.choice(NARROW_TYPES)), [dice.name("v") for _ in "AB"]
    loads = [
        statement("{} ${} = {};", dice.choice([element.name, "int"]), name, plain_or_any_load(scope, element))
        for element, name in zip(types, names)
    ]
    term = integer(dice.pick(NARROW_TERMS).replace("A", names[0]).replace("B", names[1]))
    total = accumulator(scope, dice.pick({INT32: 6, UINT32: 5, INT64: 1, UINT16: 1, INT16: 0.5}))
    fold = dice.pick({"tl_reduce_add({}, {});": 5, "{} += {};": 4, "{} -= {};": 1})
    return loads + [perhaps_masked(scope, statement(fold, total, term))]


def narrow_sums_program(scope: Scope) -> list[Node]:
    dice = scope.builder
    axes = [choose_axis(scope, capacity) for capacity in dice.choice(NARROW_SHAPES)]

    def sums(outside: Scope) -> list[Node]:
        return [nest(outside, axes, lambda at: narrow_sum(at) + (narrow_sum(at) if dice.chance(0.2) else []))]

    return [plain_loop(scope, sums)] if dice.chance(0.25) else sums(scope)


def table_index(scope: Scope, size: int) -> Node:
    """An index that its type or its arithmetic keeps below the size, which is a power of two."""
    dice, bits = scope.builder, size.bit_length() - 1
    byte = integer("(uint8_t){}", plain_or_any_load(scope, UINT8))
    other = position(scope) if dice.chance(0.1) else plain_or_any_load(scope, dice.choice([UINT8, UINT8, *INDEX_TYPES]))
    return dice.one_of(
        (8 * (size == 256), lambda: byte),
        (size == 256, lambda: integer("(int8_t){} + 128", byte)),
        (5, lambda: integer("{} & {}", other, size - 1)),
        (2, lambda: integer("{} >> {}", byte, 8 - bits)),
        (1, lambda: integer("({} >> 1) & {}", other, size - 2)),
        (1, lambda: integer("({} & {}) + {}", other, size // 2 - 1, size // 2)),
        (1, lambda: integer("{} % {}", byte, size - 1)),
        (1, lambda: integer("tl_clamp({}, 0, {})", other, size - 1)),
    )


def declare_table(scope: Scope, element: Type, size: int) -> tuple[str, list[Node]]:
    """A table behind a pointer, of which only the entries that are used may be read; or one of known size."""
    dice, name = scope.builder, scope.builder.name("t")
    if dice.chance(0.5):
        return dice.source(element).use, []
    if dice.chance(0.6):
        storage = dice.choice(["static const", "static const", "static", "const"])
        return name, [statement("{} {} ${}[{}] = {ENTRIES_{}(0)};", storage, element.name, name, size, size)]
    tile = Tile(name, "value", element, (Axis(fixed(str(size)), size),))
    fill = nest(scope, tile.axes, lambda at: [statement("{} = {};", at.element(tile), value(at, element, 0))])
    return name, [declare_tile(tile, False), fill]


def table_program(scope: Scope) -> list[Node]:
    dice, size = scope.builder, scope.builder.choice([4, 8, 16, 16, 32, 64, 128, 256, 256, 256])
    element = dice.choice(NARROW_TYPES) if dice.chance(0.5) else dice.any_type()
    table, declarations = declare_table(scope, element, size)

    def entry(inner: Scope) -> Node:
        at = table_index(inner, size)
        return dice.one_of(
            (6, lambda: typed(element, "{}[{}]", table, at)),
            (1, lambda: typed(element, "tl_load({} + ({}), {}, 3)", table, at, condition(inner))),
            (1, lambda: typed(element, "tl_load({} + ({}), ({}) < {}, 3)", table, at, at, size // 2 + 1)),
        )

    def lane(inner: Scope) -> list[Node]:
        looked_up = entry(inner) if dice.chance(0.7) else typed(element, "({} + {})", entry(inner), entry(inner))
        if not declarations and dice.chance(0.15):
            dice.has_dependence = True
            return [statement("{}[{}] += {};", table, table_index(inner, size), dice.choice([1, looked_up]))]
        if not element.is_real and dice.chance(0.25):
            return [statement("tl_reduce_add({}, {});", accumulator(inner, UINT32), looked_up)]
        return [store_value(inner, element, looked_up)]

    return declarations + [nest(scope, [choose_axis(scope, each) for each in dice.choice(NARROW_SHAPES)], lane)]


def short_item(scope: Scope, element: Type) -> Node:
    """An element of the outer lane's record, of a window from it, of a row that it picks, or of what all share."""
    dice, (row, column) = scope.builder, scope.lanes[-2:]
    width, source = column.axis.capacity, dice.source(element).use
    start = dice.one_of(
        (6, lambda: integer("{} * {}", row.position, width)),
        (1, lambda: integer("{} * {}", row.position, dice.choice([width + 1, 2 * width, dice.scalar("STRIDE")]))),
        (2, lambda: shifted(scope, row.position)),
        (2, lambda: integer("{}[{}] * {}", dice.source(INT32, "INDICES").use, row.position, width)),
        (2, lambda: integer("0")),
    )
    item = typed(element, "{}[{} + {}]", source, start, column.position)
    return item if dice.chance(0.85) else value(scope, element, 1)


def short_loop(scope: Scope, axis: Axis, element: Type) -> Node:
    """A lane loop of a few lanes, which folds for the lane around it or writes that lane's record."""
    dice, row = scope.builder, scope.lanes[-1]

    def lane(inner: Scope) -> list[Node]:
        term, frame, column = short_item(inner, element), inner.frames[-1], inner.lanes[-1]
        if scope.values or dice.chance(0.6):
            other = typed(element, scope.values[-1][1]) if scope.values else short_item(inner, element)
            term = typed(element, "({} {} {})", term, dice.choice("*+-"), other)
        if dice.chance(0.4):
            record = f"{dice.target(element).use}[{row.name} * {axis.capacity} + {column.name}]"
            return [perhaps_masked(inner, statement("{} {}= {};", record, dice.choice(["", "", "+"]), term))]
        at = variable(frame, INT32, "-1") if dice.chance(0.2) else None
        total = variable(frame, element, constant(inner, element))
        if at:
            return [statement("tl_reduce_argmin({}, {}, {}, {});", total, at, term, column.name)]
        operation = dice.choice(["add", "add", "add", "max"]) if dice.is_exact or not element.is_real else "max"
        return [perhaps_masked(inner, statement("tl_reduce_{}({}, {});", operation, total, term))]

    return nest(scope, [axis], lane)


def short_loops_program(scope: Scope) -> list[Node]:
    dice, element, width = scope.builder, scope.builder.any_type(), scope.builder.randint(2, 16)
    short = Axis(dice.scalar("EXTENT", width) if dice.chance(0.15) else integer(str(width)), width)
    loops = dice.choice([1, 1, 2])
    return [nest(scope, [choose_axis(scope, 200)], lambda at: [short_loop(at, short, element) for _ in range(loops)])]


def picked_rows_program(scope: Scope) -> list[Node]:
    """Updates rows in place through loaded indices, which repeat. Rows may overlap where the pitch is short."""
    dice, element = scope.builder, scope.builder.any_type()
    rows, columns = choose_axis(scope, 40), choose_axis(scope, dice.choice([2, 3, 4, 8, 16, 24, 64, 100]))
    pitch = dice.choice([columns.extent, columns.extent, integer(str(columns.capacity)), dice.scalar("STRIDE")])
    indices, table = dice.source(dice.choice(INDEX_TYPES), "INDICES"), dice.target(element)
    picks = dice.choice([1, 1, 2])

    def update(inner: Scope, row: Node) -> Node:
        place = pointer("{} + {} * {} + {}", table.use, row, pitch, inner.lanes[-1].position)
        term = plain_or_any_load(inner, element)
        return dice.one_of(
            (5, lambda: statement("*({}) {}= {};", place, dice.choice(["+", "+", "-", "*", ""]), term)),
            (2, lambda: statement("tl_store({}, tl_load({}) * 2 - {});", place, place, term)),
            (1, lambda: statement("tl_store({}, tl_maximum(*({}), {}), {});", place, place, term, condition(inner))),
            (2, lambda: statement("if ({}) *({}) += {};", mask("{} >= {}", row, dice.randrange(2)), place, term)),
        )

    def lane(inner: Scope) -> list[Node]:
        at = inner.lanes[0].position if len(inner.lanes) > 1 else integer(inner.counters[-1])
        updates = [update(inner, integer("{}[{} * {} + {}]", indices.use, picks, at, pick)) for pick in range(picks)]
        return updates + ([effect(inner, 2)] if dice.chance(0.15) else [])

    return [dice.one_of(
        (3, lambda: nest(scope, [rows, columns], lane)),
        (1, lambda: nest(scope, [rows], lambda outer: [nest(outer, [columns], lane)])),
        (2, lambda: plain_loop(scope, lambda outer: [nest(outer, [columns], lane)], most_trips=rows.capacity)),
    )]  # fmt: skip


def idiom_program(scope: Scope) -> list[Node]:
    dice = scope.builder
    dice.wildness /= 3
    return dice.choice([narrow_sums_program, table_program, short_loops_program, picked_rows_program])(scope)
