"""Finds the peers, and builds each kernel with each of them and with Trowel."""
import hashlib
import os
import re
import shutil
import subprocess
from functools import cached_property
from pathlib import Path

from suite import HERE, PROJECT, BenchError, Kernel

TROWEL_BUILDS = ("plugin", "header", "plain", "default-plugin", "default-header", "threads")
LIBRARIES = {"openblas": ["-lopenblas"], "threads": ["-fopenmp"]}


def output_of(command: list[str], environment: dict[str, str] | None = None) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=environment, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise BenchError(f"{' '.join(command)} ended with status {done.returncode}\n{done.stderr}")
    return done.stdout


def cpu_info(field: str) -> str:
    found = re.search(rf"^{field}\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M)
    return found[1] if found else ""


def cpu_has(flag: str) -> bool:
    return flag in cpu_info("flags").split()


class Builder:
    def __init__(self, folder: Path, gcc: str, plugin: Path, only: list[str]) -> None:
        self.folder, self.gcc, self.plugin, self.only = folder.resolve(), gcc, plugin.resolve(), only
        self.harness = self.folder / "harness"
        self.clang = shutil.which("clang-19") or shutil.which("clang")
        self.ispc = shutil.which("ispc")

    @cached_property
    def peers(self) -> dict[str, str | None]:
        """The version of each peer, or None where it is missing."""

        def version(text: str) -> str:
            return next(iter(re.findall(r"\d+\.\d+\.\d+", text)), "")

        try:
            blas = output_of([self.gcc, "-E", "-dM", "-include", "openblas_config.h", "-xc", os.devnull])
            openblas = version(blas.partition("OPENBLAS_VERSION")[2])
        except BenchError:
            openblas = None
        programs = {"GCC": self.gcc, "Clang": self.clang, "ISPC": self.ispc}
        found = {name: path and version(output_of([path, "--version"])) for name, path in programs.items()}
        return {**found, "OpenBLAS": openblas}

    def peer_commands(self, kernel: Kernel) -> dict[str, list[str]]:
        flags = ["-O3", "-march=native", "-DPEER", "-fPIC", "-c"]
        commands = {"gcc": [self.gcc, *flags], "gcc-fast": [self.gcc, *flags, "-ffast-math"]}
        if self.clang:
            commands["clang"] = [self.clang, *flags]
            commands["clang-fast"] = [self.clang, *flags, "-ffast-math", *["-fveclib=libmvec"] * cpu_has("sse2")]
        if self.ispc:
            commands["ispc"] = [self.ispc, "-O3", "--pic", "--woff", "-DPEER"]
            if cpu_has("avx2"):
                commands["ispc-x16"] = [*commands["ispc"], "--target=avx2-i32x16"]
        if "blas" in kernel.tags and self.peers["OpenBLAS"] is not None:
            commands["openblas"] = [*commands["gcc-fast"], "-DBLAS"]
        return commands

    def trowel_commands(self, kernel: Kernel) -> dict[str, list[str]]:
        gcc, plugin = [self.gcc, f"-I{PROJECT}/include", "-fPIC", "-c"], f"-fplugin={self.plugin}"
        commands = {
            "plugin": [*gcc, "-O2", "-march=native", plugin],
            "header": [*gcc, "-O3", "-march=native"],
            "plain": [*gcc, "-O3", "-march=native", "-DPLAIN"],
            "default-plugin": [*gcc, "-O2", plugin],
            "default-header": [*gcc, "-O2"],
        }
        if "compute-bound" in kernel.tags:
            commands["threads"] = [*commands["plugin"], "-fopenmp"]
        return commands

    def commands(self, kernel: Kernel) -> dict[str, list[str]]:
        """The command that makes each build's object file. The first build is the reference for results."""
        commands = self.peer_commands(kernel) | self.trowel_commands(kernel)
        if unknown := set(self.only) - {*commands, "openblas", "threads"}:
            raise BenchError(f"no build named {', '.join(sorted(unknown))}; there are {', '.join(commands)}")
        return {
            name: [*command, f"-I{HERE}", str(kernel.source), "-o", str(self.path(kernel, f"{name}.o"))]
            for name, command in commands.items()
            if not self.only or name in ("gcc", *self.only)
        }

    def path(self, kernel: Kernel, file: str) -> Path:
        return self.folder / kernel.name / file

    def fingerprint(self, kernel: Kernel, name: str, command: list[str]) -> str:
        inputs = [kernel.source, *sorted(HERE.glob("*.h"))]
        if name in TROWEL_BUILDS:
            inputs += sorted((PROJECT / "include").rglob("*.h"))
        if f"-fplugin={self.plugin}" in command:
            if not self.plugin.exists():
                raise BenchError(f"no plugin at {self.plugin}: run make, or name it with --plugin")
            inputs.append(self.plugin)
        contents = [repr((command, self.peers)).encode(), *(path.read_bytes() for path in inputs)]
        return hashlib.sha256(b"".join(contents)).hexdigest()

    def stale(self, kernel: Kernel) -> dict[str, list[str]]:
        """The builds that are missing, or whose sources or tools have changed."""

        def is_fresh(name: str, command: list[str]) -> bool:
            stamp = self.path(kernel, f"{name}.stamp")
            wanted = self.fingerprint(kernel, name, command)
            return stamp.exists() and stamp.read_text() == wanted

        return {name: command for name, command in self.commands(kernel).items() if not is_fresh(name, command)}

    def build_harness(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        output_of([self.gcc, "-O2", str(HERE / "harness.c"), "-o", str(self.harness), "-lm", "-ldl"])

    def build(self, kernel: Kernel) -> None:
        for name, command in self.stale(kernel).items():
            self.path(kernel, "").mkdir(exist_ok=True)
            self.path(kernel, "result.json").unlink(missing_ok=True)
            self.path(kernel, f"{name}.stamp").unlink(missing_ok=True)
            fingerprint = self.fingerprint(kernel, name, command)
            output_of(command)
            # Linking without -ffast-math keeps a peer from flushing subnormals for the whole process.
            library = str(self.path(kernel, f"{name}.so"))
            output_of([self.gcc, "-shared", command[-1], "-o", library, *LIBRARIES.get(name, []), "-lm"])
            self.path(kernel, f"{name}.stamp").write_text(fingerprint)
