"""The JSON of the API. Answers are derived from the contracts, and requests are spelt out with their bounds."""

import dataclasses
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

LARGEST_INT = (1 << 31) - 1
LATEST_NANOS = 1 << 62

Name = Annotated[str, Field(max_length=255)]
Password = Annotated[str, Field(max_length=256)]
Text = Annotated[str, Field(max_length=10_000)]
Time = Annotated[int, Field(ge=-LATEST_NANOS, le=LATEST_NANOS, description="Nanoseconds on the video's clock.")]
Pixel = Annotated[int, Field(ge=-(1 << 20), le=1 << 20)]
Level = Annotated[int, Field(ge=0, le=255)]
Share = Annotated[float, Field(ge=0, le=1)]
Suffix = Literal["csv", "tsv", "xlsx", "xlf", "tmx"]


class Body(BaseModel):
    """A misspelt field is refused, not passed over."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Problem(BaseModel):
    """Why a request failed."""

    kind: str = Field(description="The class of the error, such as InputError or ConflictError.")
    message: str


@cache
def shape(kind: Any) -> Any:
    """The JSON form of a contract's type: its own fields, with each enum as its name in lower case."""
    if get_origin(kind) is list:
        return list[shape(get_args(kind)[0])]  # type: ignore[misc]
    if get_origin(kind) is UnionType:
        (inner,) = (each for each in get_args(kind) if each is not NoneType)
        return shape(inner) | None
    if issubclass(kind, Enum):
        return Annotated[Literal[tuple(member.name.lower() for member in kind)], BeforeValidator(_named)]
    if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)):
        return kind
    fields: Any = {name: (shape(hint), ...) for name, hint in get_type_hints(kind).items()}
    # A dataclass without a docstring has its signature as one.
    about = None if (kind.__doc__ or "").startswith(f"{kind.__name__}(") else kind.__doc__
    return create_model(kind.__name__, __config__=ConfigDict(from_attributes=True), __doc__=about, **fields)


def _named(value: object) -> object:
    return value.name.lower() if isinstance(value, Enum) else value
