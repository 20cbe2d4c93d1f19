"""Whole kernels: a shape, perhaps a grid, and one of the programs of the other files."""

from __future__ import annotations

from itertools import count
from typing import Sequence

from .dots import dot_program
from .filters import filter_program
from .hazards import hazard_program
from .idioms import idiom_program
from .kernel import Kernel
from .rows import rows_program
from .scope import Axis, Builder, Scope, TooLarge
from .statements import choose_axis, effect, lane_body, nest, plain_loop
from .stencils import stencil_program
from .tiles import accumulator_program, tile_program
from .tree import Node, block, compound, integer

SHAPES: dict[tuple[int, ...], float] = {
    (300,): 4, (128,): 3, (64,): 4, (32,): 2, (17,): 1, (8,): 0.7, (3,): 0.3, (1100,): 0.5,
    (8, 100): 2, (4, 64): 2, (16, 16): 1.5, (36, 36): 2, (70, 3): 0.7, (40, 4): 0.7, (50, 2): 0.4, (1, 48): 0.4,
    (70, 5): 0.3, (60, 8): 0.3, (50, 12): 0.3, (40, 16): 0.3, (3, 5, 40): 1, (2, 2, 3, 20): 0.3,
}  # fmt: skip
MAX_CHARACTERS = 2400


def program(scope: Scope, axes: Sequence[Axis]) -> list[Node]:
    return scope.builder.one_of(
        (9, lambda: [nest(scope, axes, lane_body, may_start_late=True)]),
        (1.5, lambda: [plain_loop(scope, lambda inner: [nest(inner, axes, lane_body)])]),
        (2, lambda: [nest(scope, axes, lambda inner: [effect(inner, 1)]) for _ in range(scope.builder.randint(2, 3))]),
        (6, lambda: tile_program(scope, axes)),
        (2, lambda: accumulator_program(scope, axes)),
        (3.5, lambda: hazard_program(scope, axes)),
    )


def grid_program(scope: Scope, shape: Sequence[int]) -> list[Node]:
    dice = scope.builder
    names = [dice.name("g") for _ in shape]
    bounds = [dice.scalar("EXTENT", 2 * size + 3) for size in shape]
    axes = [
        Axis(integer(str(size)), size, integer(f"{name} * {size}"), end)
        for size, name, end in zip(shape, names, bounds)
    ]
    extents = ", ".join(f"${name}, tl_cdiv((int){end}, {size})" for size, name, end in zip(shape, names, bounds))
    scope.programs = tuple(names)
    return [compound(f"tl_grid({extents})", body=program(scope, axes))]


def kernel_body(scope: Scope) -> list[Node]:
    dice = scope.builder
    shape = dice.pick(SHAPES)
    if dice.chance(0.04):
        return dot_program(scope)
    if dice.chance(0.06):
        return stencil_program(scope)
    if dice.chance(0.07):
        return filter_program(scope)
    if dice.chance(0.08):
        return rows_program(scope)
    if dice.chance(0.22):
        return idiom_program(scope)
    if len(shape) <= 2 and max(shape) <= 128 and dice.chance(0.25):
        return grid_program(scope, shape)
    return program(scope, [choose_axis(scope, capacity) for capacity in shape])


def generate(seed: int) -> Kernel:
    for attempt in count():
        dice = Builder(f"{seed}.{attempt}")
        dice.start()
        try:
            body = block(kernel_body(Scope(dice)))
        except TooLarge:
            continue
        if len(str(body)) <= MAX_CHARACTERS:
            break
    return Kernel(seed, tuple(dice.buffers), tuple(dice.scalars), body, dice.has_dependence)
