"""Lane loops and the statements in their bodies."""

from __future__ import annotations

from typing import Callable, Sequence

from .indices import address, bound, condition, coordinate, index, position, shifted
from .kernel import INT32, INT64, UINT32, Type
from .scope import Axis, Frame, Lane, Scope, Tile
from .tree import Node, block, compound, fixed, integer, mask, statement
from .values import constant, load, typed, value

Body = Callable[[Scope], list[Node]]
MAX_DEPTH = 2


def choose_axis(scope: Scope, capacity: int) -> Axis:
    dice = scope.builder
    return Axis(dice.scalar("EXTENT", capacity) if dice.chance(0.6) else integer(str(capacity)), capacity)


def around(frame: Frame, loop: Node) -> Node:
    frame.outside.values += tuple(frame.results)
    frame.outside.tiles += tuple(frame.tiles)
    return block([*frame.before, loop, *frame.after])


def open_lane(scope: Scope, axis: Axis) -> list[Node]:
    """Brings a lane into scope, and declares its position where that has a name of its own."""
    dice, name = scope.builder, scope.builder.name("i")
    at = integer("({} + {})", axis.origin, name) if axis.origin else integer(name)
    declarations = []
    if dice.index_type != "tl_index" and dice.chance(0.5):
        alias = dice.name("at")
        declarations, at = [statement("{} ${} = {};", dice.index_type, alias, at)], integer(alias)
    scope.lanes += (Lane(name, axis, at),)
    return declarations


def nest(scope: Scope, axes: Sequence[Axis], body: Body, may_start_late: bool = False) -> Node:
    """Lane loops over the axes. Some run to their capacity, under a test of the extent."""
    dice, frame, inner = scope.builder, Frame(scope), scope.inner()
    inner.frames += (frame,)
    statements = [declaration for axis in axes for declaration in open_lane(inner, axis)]
    statements += body(inner)
    holes: list[Node | str | int] = []
    for lane in inner.lanes[-len(axes) :]:
        is_padded = dice.chance(0.1)
        holes += [lane.name, lane.axis.capacity if is_padded else lane.axis.extent]
        if is_padded:
            statements = [compound("if ({} < {})", lane.name, lane.axis.extent, body=statements)]
    if not scope.lanes:
        dice.being_written.clear()
    if len(axes) == 1 and may_start_late and dice.chance(0.08):
        first = fixed("{} & 15", dice.scalar("OFFSET"))
        return around(frame, compound("tl_each_range(${}, {}, {})", holes[0], first, holes[1], body=statements))
    return around(frame, compound(f"tl_each({', '.join(['${}, {}'] * len(axes))})", *holes, body=statements))


def plain_loop(scope: Scope, body: Body, most_trips: int = 6) -> Node:
    dice, frame, inner, name = scope.builder, Frame(scope), scope.inner(), scope.builder.name("k")
    inner.counters += (name,)
    inner.frames += (frame,)
    trips = dice.scalar("EXTENT", most_trips) if dice.chance(0.6) else integer(str(dice.randint(1, 4)))
    first, step = dice.choice([0, 0, 0, -1, 1]), dice.choice([1, 1, 1, 1, 2])
    head = f"for ({dice.choice(['int', 'tl_index'])} ${name} = {first}; {name} < (int){{}}; {name} += {step})"
    return around(frame, compound(head, trips, body=body(inner)))


def store_value(scope: Scope, element: Type, stored: Node) -> Node:
    dice = scope.builder
    buffer = dice.target(element)
    return dice.one_of(
        (4, lambda: statement("tl_store({}, {});", address(scope, buffer), stored)),
        (5, lambda: statement("tl_store({}, {}, {});", address(scope, buffer), stored, condition(scope))),
        (2, lambda: statement("{}[{}] = {};", buffer.use, index(scope), stored)),
        (1.5, lambda: statement("{}[{}] {}= {};", buffer.use, index(scope), dice.choice("++-*"), stored)),
        (
            0.4,
            lambda: statement(
                "put_{}({}, {}, {}, {});", element.name, buffer.use, index(scope), bound(scope, None), stored
            ),
        ),
    )


def store(scope: Scope) -> Node:
    dice = scope.builder
    pointers = scope.tiles_of("pointer")
    if pointers and dice.chance(0.2):
        tile, dice.has_dependence = dice.choice(pointers), True
        return statement("tl_store({}, {}, {});", scope.element(tile), value(scope, tile.type), condition(scope))
    element = dice.any_type()
    return store_value(scope, element, value(scope, element))


def interleaved_stores(scope: Scope) -> Node:
    dice, element = scope.builder, scope.builder.any_type()
    stride, at, guard = dice.choice([2, 3, 4]), index(scope), condition(scope) if dice.chance(0.3) else mask("true")
    members = dice.sample(range(stride), stride - dice.chance(0.2))
    values = [value(scope, element, 1) for _ in members]
    buffer, template = dice.target(element).use, "tl_store({} + {} * {} + {}, {}, {});"
    return block(statement(template, buffer, stride, at, member, each, guard) for member, each in zip(members, values))


def gather_in_place(scope: Scope) -> Node:
    dice, element = scope.builder, scope.builder.any_type()
    buffer, dice.has_dependence = dice.target(element).use, True
    picked = integer("{}[{}]", dice.source(INT32, "INDICES").use, position(scope))
    written, read = dice.sample([index(scope), shifted(scope, picked)], 2)
    return statement("{}[{}] = {}[{}] + {};", buffer, written, buffer, read, value(scope, element, 0))


def declaration(scope: Scope) -> Node:
    dice = scope.builder
    kind, name, element = dice.pick({"value": 4, "coordinate": 3, "mask": 3}), dice.name("v"), dice.any_type()
    if kind == "coordinate":
        node = statement("{} ${} = {};", dice.index_type, name, coordinate(scope, scope.lanes[-1]))
        scope.coordinates += (name,)
    elif kind == "mask":
        node = statement("bool ${} = {};", name, condition(scope))
        scope.masks += (name,)
    else:
        node = statement("{} ${} = {};", element.name, name, value(scope, element))
        scope.values += ((element, name),)
    return node


def variable(frame: Frame, element: Type, first: Node | str) -> str:
    """A variable that lives across a loop and is stored after it."""
    name = frame.outside.builder.name("r")
    frame.before.append(statement("{} ${} = {};", element.name, name, first))
    frame.after.append(statement("{}[{}] = {};", frame.outside.builder.target(element).use, index(frame.outside), name))
    frame.results.append((element, name))
    return name


def declare_tile(tile: Tile, is_zeroed: bool) -> Node:
    element = {"pointer": tile.type.name + " *", "mask": "bool "}.get(tile.kind, tile.type.name + " ")
    sizes = (" * " if tile.is_flat else "][").join(str(axis.capacity) for axis in tile.axes)
    text = f"{element}${tile.name}[{sizes}]"
    return statement(text + (" = {0};" if is_zeroed else f";\nUNSET({tile.name});"))


def store_tile(scope: Scope, tile: Tile) -> Node:
    return nest(scope, tile.axes, lambda inner: [store_value(inner, tile.type, typed(tile.type, inner.element(tile)))])


def accumulator(scope: Scope, element: Type) -> Node | str:
    """A variable, an element of a tile, or a place in memory, that lives across one of the enclosing loops."""
    dice = scope.builder
    frame = dice.choice(scope.frames + scope.frames[-1:])
    lanes = [lane for lane in scope.lanes[len(frame.outside.lanes) :] if dice.chance(0.5)]
    is_carried = bool(lanes) and (len(lanes) < len(scope.lanes) or frame is not scope.frames[-1])
    if dice.chance(0.15):
        fewer = scope.inner()
        fewer.lanes = frame.outside.lanes + tuple(lanes if is_carried else ())
        # Under OpenMP, the plugin refuses a place that all the programs of a grid fold into.
        own_part = "".join(f"{name} + " for name in scope.programs)
        return fixed("{}[{}{}]", dice.target(element).use, own_part, index(fewer))
    if not is_carried:
        return variable(
            frame, element, value(frame.outside, element, 0) if dice.chance(0.2) else constant(scope, element)
        )
    tile = Tile(dice.name("t"), "value", element, tuple(lane.axis for lane in lanes))
    is_zeroed = dice.chance(0.6)
    frame.before.append(declare_tile(tile, is_zeroed))
    if not is_zeroed:
        first = constant(scope, element)
        frame.before.append(nest(frame.outside, tile.axes, lambda at: [statement("{} = {};", at.element(tile), first)]))
    frame.after.append(store_tile(frame.outside, tile))
    frame.tiles.append(tile)
    return scope.element(tile)


def fold_operands(scope: Scope) -> tuple[str, Type, Node]:
    """An operation, the accumulator's type and a term. Narrow terms mostly go into wider accumulators."""
    dice, source = scope.builder, scope.builder.any_type()
    reorders = dice.is_exact or not source.is_real
    bitwise = 0 if source.is_real else 1
    weights = {"add": 8 * reorders, "mul": reorders, "max": 2, "min": 2, "and": bitwise, "or": bitwise, "xor": bitwise}
    operation, term = dice.pick(weights), value(scope, source, 1)
    if operation == "mul" and source.kind != "UNSIGNED":
        term = typed(source, "({} > 3 ? -1 : {} == 5 ? 2 : 1)", term, position(scope))
    widens = not source.is_real and source.size < 8 and dice.chance(0.5)
    return operation, dice.choice([INT32, INT32, UINT32, INT64]) if widens else source, term


def reduction(scope: Scope) -> Node:
    operation, element, term = fold_operands(scope)
    return statement("tl_reduce_{}({}, {});", operation, accumulator(scope, element), term)


def scan(scope: Scope) -> Node:
    operation, element, term = fold_operands(scope)
    name = scope.builder.name("v")
    running = statement(
        "{} ${} = tl_scan_{}({}, {});", element.name, name, operation, accumulator(scope, element), term
    )
    return block([running, store_value(scope, element, typed(element, name))])


def extreme_position(scope: Scope) -> Node:
    dice, element = scope.builder, scope.builder.any_type()
    frame = dice.choice(scope.frames)
    best, at = variable(frame, element, constant(scope, element)), variable(frame, dice.choice([INT32, INT64]), "-1")
    term, label = value(scope, element, 1), position(scope) if dice.chance(0.7) else index(scope)
    return statement("tl_reduce_arg{}({}, {}, {}, {});", dice.choice(["max", "min"]), best, at, term, label)


def unmarked_fold(scope: Scope) -> Node:
    """Written without the macros, a sum of floats must keep its order."""
    dice, element = scope.builder, scope.builder.any_type()
    dice.has_dependence |= element.is_real
    return statement("{} {}= {};", accumulator(scope, element), dice.choice("++-"), value(scope, element, 1))


def last_value(scope: Scope) -> Node:
    element = scope.builder.any_type()
    name = variable(scope.builder.choice(scope.frames), element, constant(scope, element))
    return statement("{} = {};", name, value(scope, element, 1))


def induction(scope: Scope) -> Node:
    """A cursor that each lane moves on; under a mask, it packs the live lanes."""
    dice, element = scope.builder, scope.builder.any_type()
    cursor, stored = variable(dice.choice(scope.frames), dice.choice([INT32, INT64]), "0"), value(scope, element, 1)
    return statement("{}[{} += {}] = {};", dice.target(element).use, cursor, dice.choice([1, 1, 2, -1]), stored)


def recurrence(scope: Scope) -> Node:
    dice, element = scope.builder, scope.builder.any_type()
    dice.has_dependence = True
    name = variable(dice.choice(scope.frames), element, constant(scope, element))
    scope.values += ((element, name),)
    update = dice.choice(["{} = {};", "tl_reduce_max({}, {});"])
    return block([store_value(scope, element, typed(element, name)), statement(update, name, value(scope, element, 1))])


def early_exit(scope: Scope) -> Node:
    dice = scope.builder
    leaving = ["break", "break", "break" if scope.programs else "return"]  # OpenMP forbids a return from a grid.
    exits = ["continue"] + (leaving if dice.allows_dependence else [])
    word = dice.choice(exits)
    dice.has_dependence |= word != "continue"
    return statement("if (!{}) {};@{}", condition(scope), word, scope.lanes[-1].name)


def branch(scope: Scope, depth: int) -> Node:
    test, taken = condition(scope), block(lane_body(scope.inner(), depth + 1))
    if scope.builder.chance(0.6):
        return statement("if ({}) {\n{}}", test, taken)
    return statement("if ({}) {\n{}} else {\n{}}", test, taken, block(lane_body(scope.inner(), depth + 1)))


def loaded_trips(scope: Scope, declarations: list[Node]) -> Node:
    """A count that each lane loads, and that later indices and masks may use too."""
    dice, name = scope.builder, scope.builder.name("v")
    declarations.append(statement("int ${} = {}[{}];", name, dice.source(INT32, "INDICES").use, position(scope)))
    scope.coordinates += (name,)
    return integer(name)


def private_loop(scope: Scope) -> Node:
    """Each lane folds into a variable of its own, for a number of trips that may differ by lane."""
    dice, element, inner = scope.builder, scope.builder.any_type(), scope.inner()
    total, counter = dice.name("v"), dice.name("k")
    before: list[Node] = []
    inner.counters += (counter,)
    test = dice.one_of(
        (1.5, lambda: fixed("{} < {}", counter, loaded_trips(scope, before))),
        (5, lambda: fixed("{} < {}", counter, dice.randint(2, 5))),
        (3, lambda: fixed("{} < (int){}", counter, dice.scalar("EXTENT", 6))),
        (2, lambda: fixed("{} < ({} & 7)", counter, coordinate(scope, scope.lanes[-1]))),
        (2, lambda: fixed("{} < 6 && {} < 20", counter, total)),
    )
    body = [statement("{} += {};", total, value(inner, element, 1))]
    if dice.chance(0.15):
        body.append(statement("if ({}) break;@{}", condition(inner), counter))
    first = load(scope, element) if before else constant(scope, element)
    start = statement("{} ${} = {};", element.name, total, first)
    counter_type = dice.pick({"int": 6, "unsigned": 2, "tl_index": 1})
    loop = compound("for ({} ${} = 0; {}; {}++)", counter_type, counter, test, counter, body=body)
    scope.values += ((element, total),)
    return block([*before, start, loop, store_value(scope, element, typed(element, total))])


def inner_nest(scope: Scope, depth: int) -> Node:
    """A lane loop in a lane body, whose extent may be a triangle's or a ragged row's."""
    dice, is_long = scope.builder, scope.lanes[0].axis.capacity > 100
    capacity = dice.randint(2, 16) if is_long or dice.chance(0.3) else dice.choice([20, 40])
    extent = dice.one_of(
        (3, lambda: dice.scalar("EXTENT", capacity)),
        (6 if capacity <= 16 else 1, lambda: integer(str(capacity))),
        (2, lambda: integer("tl_clamp({}, 0, {})", shifted(scope, coordinate(scope, scope.lanes[-1])), capacity)),
    )
    inner = scope.inner()
    inner.frames = ()
    node = nest(inner, [Axis(extent, capacity)], lambda body: lane_body(body, depth + 1))
    scope.values = inner.values
    return node


def effect(scope: Scope, depth: int) -> Node:
    dice, nests = scope.builder, depth < MAX_DEPTH
    has_room = nests and len(scope.lanes) == 1 and scope.lanes[0].axis.capacity <= 300
    return dice.one_of(
        (14, lambda: store(scope)),
        (1.2, lambda: interleaved_stores(scope)),
        (6, lambda: reduction(scope)),
        (1.5, lambda: scan(scope)),
        (1.2, lambda: extreme_position(scope)),
        (1, lambda: unmarked_fold(scope)),
        (0.6, lambda: last_value(scope)),
        (0.5, lambda: induction(scope)),
        (2 * dice.allows_dependence, lambda: recurrence(scope)),
        (1.5 * dice.allows_dependence, lambda: gather_in_place(scope)),
        (3 * nests, lambda: branch(scope, depth)),
        (2, lambda: private_loop(scope)),
        (2.5 * has_room, lambda: inner_nest(scope, depth)),
    )


def lane_body(scope: Scope, depth: int = 0) -> list[Node]:
    dice, statements = scope.builder, []
    for _ in range(dice.choice([1, 1, 1, 2, 2, 3] if depth == 0 else [1])):
        statements += [declaration(scope) for _ in range(dice.choice([0, 0, 0, 1, 2]))]
        if dice.chance(0.2 if dice.allows_dependence else 0.04):
            statements.append(early_exit(scope))
        statements.append(effect(scope, depth))
    return statements
