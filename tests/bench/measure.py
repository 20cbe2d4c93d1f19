"""Checks and times the builds of one kernel."""
import os
import sys

from builds import TROWEL_BUILDS, Builder, output_of
from suite import BenchError, Kernel, Result

ROUNDS = 9
COMPILE_ROUNDS = 3
TOLERANCE = 2e-4
ALLOCATORS = {"malloc", "calloc", "realloc", "aligned_alloc", "posix_memalign"}


def environment() -> dict[str, str]:
    """OpenBLAS chooses its own kernels: a setting that pins older ones would flatter Trowel."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return {**inherited, "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "2", "OMP_PROC_BIND": "true"}


def openblas_kernels() -> str:
    query = (
        "import ctypes; name = ctypes.CDLL('libopenblas.so.0').openblas_get_corename; "
        "name.restype = ctypes.c_char_p; print(name().decode())"
    )
    return output_of([sys.executable, "-c", query], environment()).strip()


def run_case(builder: Builder, kernel: Kernel, label: str, names: list[str], rounds: int) -> dict[str, float]:
    """The seconds a call of each build that gives the first one's result. Only a peer may fail to."""
    tolerance = 0 if "exact" in kernel.tags else TOLERANCE
    libraries = [str(builder.path(kernel, f"{name}.so")) for name in names]
    command = [str(builder.harness), str(rounds), str(tolerance), *kernel.cases[label], *libraries]
    lines = dict(zip(names, output_of(command, environment()).split()))
    if wrong := [name for name in names if lines[name] == "wrong" and name in TROWEL_BUILDS]:
        raise BenchError(f"wrong result from {', '.join(wrong)} in the {label} case")
    return {name: float(line) for name, line in lines.items() if line != "wrong"}


def built(builder: Builder, kernel: Kernel) -> list[str]:
    names = list(builder.commands(kernel))
    if missing := [name for name in names if not builder.path(kernel, f"{name}.stamp").exists()]:
        raise BenchError(f"run the build step first, for {', '.join(missing)}")
    if stale := builder.stale(kernel):
        print(f"# {kernel.name}: sources have changed since the build of {', '.join(stale)}")
    return names


def check(builder: Builder, kernel: Kernel) -> list[str]:
    """Runs each build once on each case, and returns the peers whose results are wrong."""
    names = built(builder, kernel)
    right = [run_case(builder, kernel, label, names, 0) for label in kernel.cases]
    return [name for name in names if not all(name in case for case in right)]


def compile_cost(command: list[str]) -> tuple[float, float]:
    """The least processor seconds and peak megabytes of a few runs."""
    to_nowhere = [*command[:-1], os.devnull]
    runs = [os.wait4(os.posix_spawnp(command[0], to_nowhere, os.environ), 0)[2] for _ in range(COMPILE_ROUNDS)]
    return min(run.ru_utime + run.ru_stime for run in runs), min(run.ru_maxrss for run in runs) * 1024 / 1e6


def thread_gain(builder: Builder, kernel: Kernel, label: str) -> float:
    """Measured in a process of its own, since idle OpenMP threads spin."""
    seconds = run_case(builder, kernel, label, ["plugin", "threads"], 3 * ROUNDS)
    return seconds["plugin"] / seconds["threads"]


def measure(builder: Builder, kernel: Kernel) -> Result:
    names = built(builder, kernel)
    serial = [name for name in names if name != "threads"]
    seconds = {label: run_case(builder, kernel, label, serial, ROUNDS) for label in kernel.cases}
    longest = max(seconds, key=lambda label: seconds[label]["gcc"])
    has_threads = {"plugin", "threads"} <= set(names) and len(os.sched_getaffinity(0)) > 1
    commands = builder.commands(kernel)
    costs = {name: compile_cost(commands[name]) for name in ("plugin", "header") if name in names}
    symbols = output_of(["nm", "-u", commands["plugin"][-1]]).split() if "plugin" in names else []
    return Result(
        seconds=seconds,
        wrong_peers=[name for name in serial if not all(name in case for case in seconds.values())],
        thread_gain=thread_gain(builder, kernel, longest) if has_threads else None,
        compile_seconds={name: cost[0] for name, cost in costs.items()},
        compile_megabytes={name: cost[1] for name, cost in costs.items()},
        allocates=not ALLOCATORS.isdisjoint(symbols),
    )
