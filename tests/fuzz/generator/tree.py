"""C source as an immutable tree of text, which the shrinker can cut without knowing C.

In the text, `$name` is the occurrence that declares a local name, and `@name` says that a statement needs the loop
over that name around it. Both marks are gone from rendered source.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Iterable


@dataclass(frozen=True)
class Node:
    kind: str  # integer, real, mask, pointer, fixed, statement or block
    parts: tuple[str | Node, ...]

    def __str__(self) -> str:
        return "".join(map(str, self.parts))


Part = Node | str | int


def fill(kind: str, template: str, *holes: Part) -> Node:
    """Puts each hole in place of a `{}`. Only a hole that is a node can be shrunk."""
    first, *rest = template.split("{}")
    parts: list[str | Node] = [first]
    for hole, text in zip(holes, rest, strict=True):
        parts += [hole if isinstance(hole, Node) else str(hole), text]
    return Node(kind, tuple(part for part in parts if part != ""))


def integer(template: str, *holes: Part) -> Node:
    return fill("integer", template, *holes)


def mask(template: str, *holes: Part) -> Node:
    return fill("mask", template, *holes)


def pointer(template: str, *holes: Part) -> Node:
    return fill("pointer", template, *holes)


def fixed(template: str, *holes: Part) -> Node:
    """An expression whose holes may shrink, but not its own form: an lvalue, or the test that ends a loop."""
    return fill("fixed", template, *holes)


def statement(template: str, *holes: Part) -> Node:
    return fill("statement", template + "\n", *holes)


def block(statements: Iterable[Node]) -> Node:
    return Node("block", tuple(statements))


def compound(head: str, *holes: Part, body: Iterable[Node]) -> Node:
    return statement(head + " {\n{}}", *holes, block(body))


def declared_names(node: Node) -> set[str]:
    return set(re.findall(r"\$(\w+)", str(node)))


def words(node: Node) -> set[str]:
    return set(re.findall(r"\w+", str(node)))


def render(node: Node) -> str:
    """Indented source."""
    lines, depth = [], 0
    for line in re.sub(r"\$|@\w+", "", str(node)).splitlines():
        depth -= line.startswith("}")
        lines.append("  " * depth + line + "\n")
        depth += line.endswith("{")
    return "".join(lines)
