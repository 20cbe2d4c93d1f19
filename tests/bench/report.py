"""Turns results into the tables and the chart of the performance page."""
import os
import platform
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from builds import TROWEL_BUILDS, cpu_has, cpu_info
from chart import chart
from measure import openblas_kernels
from suite import BenchError, Kernel, Result

Results = list[tuple[Kernel, Result]]


@dataclass
class Case:
    kernel: Kernel
    name: str
    seconds: dict[str, float]

    @property
    def peer(self) -> str:
        return min((build for build in self.seconds if build not in TROWEL_BUILDS), key=self.seconds.__getitem__)

    def gain(self, build: str, over: str) -> float:
        return self.seconds[over] / self.seconds[build]

    @property
    def ratio(self) -> float:
        return self.gain("plugin", self.peer)


def cases_of(results: Results) -> list[Case]:
    return [
        Case(kernel, f"{kernel.name}/{label}", seconds)
        for kernel, result in results
        for label, seconds in result.seconds.items()
    ]


def by_group(cases: list[Case]) -> dict[str, list[Case]]:
    groups = dict.fromkeys(case.kernel.group for case in cases)
    return {group: [case for case in cases if case.kernel.group == group] for group in groups}


def table(headings: list[str], rows: list[list[str]], text_columns: int = 1) -> str:
    rule = ["---"] * text_columns + ["--:"] * (len(headings) - text_columns)
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, rule, *rows])


def microseconds(seconds: float) -> str:
    value = seconds * 1e6
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")


def summary_row(measure: str, ratios: dict[str, float]) -> list[str]:
    worst = min(ratios, key=ratios.__getitem__)
    return [measure, worst, f"{ratios[worst]:.2f}x", f"{geometric_mean(ratios.values()):.2f}x", str(len(ratios))]


def summary(results: Results) -> str:
    cases, measures = cases_of(results), {}
    for group, members in by_group(cases).items():
        measures[f"Plugin over the best peer, {group}"] = {case.name: case.ratio for case in members}
        unwrapped = {case.name: case.ratio for case in members if "wraparound" not in case.kernel.tags}
        if len(unwrapped) < len(members):
            measures[f"The {group} without the wraparound ones"] = unwrapped

    def compare(measure: str, build: str, over: str) -> None:
        measures[measure] = {case.name: case.gain(build, over) for case in cases if {build, over} <= set(case.seconds)}

    compare("Plugin over OpenBLAS", "plugin", "openblas")
    compare("Header alone over OpenBLAS", "header", "openblas")
    compare("Header alone over plain loops", "header", "plain")
    compare("Plugin over header alone, no `-march`", "default-plugin", "default-header")
    measures["Two threads over one"] = {kernel.name: gain for kernel, result in results if (gain := result.thread_gain)}
    rows = [summary_row(measure, ratios) for measure, ratios in measures.items() if ratios]
    return table(["Speed", "Worst case", "Worst", "Geometric mean", "Cases"], rows, 2)


def peer_table(results: Results) -> str:
    rows = [
        [case.name, case.peer, *(microseconds(case.seconds[build]) for build in (case.peer, "gcc", "header", "plugin"))]
        + [f"{case.ratio:.2f}x"]
        for case in cases_of(results)
    ]
    return table(["Case", "Best peer", "Its µs", "`gcc -O3` µs", "Header µs", "Plugin µs", "Ratio"], rows, 2)


def other_builds_table(results: Results) -> str:
    rows = [
        [case.name, f"{case.gain('header', 'plain'):.2f}x", f"{case.gain('default-plugin', 'default-header'):.2f}x"]
        for case in cases_of(results)
    ]
    return table(["Case", "Header over plain loops", "Plugin over header, no `-march`"], rows)


def blas_table(results: Results) -> str:
    rows = [
        [case.name, *(f"{case.gain(build, 'openblas'):.2f}x" for build in ("plugin", "header"))]
        for case in cases_of(results)
        if "openblas" in case.seconds
    ]
    return table(["Case", "Plugin over OpenBLAS", "Header over OpenBLAS"], rows) if rows else "OpenBLAS was not run."


def threads_table(results: Results) -> str:
    rows = [[kernel.name, f"{result.thread_gain:.2f}x"] for kernel, result in results if result.thread_gain]
    return table(["Kernel", "Two threads over one"], rows) if rows else "Threads were not run."


def compile_table(results: Results) -> str:
    rows = []
    for kernel, result in results:
        header, plugin = result.compile_seconds["header"], result.compile_seconds["plugin"]
        extra = result.compile_megabytes["plugin"] - result.compile_megabytes["header"]
        costs = [f"{header * 1e3:.0f}", f"{plugin * 1e3:.0f}", f"{plugin / header:.2f}x", f"{extra:+.0f}"]
        rows.append([kernel.name, *costs, "yes" if result.allocates else "no"])
    return table(["Kernel", "Header ms", "Plugin ms", "Ratio", "Extra MB", "Code calls an allocator"], rows)


def peers_line(peers: dict[str, str | None]) -> str:
    found = ", ".join(f"{name} {version}" for name, version in peers.items() if version is not None)
    missing = ", ".join(name for name, version in peers.items() if version is None)
    return f"Peers: {found}." + (f" Not found: {missing}." if missing else "")


def machine(results: Results, peers: dict[str, str | None]) -> str:
    vectors = "AVX-512" if cpu_has("avx512vl") else "AVX2" if cpu_has("avx2") else "128-bit vectors"
    model = f" (family {cpu_info('cpu family')}, model {cpu_info('model')})" if cpu_info("cpu family") else ""
    virtual = ", in a virtual machine" if cpu_has("hypervisor") else ""
    processor = cpu_info("model name") or platform.machine()
    lines = [f"{processor}{model} with {vectors}, {os.cpu_count()} cores{virtual}.", peers_line(peers)]
    if any("openblas" in case.seconds for case in cases_of(results)):
        lines.append(f"OpenBLAS chose its {openblas_kernels()} kernels.")
    if wrong := [f"{peer} on {kernel.name}" for kernel, result in results for peer in result.wrong_peers]:
        lines.append(f"Left out for a wrong result: {', '.join(wrong)}.")
    return "\n".join(lines)


def write_page(page: Path, results: Results, peers: dict[str, str | None]) -> None:
    """Rewrites what stands between each `<!-- NAME -->` and `<!-- end -->`, and the chart beside the page."""
    parts = {
        "summary": summary(results),
        "machine": machine(results, peers),
        "cases": peer_table(results),
        "openblas": blas_table(results),
        "other builds": other_builds_table(results),
        "threads": threads_table(results),
        "compiling": compile_table(results),
    }
    text = page.read_text()
    for name, part in parts.items():
        before, opening, rest = text.partition(f"<!-- {name} -->")
        _, closing, after = rest.partition("<!-- end -->")
        if not closing:
            raise BenchError(f"{page} needs a `<!-- {name} -->` with an `<!-- end -->` after it")
        text = f"{before}{opening}\n\n{part}\n\n{closing}{after}"
    groups = {
        group.capitalize(): {case.name: case.ratio for case in members}
        for group, members in by_group(cases_of(results)).items()
    }
    page.with_suffix(".svg").write_text(chart("Speed with the plugin over the best peer, on one thread", groups))
    page.write_text(text)
