"""The `ktrans` command. Each command imports what it needs when it runs."""

import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ktrans.errors import KtransError, UsageError
from ktrans.training import commands as training

if TYPE_CHECKING:
    from ktrans.settings import Settings

app = typer.Typer(
    help="Translates the slides and board writing in a course video, in the author's own style.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


class StyleChoice(StrEnum):
    AUTO = "auto"
    TYPESET = "typeset"
    GENERATOR = "generator"


To = Annotated[str, Option("--to", metavar="LANG", help="The target language, such as zh, zh-Hant, en or de.")]
From = Annotated[str, Option("--from", metavar="LANG", help="The lecture's language. Detected by default.")]
Memory = Annotated[
    Path | None, Option(metavar="FILE", help="Reviewed translations of whole blocks. They win over the model.")
]
Glossary = Annotated[Path | None, Option(metavar="FILE", help="Terms to enforce or to leave alone.")]
Translator = Annotated[
    str, Option(metavar="SPEC", help="auto, none, a hub id, a model folder or an OpenAI-compatible URL.")
]
Ignore = Annotated[
    list[str] | None,
    Option(metavar="WHERE", help="Leave X,Y,WIDTH,HEIGHT or FROM-TO alone; join both with @. Repeatable."),
]
ReportFile = Annotated[
    Path | None, Option("--report", metavar="FILE.html", help="Write before and after for each keyframe, doubts first.")
]


@app.command()
def translate(
    source: Annotated[Path, Argument(metavar="INPUT", help="A video or a still image.")],
    target_language: To,
    source_language: From = "",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="PATH", help="Default: NAME.LANG beside the input.")
    ] = None,
    memory: Memory = None,
    glossary: Glossary = None,
    translator: Translator = "auto",
    style: Annotated[StyleChoice, Option(help="What draws the text.")] = StyleChoice.AUTO,
    script: Annotated[
        Path | None, Option(metavar="FILE.json", help="Save the script, to edit and render again.")
    ] = None,
    report: ReportFile = None,
    ignore: Ignore = None,
    server: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Have a server do it. Its token is KTRANS_TOKEN.")
    ] = None,
    course: Annotated[str, Option(metavar="NAME", help="The server's course to do it in.")] = "Command line",
) -> None:
    """Translate the text in a video or an image."""
    from ktrans.command import translate as command
    from ktrans.contracts.style import Painter
    from ktrans.languages import parse_language
    from ktrans.orchestrator.job import Options

    target = parse_language(target_language)
    options = Options(
        target,
        source_language and parse_language(source_language),
        translator,
        "",
        Painter[style.name],
        tuple(ignore or ()),
    )
    outputs = command.Outputs(output or source.with_name(command.output_name(source, target)), script, report)
    if server:
        from ktrans.command import remote

        return remote.translate(source, outputs, options, memory, glossary, server, course, _settings())
    command.translate(source, outputs, options, memory, glossary, _settings(translator))


@app.command()
def render(
    source: Annotated[Path, Argument(metavar="INPUT", help="The video or image that the script was made from.")],
    script: Annotated[Path, Argument(metavar="SCRIPT.json")],
    output: Annotated[Path, Option("--output", "-o", metavar="PATH")],
    report: ReportFile = None,
) -> None:
    """Render a script, as it was saved or after editing. Nothing is read or translated again."""
    from ktrans.command import translate as command

    command.render(source, script, command.Outputs(output, report=report), _settings())


@app.command()
def serve(
    service: Annotated[
        str, Argument(help="orchestrator, keyframes, ocr, translation, style or fusion.")
    ] = "orchestrator",
    listen: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For gRPC. Default: the service's port on loopback.")
    ] = None,
    metrics: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For Prometheus. Default: that port plus 100.")
    ] = None,
    probes: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For health checks alone, without TLS. Default: none.")
    ] = None,
) -> None:
    """Run a service. The orchestrator runs each stage itself, unless the stage's address is set."""
    from ktrans.command import serve as command

    command.serve(service, listen, metrics, probes, _settings())


@app.command()
def fetch() -> None:
    """Download the models that KTRANS_PRELOAD and KTRANS_PADDLEOCR name, for services that run offline."""
    from ktrans.command import readiness

    readiness.fetch(_settings())


tokens = typer.Typer(help="Issue and revoke tokens, where the server's database is in reach.", no_args_is_help=True)
app.add_typer(tokens, name="token")


@tokens.command("create")
def create_token(
    user: Annotated[str, Argument(help="Created if new. The first user is an administrator.")] = "admin",
    label: Annotated[str, Option(help="What the token is for.")] = "",
    days: Annotated[int | None, Option(min=1, max=36500, help="Its life. Default: until it is revoked.")] = None,
    admin: Annotated[bool, Option("--admin", help="Make the user an administrator.")] = False,
) -> None:
    """Print a new token. It cannot be shown again."""
    from ktrans.command import token as command

    command.create(user, label, days, admin, _settings())


@tokens.command("list")
def list_tokens() -> None:
    """List every user's tokens."""
    from ktrans.command import token as command

    command.show(_settings())


@tokens.command("revoke")
def revoke_token(token_id: Annotated[str, Argument(metavar="ID", help="As `ktrans token list` shows it.")]) -> None:
    """Revoke a token at once."""
    from ktrans.command import token as command

    command.revoke(token_id, _settings())


for _command in (training.train, training.evaluate, training.export):
    app.command()(_command)


def _settings(translator: str | None = None) -> "Settings":
    from pydantic import ValidationError
    from pydantic_settings import SettingsError

    from ktrans.settings import Settings

    try:
        settings = Settings()
    except ValidationError as error:
        fault = error.errors()[0]
        raise UsageError(f"KTRANS_{str(fault['loc'][0]).upper()}: {fault['msg']}") from error
    except SettingsError as error:
        raise UsageError(f"a KTRANS_ variable cannot be read: {error}") from error
    return settings.model_copy(update={"translators": [*settings.translators, translator]}) if translator else settings


def main() -> None:
    # Being stopped cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except KtransError as error:
        print(f"ktrans: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(error.exit_code)
