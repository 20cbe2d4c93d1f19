"""Builds a file of kernels with and without the plugin, links it with the harness, and runs it."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Sequence

TOP = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", "build"))
COMMON_FLAGS = ["-ffp-contract=off", "-fdiagnostics-plain-output"]
REFERENCE_FLAGS = """
    -O0 -DREFERENCE -w -fstack-reuse=none -fsanitize-coverage=trace-pc --param=tsan-instrument-func-entry-exit=0
    -fsanitize=thread,signed-integer-overflow,integer-divide-by-zero,shift,bounds,float-cast-overflow
    -fsanitize-undefined-trap-on-error
""".split()
SECONDS_A_COMMAND = 200

# Targets of x86, each after the macro that says whether this machine can run it.
WIDTHS = [
    ("__AVX512VL__", "-march=native -mprefer-vector-width=512"),
    ("__AVX2__", "-march=x86-64-v3"),
    ("__SSE2__", "-march=x86-64"),
]
VARIANTS = [("__AVX512VL__", "-march=x86-64-v4 -mprefer-vector-width=256"), ("__SSE4_2__", "-march=x86-64-v2")]


class CommandFailed(Exception):
    """Holds the command and what it printed."""


def execute(command: Sequence[str], folder: Path) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    result = subprocess.run(
        ["timeout", "--verbose", str(SECONDS_A_COMMAND), *command],
        cwd=folder,
        env=os.environ | {"LC_ALL": "C"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
    )
    return result.returncode == 0, result.stdout


def require(command: Sequence[str], folder: Path) -> str:
    succeeded, output = execute(command, folder)
    if not succeeded:
        raise CommandFailed(f"{shlex.join(command)}\n{output}")
    return output


def add_toolchain_options(parser: argparse.ArgumentParser) -> None:
    option, default = parser.add_argument, os.environ.get
    option("--plugin", type=Path, default=default("PLUGIN", BUILD / "trowel.so"), help="the plugin's path")
    option("--gcc", type=shlex.split, default=default("GCC", "gcc"), help="the compiler that it is for")
    option("--emulator", type=shlex.split, default=default("EMULATOR", ""), help="what runs a cross compiler's code")


@dataclass(frozen=True)
class Verdict:
    kernel: str
    fault: str  # Empty where the two builds agreed.
    inputs: int


@dataclass(frozen=True)
class Toolchain:
    gcc: Sequence[str]
    plugin: Path | None
    emulator: Sequence[str]
    harness: Sequence[str] = ()  # Its objects, or its sources.
    flags: Sequence[str] = ()
    top: Path = TOP

    @staticmethod
    def prepare(options: argparse.Namespace, folder: Path) -> Toolchain:
        """Builds the harness in the folder."""
        require([*options.gcc, "-O2", "-c", *map(str, TOP.glob("tests/harness/*.c"))], folder)
        return Toolchain(options.gcc, options.plugin.resolve(), options.emulator, list(map(str, folder.glob("*.o"))))

    def using(self, flags: str) -> Toolchain:
        return replace(self, flags=shlex.split(flags))

    def _runnable(self, targets: Sequence[tuple[str, str]]) -> list[str]:
        if not require([*self.gcc, "-dumpmachine"], TOP).startswith("x86_64"):
            return [""]
        macros = require([*self.gcc, "-march=native", "-dM", "-E", "-xc", os.devnull], TOP)
        return [flags for macro, flags in targets if macro in macros]

    def targets(self) -> list[str]:
        """The flags for each vector width that this machine can run, the widest first."""
        return self._runnable(WIDTHS)

    def every_target(self) -> list[str]:
        """Also those that have other instructions at one of the widths."""
        return self._runnable(WIDTHS + VARIANTS)

    def _compiler(self) -> list[str]:
        folders = [f"-I{self.top / folder}" for folder in ("include", "tests/harness", "tests/fuzz", "tests/plugin")]
        return [*self.gcc, *COMMON_FLAGS, *folders]

    def _subject_flags(self) -> list[str]:
        plugin = [f"-fplugin={self.plugin}", "-fplugin-arg-trowel-report"] if self.plugin else []
        return ["-fchecking", *plugin, *self.flags]

    def subject_command(self, source: str) -> list[str]:
        return [*self._compiler(), *self._subject_flags(), "-c", source, "-o", "subject.o"]

    def run_commands(self, source: str) -> list[list[str]]:
        """They follow the subject's command. The reference shares its macros, and its target, which maths may test."""
        shared = [flag for flag in self.flags if flag.startswith(("-m", "-D"))]
        return [
            [*self._compiler(), *shared, *REFERENCE_FLAGS, "-c", source, "-o", "reference.o"],
            [*self.gcc, *self._subject_flags(), *self.harness, "reference.o", "subject.o", "-lm", "-o", "kernels"],
            ["env", "OMP_NUM_THREADS=1", *self.emulator, "./kernels"],  # The programs of a grid here need their order.
        ]

    def run(self, source: str, folder: Path) -> list[Verdict]:
        report = [require(command, folder) for command in self.run_commands(source)][-1]
        return [
            Verdict(name, "", int(rest)) if word == "agrees" else Verdict(name, f"differs: {rest}", 0)
            for name, word, rest in re.findall(r"^(\w+) (agrees|differs) (.*)$", report, re.MULTILINE)
        ]
