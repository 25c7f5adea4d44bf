"""Turns the contracts' dataclasses into their protobuf messages, and back, by matching names."""

import dataclasses
import importlib
import io
import math
import pkgutil
from collections.abc import Hashable
from compression import zstd
from datetime import UTC, datetime
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, cast, get_args, get_origin, get_type_hints

import numpy as np
from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor import EnumDescriptor, FieldDescriptor
from google.protobuf.message import Message

from ktrans import v1
from ktrans.errors import InputError
from ktrans.limits import MAX_PIXELS

PACKAGE = "ktrans.v1"
DURATION = "google.protobuf.Duration"


@cache
def descriptors() -> descriptor_pool.DescriptorPool:
    for module in pkgutil.iter_modules(v1.__path__):
        importlib.import_module(f"{v1.__name__}.{module.name}")
    return descriptor_pool.Default()


def message_class(kind: type) -> type[Message]:
    return message_factory.GetMessageClass(descriptors().FindMessageTypeByName(f"{PACKAGE}.{kind.__name__}"))


def dumps(value: object) -> bytes:
    return to_message(value).SerializeToString(deterministic=True)


def loads[T](kind: type[T], data: bytes) -> T:
    return from_message(kind, message_class(kind).FromString(data))


def to_message(value: Any) -> Message:
    message = message_class(type(value))()
    _fill(message, value)
    return message


def from_message[T](kind: type[T], message: Message) -> T:
    """An unset message or enum takes the dataclass's default, and is an error if there is none."""
    values = {}
    for name, hint, required in _fields(cast(Hashable, kind)):
        field, content = message.DESCRIPTOR.fields_by_name[name], getattr(message, name)
        try:
            if field.is_repeated:
                values[name] = [_decode(hint, field, item) for item in content]
            elif message.HasField(name) if field.has_presence else content or not field.enum_type:
                values[name] = _decode(hint, field, content)
            elif required:
                raise InputError("is missing")
        except InputError as error:
            raise InputError(f"{name}{'.' if ' is ' in str(error) else ' '}{error}") from None
    return kind(**values)


@cache
def _fields(kind: Any) -> list[tuple[str, Any, bool]]:
    """Each field's name, the type of its value or items, and whether it lacks a default."""
    hints, found = get_type_hints(kind), []
    for field in dataclasses.fields(kind):
        hint = hints[field.name]
        if get_origin(hint) in (list, UnionType):
            (hint,) = (inner for inner in get_args(hint) if inner is not NoneType)
        found.append((field.name, hint, field.default is field.default_factory is dataclasses.MISSING))
    return found


def _fill(message: Any, value: Any) -> None:
    message.SetInParent()
    if isinstance(value, np.ndarray):
        message.height, message.width = value.shape[:2]
        message.channels = value.shape[2] if value.ndim == 3 else 1
        message.zstd = zstd.compress(np.ascontiguousarray(value).data, 1)
        return
    if isinstance(value, datetime):
        message.FromDatetime(value)
        return
    if message.DESCRIPTOR.full_name == DURATION:
        message.FromNanoseconds(int(value))
        return
    for name, _, _ in _fields(cast(Hashable, type(value))):
        field, content = message.DESCRIPTOR.fields_by_name[name], getattr(value, name)
        if content is None:
            continue
        if field.is_repeated and field.message_type:
            for item in content:
                _fill(getattr(message, name).add(), item)
        elif field.is_repeated:
            getattr(message, name).extend(content)
        elif field.message_type:
            _fill(getattr(message, name), content)
        else:
            setattr(message, name, content.value if isinstance(content, Enum) else content)


def _decode(hint: Any, field: FieldDescriptor, content: Any) -> Any:
    if field.enum_type:
        return _decode_enum(hint, field.enum_type, content)
    if not field.message_type:
        if isinstance(content, float) and not math.isfinite(content):
            raise InputError("is not a finite number")
        return content
    if hint is np.ndarray:
        return _decode_image(content)
    if hint is datetime:
        return _decode_time(content)
    return content.ToNanoseconds() if field.message_type.full_name == DURATION else from_message(hint, content)


def _decode_enum(hint: type[Enum], descriptor: EnumDescriptor, number: int) -> Enum:
    if number not in descriptor.values_by_number:
        raise InputError(f"is {number}, which {descriptor.name} does not have")
    return hint(number)


def _decode_time(timestamp: Any) -> datetime:
    try:
        return timestamp.ToDatetime(UTC)
    except ValueError:
        raise InputError("is a time that is out of range") from None


def _decode_image(image: Any) -> np.ndarray:
    shape = (image.height, image.width, image.channels)
    if min(shape) < 1 or image.height * image.width > MAX_PIXELS or image.channels > 4:
        raise InputError(f"is an image of {image.width}×{image.height}×{image.channels}, which is out of range")
    pixels = np.empty(shape, np.uint8)
    try:
        with zstd.ZstdFile(io.BytesIO(image.zstd)) as stream:
            whole = stream.readinto(pixels.data.cast("B")) == pixels.size and not stream.read(1)
    except zstd.ZstdError, EOFError:
        whole = False
    if not whole:
        raise InputError("is an image whose data does not match its size")
    return pixels[..., 0] if image.channels == 1 else pixels
