"""Stream compaction: lanes that pass a test are stored one after another. Some forms only look like that."""

from __future__ import annotations

from .idioms import plain_or_any_load
from .indices import COMPARISONS, bit_test, condition, index, position, uniform
from .kernel import BOOL, INT16, INT32, INT64, UINT8, UINT32, UINT64, Type
from .scope import Frame, Scope
from .statements import choose_axis, effect, nest, plain_loop, variable
from .tree import Node, compound, integer, mask, statement
from .values import constant, value

FILTER_SHAPES = [(300,), (300,), (1100,), (64,), (17,), (8, 100), (16, 16)]
COUNT_TYPES = {INT32: 6, INT64: 4, UINT64: 2, UINT32: 1, INT16: 0.3, UINT8: 0.5}
SLOTS = {"N++": 12, "++N": 2, "N++ + 3": 1, "2 * N++": 0.5, "N--": 0.5, "N += 2": 0.5, "40 - N++": 0.5}


def keep_test(scope: Scope) -> Node:
    dice, element = scope.builder, scope.builder.any_type()
    operator, limit = dice.choice(COMPARISONS), constant(scope, element)
    return dice.one_of(
        (4, lambda: mask("({} {} {})", plain_or_any_load(scope, element), operator, limit)),
        (3, lambda: mask("{}[{}]", dice.source(BOOL, "FLAGS").use, index(scope))),
        (1, lambda: bit_test(scope, position(scope))),
        (3, lambda: condition(scope)),
    )


def item(scope: Scope, element: Type) -> Node:
    return scope.builder.one_of(
        (5, lambda: plain_or_any_load(scope, element)),
        (1, lambda: position(scope)),
        (2, lambda: value(scope, element, 1)),
    )


def store_at(scope: Scope, slot: str) -> Node:
    element = scope.builder.any_type()
    return statement("{}[{}] = {};", scope.builder.target(element).use, slot, item(scope, element))


def counter(frame: Frame) -> str:
    dice = frame.outside.builder
    return variable(frame, dice.pick(COUNT_TYPES), uniform(frame.outside) if dice.chance(0.2) else "0")


def append_by_count(scope: Scope, frame: Frame, keep: Node) -> list[Node]:
    """To one array, or to several that share the count."""
    dice, count = scope.builder, counter(frame)
    slots = [count] * dice.choice([0, 0, 0, 1, 2]) + [dice.pick(SLOTS).replace("N", count)]
    slots += [count] * dice.chance(0.1)
    return [compound("if ({})", keep, body=[store_at(scope, slot) for slot in slots])]


def append_by_pointer(scope: Scope, frame: Frame, keep: Node) -> list[Node]:
    dice, element, cursor = scope.builder, scope.builder.any_type(), scope.builder.name("q")
    start, written = dice.target(element).use, dice.pick({"*{}++": 8, "*++{}": 1, "*{}--": 0.5}).format(cursor)
    frame.before.append(statement("{} *${} = {};", element.name, cursor, start))
    frame.after.append(statement("{}[{}] = {} - {};", dice.target(INT64).use, index(frame.outside), cursor, start))
    return [statement("if ({}) {} = {};", keep, written, item(scope, element))]


def append_by_scan(scope: Scope, frame: Frame, keep: Node) -> list[Node]:
    """The mask of the store is mostly the one that is counted."""
    dice, element = scope.builder, scope.builder.any_type()
    kept, slot = dice.name("v"), dice.name("v")
    guard = mask(kept) if dice.chance(0.8) else mask("({} {} {})", kept, dice.choice(["&&", "||"]), keep_test(scope))
    place = integer("{} - {}", slot, dice.choice([1, 1, 1, 0, kept]))
    return [
        statement("bool ${} = {};", kept, keep),
        statement("{} ${} = tl_scan_add({}, {});", dice.index_type, slot, counter(frame), kept),
        statement("tl_store({} + ({}), {}, {});", dice.target(element).use, place, item(scope, element), guard),
    ]


def append_apart_from_count(scope: Scope, frame: Frame, keep: Node) -> list[Node]:
    """More lanes store than count, or fewer, so that some overwrite others or leave gaps."""
    dice, count = scope.builder, counter(frame)
    store = compound("if ({})", mask("true") if dice.chance(0.6) else keep_test(scope), body=[store_at(scope, count)])
    return dice.sample([store, statement("{} += !!{};", count, keep)], 2)


def append_in_place(scope: Scope, frame: Frame, keep: Node) -> list[Node]:
    dice, count = scope.builder, counter(frame)
    array, dice.has_dependence = dice.target(dice.any_type()).use, True
    return [statement("if ({}) {}[{}++] = {}[{}];", keep, array, count, array, index(scope))]


def append_until_full(scope: Scope, frame: Frame, keep: Node) -> list[Node]:
    dice, count = scope.builder, counter(frame)
    has_room, dice.has_dependence = mask("{} < {}", count, dice.scalar("EXTENT", 64)), True
    return [compound("if ({} && {})", keep, has_room, body=[store_at(scope, f"{count}++")])]


APPENDS = {
    append_by_count: 6, append_by_pointer: 3, append_by_scan: 4,
    append_apart_from_count: 1.5, append_in_place: 1, append_until_full: 0.5,
}  # fmt: skip


def filter_lane(scope: Scope) -> list[Node]:
    """One filter, a partition into two, or a filter beside other work."""
    dice, keep = scope.builder, keep_test(scope)
    tests = [keep, mask("!{}", keep)] if dice.chance(0.2) else [keep]
    body = [node for each in tests for node in dice.pick(APPENDS)(scope, dice.choice(scope.frames), each)]
    if dice.chance(0.2):
        body.insert(dice.randint(0, len(body)), effect(scope, 2))
    return [compound("if ({})", condition(scope), body=body)] if dice.chance(0.2) else body


def filter_program(scope: Scope) -> list[Node]:
    dice = scope.builder
    dice.wildness /= 3
    axes = [choose_axis(scope, capacity) for capacity in dice.choice(FILTER_SHAPES)]

    def filters(outside: Scope) -> list[Node]:
        return [nest(outside, axes, filter_lane, may_start_late=True)]

    return [plain_loop(scope, filters)] if dice.chance(0.2) else filters(scope)
