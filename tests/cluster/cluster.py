"""The six services on PostgreSQL and S3. No two share a folder."""

import secrets
from contextlib import ExitStack

from ktrans.client import Client
from tests.rpc.processes import SECRET, STAGES, Service, ktrans, settings

ALLOCATOR = {"MALLOC_ARENA_MAX": "2"}
"""As the images set it."""


class Cluster:
    """Nothing is started. Each stage has a spare address, as a Service has room for another pod."""

    def __init__(self, folder, stack: ExitStack, postgres, seaweed, **chosen):
        self.folder, self.seaweed, self._stack = folder, seaweed, stack
        self.variables = seaweed.access | ALLOCATOR | settings(secret=SECRET, **chosen)
        self.stages = {name: self.service(name) for name in STAGES}
        self.spares = {name: self.service(name) for name in STAGES}
        self.database = settings(database=postgres.new_database(f"ktrans_{secrets.token_hex(4)}"))
        self.orchestrator = self.another_orchestrator()
        self.services = {"orchestrator": self.orchestrator, **self.stages}
        self.token = ktrans("token", "create", variables=self.database).stdout.strip()
        self.client = self.connect(self.token)

    def service(self, name, variables=None):
        own = settings(store=self.folder / f"{name}-{secrets.token_hex(4)}")
        return Service(name, self.folder, self.variables | own | (variables or {}))

    def another_orchestrator(self):
        addresses = {name: f"ipv4:{self.stages[name].address},{self.spares[name].address}" for name in STAGES}
        return self.service("orchestrator", self.database | settings(**addresses))

    def connect(self, token, orchestrator=None):
        return self._stack.enter_context(Client((orchestrator or self.orchestrator).address, token))
