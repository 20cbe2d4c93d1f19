"""The kernels that move data at one constant stride, and so make every shuffle that the stride can."""

from __future__ import annotations

from typing import Iterator

from .kernel import UINT8, Buffer, Kernel, Scalar, Type
from .tree import Node, block, compound, statement

LENGTH = Scalar("n", False, "int", "EXTENT", 300)


def copy(target: str, source: str, mask: str) -> Node:
    return statement("tl_store(y + {}, tl_load(x + {}, {}), {});", target, source, mask, mask)


def rotated_fields(stride: int, members: list[int], mask: str) -> Node:
    """A group of loads and one of stores. Each member gets a value of its own, so the shuffles cannot cancel."""
    sources = members[1:] + members[:1]
    loads = [statement("ELEMENT $v{} = tl_load(x + {} * i + {}, {});", each, stride, each, mask) for each in members]
    stores = [
        statement("tl_store(y + {} * i + {}, v{} + {}, {});", stride, member, source, member, mask)
        for member, source in zip(members, sources)
    ]
    return compound("tl_each(i, n)", body=loads + stores)


def bodies(stride: int, mask: str) -> Iterator[Node]:
    width = abs(stride)
    yield compound("tl_each(i, n)", body=[copy("i", f"{stride} * i", mask)])
    yield compound("tl_each(i, n)", body=[copy(f"{stride} * i", "i", mask)])
    if width >= 2:
        yield rotated_fields(stride, list(range(width)), mask)
        yield compound("tl_each(i, n, j, {})", width, body=[copy("j * 300 + i", f"{stride} * i + j", mask)])
        yield compound("tl_each(j, {}, i, n)", width, body=[copy(f"{stride} * i + j", "j * 300 + i", mask)])
    if width >= 3:
        yield rotated_fields(stride, [0, width - 1], mask)


def stride_kernels(element: Type, stride: int, first_seed: int) -> list[Kernel]:
    """A load, a store, a whole group, a transpose each way and a group with a gap: unmasked, and masked by lane."""
    buffers = (Buffer("y", False, element, "DATA", False), Buffer("x", False, element, "DATA", False))
    buffers += (Buffer("on", False, UINT8, "FLAGS", False),)
    alias = statement("typedef {} ELEMENT;", element.name)
    nests = [body for mask in ("true", "on[i]") for body in bodies(stride, mask)]
    return [
        Kernel(first_seed + number, buffers, (LENGTH,), block([alias, nest]), has_dependence=stride == 0)
        for number, nest in enumerate(nests)
    ]
