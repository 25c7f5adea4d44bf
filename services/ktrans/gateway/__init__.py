"""The review studio's page and REST API. Every route is a call to the orchestrator, and nothing is kept here."""
