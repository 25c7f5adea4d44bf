"""Who may call, and TLS."""

import hmac
from collections.abc import Callable
from ipaddress import ip_address
from pathlib import Path

import grpc

from ktrans.errors import CredentialsError, UsageError
from ktrans.settings import Settings

type Gate[T] = Callable[[str], T]
"""Takes a call's bearer token, empty if it has none, and gives what serves that caller, or refuses."""


def is_loopback(address: str) -> bool:
    host = address.rpartition(":")[0].strip("[]")
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def stage_gate[T](stage: T, settings: Settings) -> Gate[T]:
    """Without a secret it lets anyone in, so such a stage may only listen on loopback."""

    def admit(bearer: str) -> T:
        if settings.secret and not hmac.compare_digest(bearer.encode(), settings.secret.get_secret_value().encode()):
            raise CredentialsError("the cluster's secret is missing or wrong; do all services share KTRANS_SECRET?")
        return stage

    return admit


def server_tls(settings: Settings) -> grpc.ServerCredentials | None:
    if not settings.tls_cert and not settings.tls_key:
        return None
    if not settings.tls_cert or not settings.tls_key:
        raise UsageError("TLS needs both KTRANS_TLS_CERT and KTRANS_TLS_KEY")
    return grpc.ssl_server_credentials([(settings.tls_key.read_bytes(), settings.tls_cert.read_bytes())])


def client_tls(authority: Path | None) -> grpc.ChannelCredentials:
    """With no authority, the public ones are trusted."""
    return grpc.ssl_channel_credentials(authority.read_bytes() if authority else None)
