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


class ServiceFault(ServiceError):
    """Another service met a bug. Asking again would not help."""

    status = "INTERNAL"


class RefusedError(KtransError):
    """The base of a server's refusals of a well-formed call."""

    exit_code = 7


class CredentialsError(RefusedError):
    """The token or the cluster's secret is missing, wrong, expired or revoked."""

    status = "UNAUTHENTICATED"


class ForbiddenError(RefusedError):
    """Only an owner or an administrator may do this."""

    status = "PERMISSION_DENIED"


class NotFoundError(RefusedError):
    """It does not exist, or belongs to a course that the caller is not in."""

    status = "NOT_FOUND"


class ExistsError(RefusedError):
    """The name or the idempotency key is taken."""

    status = "ALREADY_EXISTS"


class ConflictError(RefusedError):
    """Someone else changed it first."""

    status = "ABORTED"


class StateError(RefusedError):
    """The job or course is not in a state that allows this."""

    status = "FAILED_PRECONDITION"


class LimitError(RefusedError):
    """An upload, or the caller's queue, is past the operator's limit."""

    status = "RESOURCE_EXHAUSTED"


def error_named(name: str) -> type[KtransError] | None:
    """The class of a failure that another process has reported."""
    kind = globals().get(name)
    return kind if isinstance(kind, type) and issubclass(kind, KtransError) else None
