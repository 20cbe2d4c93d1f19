"""Runs batches of kernels, several at a time, counts what the plugin rewrote, and reports each failure."""

from __future__ import annotations

import argparse
import os
from collections import Counter, deque
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Iterable, NamedTuple

from batch import Outcome, check
from generator.kernel import Kernel
from shrink import shrink, signature, write_reproducer
from toolchain import BUILD, Toolchain, add_toolchain_options, require

# The level `quick`. The plugin sees what it sees at -O1 and does all its work, and the passes that trust its alias
# information run. Those that only polish its output do not, and registers are allocated the cheapest way.
QUICK = """
    -O1 -fstrict-aliasing -fno-checking -fno-asynchronous-unwind-tables
    -fno-ivopts -fno-tree-dominator-opts -fno-tree-loop-im -fno-tree-reassoc -fno-tree-sink -fno-tree-slsr
    -fdisable-tree-ccp3 -fdisable-tree-ccp4 -fdisable-tree-cunroll
    -fno-compare-elim -fno-cprop-registers -fno-forward-propagate -fno-if-conversion -fno-if-conversion2
    -fno-move-loop-invariants -fno-reorder-blocks -fno-shrink-wrap -fno-split-wide-types
    -fdisable-rtl-combine -fdisable-rtl-cse1 -fdisable-rtl-dse2 -fdisable-rtl-postreload
    -fira-algorithm=priority -fira-region=one -fno-ira-share-spill-slots -fno-ira-share-save-slots
    --param=ira-max-conflict-table-size=0 --param=lra-inheritance-ebb-probability-cutoff=100
"""


class Batch(NamedTuple):
    title: str
    flags: str
    kernels: list[Kernel]


def add_campaign_options(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--jobs", type=int, default=1, help="how many batches run at a time")
    option("--shrink", type=float, default=20, metavar="SECONDS", help="time for shrinking each failure")
    option("--failures", type=int, default=3, help="stop after this many kernels fail")
    option("--output", type=Path, default=BUILD / "fuzz", help="where reproducers go")
    add_toolchain_options(parser)


class Tally:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.reasons: Counter[str] = Counter()
        self.examples: dict[str, int] = {}

    def add(self, kernel: Kernel, outcome: Outcome) -> None:
        self.counts.update(kernels=1, inputs=outcome.inputs, idle=not outcome.inputs and not outcome.fault)
        rewritten = sum(not reason for reason in outcome.loops.values())
        self.counts.update(loops=len(outcome.loops), rewritten=rewritten)
        if not kernel.has_dependence:
            self.counts.update(free_loops=len(outcome.loops), free_rewritten=rewritten)
            for reason in filter(None, outcome.loops.values()):
                self.reasons[reason] += 1
                self.examples.setdefault(reason, kernel.seed)

    def free_share(self) -> float:
        return self.counts["free_rewritten"] / max(self.counts["free_loops"], 1)

    def print(self) -> None:
        print("# {kernels} kernels on {inputs} inputs; {idle} had no valid input".format_map(self.counts))
        print("# {rewritten} of {loops} lane loops rewritten;".format_map(self.counts), end=" ")
        print(f"{self.free_share():.1%} of the {self.counts['free_loops']} in kernels with no dependence")
        for reason, count in self.reasons.most_common(8):
            print(f"#   {count:5} stay scalar, as in kernel {self.examples[reason]}: {reason}")


class Campaign:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.toolchain = Toolchain.prepare(options, folder)
        self.tally = Tally()
        self.failures: list[str] = []
        plugin = [f"-fplugin={self.toolchain.plugin}", "-fplugin-arg-trowel-report"]
        require([*options.gcc, *plugin, "-fsyntax-only", "-xc", os.devnull], folder)

    def using(self, flags: str) -> Toolchain:
        return self.toolchain.using(flags.replace("quick", QUICK))

    def run(self, batches: Iterable[Batch]) -> None:
        """Reports in the order of the batches. Some wait their turn, so that a slow one leaves no job idle."""
        pending: deque[tuple[Batch, Future[list[Outcome]]]] = deque()
        with ThreadPoolExecutor(self.options.jobs) as pool:
            for batch in batches:
                pending.append((batch, pool.submit(check, self.using(batch.flags), batch.kernels)))
                if len(pending) > 3 * (self.options.jobs - 1):
                    self.judge(*pending.popleft())
                if len(self.failures) >= self.options.failures:
                    break
            while pending:
                self.judge(*pending.popleft())
        self.tally.print()

    def judge(self, batch: Batch, outcomes: Future[list[Outcome]]) -> None:
        failures = len(self.failures)
        for kernel, outcome in zip(batch.kernels, outcomes.result()):
            self.tally.add(kernel, outcome)
            if outcome.fault:
                self.report(batch.flags, kernel, outcome.fault)
        if len(self.failures) == failures:
            print(f"ok {batch.title} with {batch.flags}", flush=True)

    def report(self, flags: str, kernel: Kernel, fault: str) -> None:
        title, toolchain = f"kernel {kernel.seed} with {flags}", self.using(flags)
        if check(replace(toolchain, plugin=None), [kernel])[0].fault:
            print(f"# {title} fails without the plugin too: {fault}")
            return
        is_repeat = fault.startswith("does not compile") and signature(fault) in self.failures
        self.failures.append(signature(fault))
        if not is_repeat and len(self.failures) <= self.options.failures:
            kernel, fault = shrink(toolchain, kernel, fault, self.options.shrink)
        folder = self.options.output / str(kernel.seed)
        write_reproducer(toolchain, kernel, fault, folder)
        print(f"not ok {title} {fault}\n# {folder}/run reproduces it", flush=True)
