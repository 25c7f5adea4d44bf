"""Matches a contract's Python methods with its service's RPCs."""

import re
from dataclasses import dataclass
from functools import cache
from typing import get_args, get_type_hints

from ktrans.contracts import wire
from ktrans.limits import MAX_MESSAGE_BYTES

MESSAGE_LIMITS = [(f"grpc.max_{way}_message_length", MAX_MESSAGE_BYTES) for way in ("send", "receive")]
ERROR_KEY = "ktrans-error"
"""Trailing metadata that names the class of an expected failure, so that it keeps its exit code across services."""
JOB_KEY = "ktrans-job"
"""Metadata that names the job that a call is for, for the logs."""


@dataclass(frozen=True)
class Method:
    service: str
    name: str
    attribute: str
    request: type
    response: type
    takes_stream: bool
    gives_stream: bool


def service_name(name: str) -> str:
    return f"{wire.PACKAGE}.{name.capitalize()}Service"


@cache
def methods(name: str, contract: type) -> list[Method]:
    found = []
    for rpc in wire.descriptors().FindServiceByName(service_name(name)).methods:
        attribute = re.sub(r"(?<!^)(?=[A-Z])", "_", rpc.name).lower()
        request, response = get_type_hints(getattr(contract, attribute)).values()
        request = get_args(request)[0] if rpc.client_streaming else request
        response = get_args(response)[0] if rpc.server_streaming else response
        found.append(
            Method(
                service_name(name), rpc.name, attribute, request, response, rpc.client_streaming, rpc.server_streaming
            )
        )
    return found
