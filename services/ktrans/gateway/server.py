"""Serves the gateway over HTTP."""

import logging
import socket
from threading import Thread

import uvicorn

from ktrans.errors import UsageError
from ktrans.gateway.app import build_app
from ktrans.rpc.client import open_channel
from ktrans.rpc.credentials import client_tls, is_loopback
from ktrans.settings import Settings

IDLE_SECONDS = 75
"""Longer than a proxy keeps an idle connection, so that it never sends a request down one that is closing."""

log = logging.getLogger(__name__)


class Gateway:
    """It listens from the start, so that a port in use is known before anything else has begun."""

    def __init__(self, listen: str, orchestrator: str, settings: Settings) -> None:
        host, _, port = listen.rpartition(":")
        try:
            family = socket.AF_INET6 if host.startswith("[") else socket.AF_INET
            self._socket = socket.create_server((host.strip("[]") or "127.0.0.1", int(port)), family=family)
        except (OSError, ValueError, OverflowError) as error:
            raise UsageError(f"cannot serve the studio on {listen}: {error}") from error
        # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://{host or '127.0.0.1'}:{self._socket.getsockname()[1]}"
        if host and not is_loopback(listen):
            log.warning("passwords will reach %s unencrypted, unless a proxy before it does TLS", listen)
        channel = open_channel(orchestrator, client_tls(settings.tls_ca) if settings.tls_ca else None)
        config = uvicorn.Config(
            build_app(channel),
            log_config=None,
            server_header=False,
            ws="none",
            timeout_keep_alive=IDLE_SECONDS,
            timeout_graceful_shutdown=round(settings.grace_seconds),
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until SIGTERM or SIGINT."""
        self._server.run([self._socket])

    def start(self) -> None:
        """Beside another service, for as long as the process lasts."""
        Thread(target=self.run, name="gateway", daemon=True).start()
