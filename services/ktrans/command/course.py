"""Goes through a course's lectures, and on past a bad one."""

import sys
from collections.abc import Callable
from pathlib import Path

from ktrans.command.console import printable
from ktrans.errors import InputError, KtransError, ModelError, UsageError


def each_lecture(sources: list[Path], run: Callable[[Path], None]) -> None:
    """A fault that is one file's own is reported, and raised again at the end. A full disk stops the course."""
    if len(sources) == 1:
        return run(sources[0])
    failures: list[KtransError] = []
    for source in sources:
        try:
            run(source)
        except (InputError, UsageError, ModelError) as error:
            failures.append(error)
            message = str(error) if str(source) in str(error) else f"{source}: {error}"
            print(printable(f"ktrans: {message}"), file=sys.stderr)
    if failures:
        raise type(failures[0])(f"{len(failures)} of {len(sources)} lectures failed")
