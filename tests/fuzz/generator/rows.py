"""Lanes that each have a row or a column: recursive filters, the fields of a long record, and tiles with a border."""

from __future__ import annotations

from .kernel import Type
from .scope import Scope
from .tree import Node, compound, statement
from .values import typed


def buffers(scope: Scope, element: Type) -> tuple[str, str]:
    """A source and a target, which are often the same."""
    dice = scope.builder
    source, target = dice.source(element).use, dice.target(element).use
    if dice.chance(0.4):
        dice.has_dependence = True
        return target, target
    return source, target


def counting(scope: Scope, k: str, end: str) -> str:
    up, down = f"for (int ${k} = 0; {k} < {end}; {k}++)", f"for (int ${k} = {end} - 1; {k} >= 0; {k}--)"
    return scope.builder.pick({up: 3, down: 1})


def down_columns(scope: Scope, element: Type) -> list[Node]:
    """Several passes, which meet in other rows and perhaps in other columns."""
    dice, (source, target) = scope.builder, buffers(scope, element)
    j, state = dice.name("i"), dice.name("v")
    height, width = (f"(int){dice.scalar('EXTENT', most)}" for most in (6, 90))
    pitch = dice.pick({width: 4, f"({width} + 2)": 1, f"(int){dice.scalar('STRIDE')}": 2, "8": 1, "100": 1})
    dice.has_dependence |= width not in pitch
    body = [statement(f"{element.name} ${state} = 1;")]
    for read in [source, target, target][: dice.randint(2, 3)]:
        k, below, beside = dice.name("k"), dice.choice([0, 0, 1, -1]), dice.pick({0: 9, 1: 1})
        dice.has_dependence |= bool(beside)
        term = typed(element, f"{read}[({k} + {below}) * {pitch} + {j} + {beside}]")
        update = statement("{} = {};", state, typed(element, "{} + {}", typed(element, state), term))
        store = statement(f"{target}[{k} * {pitch} + {j}] = {state};")
        body.append(compound(counting(scope, k, height), body=[update, store]))
    return [compound(f"tl_each(${j}, {width})", body=body)]


def along_rows(scope: Scope, element: Type) -> list[Node]:
    dice, (source, target) = scope.builder, buffers(scope, element)
    i, k, state = dice.name("i"), dice.name("k"), dice.name("v")
    width = f"(int){dice.scalar('EXTENT', 23)}" if dice.chance(0.8) else "19"
    pitch = dice.pick({width: 5, f"(int){dice.scalar('STRIDE')}": 2, dice.choice(["2", "3", "4", "19", "-24"]): 2})
    dice.has_dependence |= pitch != width
    at = f"{i} * {pitch} + {k}"
    term = typed(element, f"{source}[{at} + {dice.choice([0, 0, 0, 1, -1, 3])}]")
    steps = [statement("{} = {};", state, typed(element, "{} + {}", typed(element, state), term))]
    stores = dice.chance(0.7)
    if stores:
        steps.insert(dice.randint(0, 1), statement(f"{target}[{at}] = {state};"))
    head = counting(scope, k, width)
    body = [statement(f"{element.name} ${state} = 1;"), compound(head, body=steps)]
    if not stores:
        body.append(statement(f"{target}[{i}] = {state};"))
    if dice.chance(0.25):
        body = [compound(f"if ({i} % 3 != 1)", body=body)]
    return [compound(f"tl_each(${i}, (int){dice.scalar('EXTENT', 40)})", body=body)]


def long_records(scope: Scope, element: Type) -> list[Node]:
    dice, (source, target) = scope.builder, buffers(scope, element)
    i, count = dice.name("i"), dice.randint(2, 17)
    size = dice.pick({str(count + dice.randint(0, 9)): 3, f"(int){dice.scalar('STRIDE')}": 2})
    dice.has_dependence |= not size.isdigit()
    fields = dice.sample(range(count), count) if dice.chance(0.3) else range(count)
    turn, live = dice.choice([0, 0, 1]), dice.choice(["true", "true", f"{i} % 5 != 2"])
    value = "tl_load({} + {} * {} + {})"
    body = [
        statement(
            "tl_store({} + {} * {} + {}, {}, {});",
            *(target, i, size, field),
            typed(element, "{} + {}", typed(element, value, source, i, size, (field + turn) % count), field),
            live,
        )
        for field in fields
    ]
    return [compound(f"tl_each(${i}, (int){dice.scalar('EXTENT', 70)})", body=body)]


def tile_with_border(scope: Scope, element: Type) -> list[Node]:
    dice, (source, target) = scope.builder, buffers(scope, element)
    height, width = (f"(int){dice.scalar('EXTENT', most)}" for most in (11, 90))
    rows, columns = dice.choice([2, 4, 8]), dice.choice([16, 32])
    tile, down, right, i, j, y, x = (dice.name(letter) for letter in "tggiiii")
    row, column = f"({down} * {rows} + {i} - 1)", f"({right} * {columns} + {j} - 1)"
    inside = f"{row} >= 0 && {row} < {height} && {column} >= 0 && {column} < {width}"
    load = f"tl_load({source} + {row} * {width} + {column}, {inside}, {dice.choice('001')})"
    fill = statement(f"{tile}[{i}][{j}] = {load};")
    first, second = (typed(element, f"{tile}[{y} + {dice.randint(0, 2)}][{x} + {dice.randint(0, 2)}]") for _ in "ab")
    row, column = f"({down} * {rows} + {y})", f"({right} * {columns} + {x})"
    store = f"tl_store({target} + {row} * {width} + {column}, {{}}, {row} < {height} && {column} < {width});"
    total = typed(element, "{} + {}", first, second)
    body = [
        statement(f"{element.name} ${tile}[{rows + 2}][{columns + 2}];"),
        compound(f"tl_each(${i}, {rows + 2}, ${j}, {columns + 2})", body=[fill]),
        compound(f"tl_each(${y}, {rows}, ${x}, {columns})", body=[statement(store, total)]),
    ]
    return [compound(f"tl_grid(${down}, tl_cdiv({height}, {rows}), ${right}, tl_cdiv({width}, {columns}))", body=body)]


def rows_program(scope: Scope) -> list[Node]:
    program = scope.builder.pick({along_rows: 3, down_columns: 2, long_records: 2, tile_with_border: 1})
    return program(scope, scope.builder.any_type())
