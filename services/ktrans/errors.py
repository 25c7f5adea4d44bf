"""Failures that a user can understand. Each class carries its exit code and its gRPC status."""


class KtransError(Exception):
    """The base of every expected failure. Its message is one line that names the cause."""

    exit_code = 1
    status = "INTERNAL"


class UsageError(KtransError):
    """An option or a setting has a value that cannot work."""

    exit_code = 2
    status = "INVALID_ARGUMENT"


class InputError(KtransError):
    """A video, image, memory, glossary or script cannot be read, or is past a limit."""

    exit_code = 3
    status = "INVALID_ARGUMENT"


class ModelError(KtransError):
    """A model, font or accelerator that the job needs cannot be had."""

    exit_code = 4
    status = "FAILED_PRECONDITION"


class OutputError(KtransError):
    """The result cannot be written."""

    exit_code = 5
    status = "RESOURCE_EXHAUSTED"


class ServiceError(KtransError):
    """Another service did not answer, or failed."""

    exit_code = 6
    status = "UNAVAILABLE"
