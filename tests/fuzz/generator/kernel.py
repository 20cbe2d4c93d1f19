"""A kernel's parameters, and its source with the description that the harness reads."""

from __future__ import annotations

from dataclasses import dataclass

from .tree import Node, compound, render, words


@dataclass(frozen=True)
class Type:
    name: str
    kind: str  # A Kind of harness/description.h.
    size: int

    @property
    def is_real(self) -> bool:
        return self.kind == "REAL"

    @property
    def node_kind(self) -> str:
        return "real" if self.is_real else "integer"


BOOL = Type("bool", "BOOLEAN", 1)
INT8, INT16, INT32, INT64 = SIGNED = [Type(f"int{8 * size}_t", "SIGNED", size) for size in (1, 2, 4, 8)]
UINT8, UINT16, UINT32, UINT64 = UNSIGNED = [Type(f"uint{8 * size}_t", "UNSIGNED", size) for size in (1, 2, 4, 8)]
FLOAT, DOUBLE = Type("float", "REAL", 4), Type("double", "REAL", 8)

MAX_BUFFERS, MAX_SCALARS = 16, 24  # As in harness/description.h.
INPUTS = 32


@dataclass(frozen=True)
class Parameter:
    name: str
    is_field: bool  # It is read through a pointer to a struct, where stores may alias it.

    @property
    def use(self) -> str:
        return f"fields->{self.name}" if self.is_field else self.name


@dataclass(frozen=True)
class Buffer(Parameter):
    type: Type
    content: str
    is_restrict: bool

    @property
    def declaration(self) -> str:
        return f"{self.type.name} *{'restrict ' if self.is_restrict else ''}{self.name}"

    @property
    def description(self) -> str:
        return f'{{"{self.name}", {self.type.kind}, {self.type.size}, {self.content}, {int(self.is_restrict)}}}'


@dataclass(frozen=True)
class Scalar(Parameter):
    type: str
    role: str
    limit: int

    @property
    def declaration(self) -> str:
        return f"{self.type} {self.name}"

    @property
    def description(self) -> str:
        return f'{{"{self.name}", {self.role}, {self.limit}}}'


@dataclass(frozen=True)
class Kernel:
    seed: int
    buffers: tuple[Buffer, ...]
    scalars: tuple[Scalar, ...]
    body: Node
    has_dependence: bool  # A lane may need what an earlier one did, even where no pointers overlap.

    def source(self, number: int) -> str:
        """Unused parameters leave the signature but stay in the description, so that shrinking keeps the inputs."""
        values: dict[Buffer | Scalar, str] = {buffer: f"buffers[{n}]" for n, buffer in enumerate(self.buffers)}
        values |= {scalar: f"scalars[{n}]" for n, scalar in enumerate(self.scalars)}
        names = words(self.body)
        fields = [each for each in values if each.name in names and each.is_field]
        direct = [each for each in values if each.name in names and not each.is_field]
        parameters, arguments, text = [each.declaration for each in direct], [values[each] for each in direct], ""
        if fields:
            text = f"struct fields_{number} {{ {' '.join(each.declaration + ';' for each in fields)} }};\n"
            parameters.append(f"const struct fields_{number} *fields")
            arguments.append(f"&(struct fields_{number}){{{', '.join(values[each] for each in fields)}}}")
        text += render(compound(f"KERNEL({number})({', '.join(parameters) or 'void'})", body=[self.body]))
        return text + self._description(number, arguments)

    def _description(self, number: int, arguments: list[str]) -> str:
        buffers = "".join(buffer.description + ", " for buffer in self.buffers)
        scalars = "".join(scalar.description + ", " for scalar in self.scalars)
        return (
            f"#ifdef REFERENCE\nDESCRIBE({number}, {self.seed}u, {INPUTS}, ({', '.join(arguments)}),\n"
            f"         {{{buffers}{{0}}}},\n         {{{scalars}{{0}}}})\n#endif\n"
        )
