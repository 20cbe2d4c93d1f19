"""The kernels, as their files describe them, and what is recorded of each."""
import json
import re
from dataclasses import asdict, dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parent.parent
SETS = {"kernels": "core kernels", "kernels-real": "application kernels", "kernels-dot": "dot kernels"}
CASE = re.compile(r"^// case (\S+): floats=(\d+) range=(\d+) M=(\d+) N=(\d+) p=(\d+) q=(\d+)$", re.M)


class BenchError(Exception):
    """A fault to tell the user of, without a traceback."""


@dataclass
class Kernel:
    source: Path
    cases: dict[str, list[str]]
    tags: list[str]

    @property
    def name(self) -> str:
        return self.source.stem

    @property
    def group(self) -> str:
        return SETS.get(self.source.parent.name, self.source.parent.name)


@dataclass
class Result:
    seconds: dict[str, dict[str, float]]  # By case, then by build. A wrong build is absent.
    wrong_peers: list[str]
    thread_gain: float | None
    compile_seconds: dict[str, float]
    compile_megabytes: dict[str, float]
    allocates: bool

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1))

    @staticmethod
    def load(path: Path) -> "Result":
        return Result(**json.loads(path.read_text()))


def read_kernel(source: Path) -> Kernel:
    text = source.read_text()
    cases = {label: numbers for label, *numbers in CASE.findall(text)}
    if not cases or len(cases) != text.count("// case "):
        raise BenchError(f"{source}: each case must read `// case LABEL: floats=9 range=1 M=3 N=3 p=0 q=0`")
    return Kernel(source, cases, " ".join(re.findall(r"^// tags: (.*)$", text, re.M)).split())


def find_kernels(folders: list[Path], names: list[str]) -> list[Kernel]:
    sources = [source for folder in folders for source in sorted(folder.resolve().glob("*.c"))]
    known = [source.stem for source in sources]
    if not sources:
        raise BenchError(f"no kernels in {', '.join(map(str, folders))}")
    if unknown := [name for name in names if name not in known]:
        raise BenchError(f"no kernel named {', '.join(unknown)}; there are {', '.join(known)}")
    if repeated := {name for name in known if known.count(name) > 1}:
        raise BenchError(f"more than one kernel is named {', '.join(sorted(repeated))}")
    return [read_kernel(source) for source in sources if not names or source.stem in names]
