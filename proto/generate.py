"""Generates the protobuf modules, and the public API's contracts, from the protos: `make protos`.

A contract is a dataclass for each message, an enum for each enum and a protocol for the service. A field has a default
if its comment starts with "Optional". That default is protobuf's own, unless the comment says `Defaults to "VALUE"`.
"""

import re
import subprocess
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    EnumDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
    ServiceDescriptorProto,
)
from google.protobuf.descriptor_pb2 import FieldDescriptorProto as Field

ROOT = Path(__file__).resolve().parents[1]
PUBLIC = ("orchestrator", "studio", "accounts")
"""The stages' contracts are written by hand, since they hold arrays and have methods."""
LINE_LENGTH = 120
SCALARS = {
    Field.TYPE_STRING: "str",
    Field.TYPE_BYTES: "bytes",
    Field.TYPE_BOOL: "bool",
    Field.TYPE_INT32: "int",
    Field.TYPE_INT64: "int",
    Field.TYPE_DOUBLE: "float",
}
ZEROS = {"str": '""', "bytes": 'b""', "bool": "False", "int": "0", "float": "0.0"}
WELL_KNOWN = {
    ".google.protobuf.Duration": ("ktrans.contracts.timing", "Nanos"),
    ".google.protobuf.Timestamp": ("datetime", "datetime"),
}
ENUM_BASES = {"JobState": ("ktrans.contracts.job_state", "JobStateBase")}
"""Hand-written bases, which give a generated enum its methods."""
STATED_DEFAULT = re.compile(r'Defaults to "(\w+)"')
NAMES_ITS_CALL = re.compile(r"^(For|From|The arguments of|The answer to) [A-Z]\w+\.\s*")

type Location = tuple[int, ...]
"""A declaration's path in its file's descriptor, by which protoc indexes comments."""


class ContractWriter:
    """The Python module for one proto file."""

    def __init__(self, file: FileDescriptorProto, types: dict[str, tuple[str, str]]) -> None:
        self._file, self._types = file, types
        self._locations = {tuple(each.path): each for each in file.source_code_info.location}
        self._imports: set[tuple[str, str]] = set()

    def source(self) -> str:
        file = self._file
        classes = [
            *(self._enum(each, (file.ENUM_TYPE_FIELD_NUMBER, at)) for at, each in enumerate(file.enum_type)),
            *(self._message(each, (file.MESSAGE_TYPE_FIELD_NUMBER, at)) for at, each in enumerate(file.message_type)),
            *(self._service(each, (file.SERVICE_FIELD_NUMBER, at)) for at, each in enumerate(file.service)),
        ]
        body = [line for lines in classes for line in lines]
        imports = [f"from {module} import {name}" for module, name in self._imports if module != module_of(file)]
        header = f'"""Generated from `proto/{file.name}` by `make protos`. Do not edit."""'
        return "\n".join([header, *sorted(imports), *body, ""])

    def _enum(self, enum: EnumDescriptorProto, location: Location) -> Iterator[str]:
        yield f"class {enum.name}({self._imported(*ENUM_BASES.get(enum.name, ('enum', 'Enum')))}):"
        yield from docstring(self._comment(location))
        for at, value in enumerate(enum.value):
            if value.number:  # Zero is UNSPECIFIED, which `wire` treats as unset.
                yield f"    {value.name.removeprefix(snake_case(enum.name).upper() + '_')} = {value.number}"
                yield from docstring(self._comment((*location, enum.VALUE_FIELD_NUMBER, at)))

    def _message(self, message: DescriptorProto, location: Location) -> Iterator[str]:
        yield f"@{self._imported('dataclasses', 'dataclass')}(frozen=True)"
        yield f"class {message.name}:"
        about = NAMES_ITS_CALL.sub("", self._comment(location))
        yield from docstring(about)
        for at, field in enumerate(message.field):
            comment = self._comment((*location, message.FIELD_FIELD_NUMBER, at))
            yield f"    {field.name}: {self._declaration(field, comment)}"
            yield from docstring(comment)
        if not about and not message.field:
            yield "    pass"

    def _declaration(self, field: Field, comment: str) -> str:
        """The field's annotation, and its default if it has one."""
        kind = self._imported(*self._types[field.type_name]) if field.type_name else SCALARS[field.type]
        optional = field.proto3_optional or comment.startswith("Optional")
        if field.label == Field.LABEL_REPEATED:
            default = f" = {self._imported('dataclasses', 'field')}(default_factory=list)" if optional else ""
            return f"list[{kind}]{default}"
        if not optional:
            return kind
        if stated := STATED_DEFAULT.search(comment):
            value = f"{kind}.{stated[1].upper()}" if field.type == Field.TYPE_ENUM else f'"{stated[1]}"'
            return f"{kind} = {value}"
        return f"{kind} | None = None" if field.type_name or field.proto3_optional else f"{kind} = {ZEROS[kind]}"

    def _service(self, service: ServiceDescriptorProto, location: Location) -> Iterator[str]:
        yield f"class {service.name.removesuffix('Service')}Api({self._imported('typing', 'Protocol')}):"
        yield from docstring(self._comment(location))
        for at, method in enumerate(service.method):
            parameter = "requests" if method.client_streaming else "request"
            request = self._payload(method.input_type, streamed=method.client_streaming)
            response = self._payload(method.output_type, streamed=method.server_streaming)
            yield f"    def {snake_case(method.name)}(self, {parameter}: {request}) -> {response}:"
            yield from docstring(self._comment((*location, service.METHOD_FIELD_NUMBER, at)), depth=2)
            yield "        ..."

    def _payload(self, type_name: str, *, streamed: bool) -> str:
        kind = self._imported(*self._types[type_name])
        return f"{self._imported('collections.abc', 'Iterator')}[{kind}]" if streamed else kind

    def _imported(self, module: str, name: str) -> str:
        self._imports.add((module, name))
        return name

    def _comment(self, location: Location) -> str:
        return " ".join(self._locations[location].leading_comments.split())


def docstring(text: str, depth: int = 1) -> list[str]:
    if not text:
        return []
    indent = "    " * depth
    quoted = f'"""{text}"""'
    return textwrap.wrap(quoted, LINE_LENGTH, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


def module_of(file: FileDescriptorProto) -> str:
    return f"ktrans.contracts.{Path(file.name).stem}"


def formatted(source: str, path: Path) -> bytes:
    code = source.encode()
    for command in (["check", "--select=I", "--fix"], ["format"]):
        ruff = [sys.executable, "-m", "ruff", *command, "--quiet", f"--stdin-filename={path}"]
        code = subprocess.run(ruff, input=code, stdout=subprocess.PIPE, cwd=ROOT, check=True).stdout
    return code


def compile_protos() -> tuple[dict[Path, bytes], FileDescriptorSet]:
    """The protobuf modules by their paths, and the descriptors with their comments."""
    protos = sorted(path.relative_to(ROOT) for path in ROOT.glob("proto/ktrans/v1/*.proto"))
    with TemporaryDirectory() as name:
        folder = Path(name)
        outputs = [f"--python_out={folder}", f"--descriptor_set_out={folder / 'set'}", "--include_source_info"]
        protoc = [sys.executable, "-m", "grpc_tools.protoc", "--proto_path=proto", *outputs, *map(str, protos)]
        subprocess.run(protoc, cwd=ROOT, check=True)
        modules = {Path("services", path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*.py")}
        return modules, FileDescriptorSet.FromString((folder / "set").read_bytes())


def contracts(descriptors: FileDescriptorSet) -> Iterator[tuple[Path, bytes]]:
    types = WELL_KNOWN | {
        f".{file.package}.{each.name}": (module_of(file), each.name)
        for file in descriptors.file
        for each in (*file.message_type, *file.enum_type)
    }
    for file in descriptors.file:
        if (name := Path(file.name).stem) in PUBLIC:
            path = Path("services/ktrans/contracts", f"{name}.py")
            yield path, formatted(ContractWriter(file, types).source(), path)


def generate(check: bool = False) -> None:
    """Write the generated files. With --check, write nothing, and fail if one is out of date."""
    modules, descriptors = compile_protos()
    stale = {
        path: content
        for path, content in (*modules.items(), *contracts(descriptors))
        if not (ROOT / path).exists() or (ROOT / path).read_bytes() != content
    }
    if check and stale:
        sys.exit(f"Out of date, so run make protos: {', '.join(map(str, stale))}")
    for path, content in stale.items():
        (ROOT / path).write_bytes(content)


if __name__ == "__main__":
    typer.run(generate)
