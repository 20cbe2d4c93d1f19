"""Checks many kernels in one file, and attributes every outcome to its kernel."""

from __future__ import annotations

import re
import tempfile
from bisect import bisect
from dataclasses import dataclass, field
from pathlib import Path
from typing import Sequence

from generator.kernel import Kernel
from toolchain import Toolchain, execute

SOURCE = "kernels.c"


@dataclass
class Outcome:
    fault: str = ""  # Empty if the kernel compiled and agreed.
    inputs: int = 0
    loops: dict[int, str] = field(default_factory=dict)  # By line: why the loop stays scalar, or empty.


def write_source(kernels: dict[int, Kernel], folder: Path) -> list[int]:
    """Gives the first line of each kernel."""
    text, first_lines = '#include "prelude.h"\n', []
    for number, kernel in kernels.items():
        first_lines.append(text.count("\n") + 1)
        text += "\n" + kernel.source(number)
    (folder / SOURCE).write_text(text)
    return first_lines


def compiler_fault(output: str) -> tuple[int | None, str]:
    """The kernel that GCC was in when it failed, if it said, and its first complaint."""
    error = re.search(r"^.*(error|ERROR|timeout|Assertion)\b.*$", output, re.MULTILINE)
    functions = re.findall(r"(?:In function|inlined from) 'subject_(\d+)", output[: error.start()]) if error else []
    complaint = re.sub(r"^kernels\.c:\d+:\d+: ", "", error[0]) if error else "no message"
    is_located = error and error[0].startswith(SOURCE)
    return int(functions[-1]) if functions and is_located else None, f"does not compile: {complaint}"


def check_into(outcomes: list[Outcome], toolchain: Toolchain, kernels: dict[int, Kernel], folder: Path) -> None:
    """Where the compiler fails without naming a kernel, halves the file until it is found."""
    if not kernels:
        return
    first_lines, numbers = write_source(kernels, folder), list(kernels)
    succeeded, output = execute([*toolchain.subject_command(SOURCE), "-w"], folder)
    if not succeeded:
        culprit, fault = compiler_fault(output)
        culprit = numbers[0] if len(numbers) == 1 else culprit
        if culprit is not None:
            outcomes[culprit].fault = fault
        split = len(numbers) // 2 if culprit is None else numbers.index(culprit)
        for part in numbers[:split], numbers[split:]:
            check_into(outcomes, toolchain, {number: kernels[number] for number in part if number != culprit}, folder)
        return
    for line, remark in re.findall(r"^kernels\.c:(\d+):\d+: note: lane loop: (.*)$", output, re.MULTILINE):
        loops = outcomes[numbers[bisect(first_lines, int(line)) - 1]].loops
        reason = remark.removeprefix("stays scalar: ").split(";")[0] if remark.startswith("stays scalar") else ""
        loops[int(line)] = loops.get(int(line), reason) and reason
    for verdict in toolchain.run(SOURCE, folder):
        outcome = outcomes[int(verdict.kernel)]
        confessions = (f"does not compile: {reason}" for reason in outcome.loops.values() if "faulty plan" in reason)
        outcome.fault, outcome.inputs = verdict.fault or next(confessions, ""), verdict.inputs


def check(toolchain: Toolchain, kernels: Sequence[Kernel]) -> list[Outcome]:
    outcomes = [Outcome() for _ in kernels]
    with tempfile.TemporaryDirectory(prefix="trowel-fuzz-") as folder:
        check_into(outcomes, toolchain, dict(enumerate(kernels)), Path(folder))
    return outcomes
