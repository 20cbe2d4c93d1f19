"""Cuts a failing kernel down, and writes it out with all that is needed to run it."""

from __future__ import annotations

import re
import shlex
import shutil
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Iterator

from batch import SOURCE, check, write_source
from generator.kernel import Kernel
from generator.tree import Node, declared_names, words
from toolchain import TOP, Toolchain

CONSTANTS = {"integer": ["0", "1"], "real": ["1.0f"], "mask": ["1"]}
CANDIDATES_A_BATCH = 8


def signature(fault: str) -> str:
    """What two faults of one cause are likely to share."""
    if fault.startswith("differs"):
        return "crash" if re.match(r"differs: [A-Z]", fault) else "wrong value"
    return re.sub(r"0x\w+|==\d+==|_\d+", "", fault)


def replacements(node: Node) -> Iterator[Node]:
    """Simpler nodes that could stand in this one's place."""
    children = [part for part in node.parts if isinstance(part, Node)]
    if node.kind in ("statement", "block"):
        yield Node("block", ())
        yield from (child for child in children if child.kind == "block" and node.kind == "statement")
    else:
        yield from (Node(node.kind, (text,)) for text in CONSTANTS.get(node.kind, []))
        yield from (child for child in children if child.kind == node.kind != "fixed")


def cuts(node: Node) -> Iterator[tuple[str, Node]]:
    """Every tree that differs by one replacement, after a text that identifies the replacement."""
    yield from ((f"{node}->{simpler}", simpler) for simpler in replacements(node) if len(str(simpler)) < len(str(node)))
    for n, part in enumerate(node.parts):
        if isinstance(part, Node):
            for change, simpler in cuts(part):
                yield f"{n}.{change}", replace(node, parts=node.parts[:n] + (simpler,) + node.parts[n + 1 :])


def shrink(toolchain: Toolchain, kernel: Kernel, fault: str, seconds: float) -> tuple[Kernel, str]:
    """Tries the largest cuts first, each once, and keeps those that fail in the same way."""
    deadline, local_names = time.monotonic() + seconds, declared_names(kernel.body)
    tried: set[str] = set()
    while time.monotonic() < deadline:
        untried = sorted((cut for cut in cuts(kernel.body) if cut[0] not in tried), key=lambda cut: len(str(cut[1])))
        whole = (cut for cut in untried if words(cut[1]) & local_names <= declared_names(cut[1]))
        candidates = list(islice(whole, CANDIDATES_A_BATCH))
        if not candidates:
            break
        outcomes = check(toolchain, [replace(kernel, body=body) for _, body in candidates])
        for (change, body), outcome in reversed(list(zip(candidates, outcomes))):
            if outcome.fault and signature(outcome.fault) == signature(fault):
                kernel, fault = replace(kernel, body=body), outcome.fault
            else:
                tried.add(change)
    return kernel, fault


def write_reproducer(toolchain: Toolchain, kernel: Kernel, fault: str, folder: Path) -> None:
    """The folder's `run` needs only GCC and the plugin. Its arguments go to the subject's compiler."""
    harness = sorted(TOP.glob("tests/harness/*.[ch]"))
    for path in [*harness, TOP / "tests/fuzz/prelude.h", *TOP.glob("include/**/*.h")]:
        copy = folder / path.relative_to(TOP)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, copy)
    write_source({0: kernel}, folder)
    (folder / "fault.txt").write_text(fault + "\n")
    sources = [str(path.relative_to(TOP)) for path in harness if path.suffix == ".c"]
    local = replace(toolchain, top=Path(), harness=sources)
    lines = ["#!/bin/sh -e", 'cd "$(dirname "$0")"', shlex.join(local.subject_command(SOURCE)) + ' -w "$@"']
    (folder / "run").write_text("\n".join([*lines, *map(shlex.join, local.run_commands(SOURCE)), ""]))
    (folder / "run").chmod(0o755)
