"""The review studio's part of `ktrans serve`."""

from functools import partial

from ktrans.contracts.accounts import AccountsApi
from ktrans.contracts.studio import StudioApi
from ktrans.errors import UsageError
from ktrans.gateway.server import Gateway
from ktrans.orchestrator.accounts.invitations import issue_first
from ktrans.orchestrator.api import accounts
from ktrans.orchestrator.api.backend import Backend
from ktrans.orchestrator.api.studio import StudioService
from ktrans.rpc.server import Server
from ktrans.settings import Settings


def add_studio(server: Server, backend: Backend) -> None:
    server.add("accounts", AccountsApi, partial(accounts.AccountsService, backend), accounts.WORKERS)
    server.add("studio", StudioApi, partial(StudioService.admit, backend))


def open_gateway(listen: str, orchestrator: str, settings: Settings) -> Gateway:
    """For the orchestrator in this process. With TLS, it must be called by a name that its certificate has."""
    if settings.tls_cert and not settings.tls_ca:
        raise UsageError("with TLS, the studio needs KTRANS_TLS_CA to call the orchestrator")
    return Gateway(listen, settings.orchestrator or orchestrator, settings)


def welcome(backend: Backend, gateway: Gateway | None) -> None:
    with backend.database.writing() as session:
        code = issue_first(session)
    if code:
        print(f"The one-time code for the first account is {code}", flush=True)
    if gateway:
        gateway.start()
        print(f"The studio is at {gateway.url}", flush=True)
