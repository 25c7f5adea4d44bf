"""The `ktrans` command. Each command imports what it needs when it runs."""

import os
import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from ktrans.errors import KtransError, UsageError
from ktrans.parallel import restrain_libraries
from ktrans.training import commands as training

if TYPE_CHECKING:
    from ktrans.contracts.orchestrator import JobOptions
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


Inputs = Annotated[list[Path], Argument(metavar="INPUT...", help="Videos, still images, or folders of them.")]
Captions = Annotated[Path | None, Option(metavar="FILE.srt", help="Also write the burned-in captions as subtitles.")]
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
    inputs: Inputs,
    target_language: To,
    source_language: From = "",
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="PATH", help="A file or a folder. Default: NAME.LANG beside each input."),
    ] = None,
    memory: Memory = None,
    glossary: Glossary = None,
    translator: Translator = "auto",
    style: Annotated[StyleChoice, Option(help="What draws the text.")] = StyleChoice.AUTO,
    script: Annotated[
        Path | None, Option(metavar="FILE.json", help="Save the script, to edit and render again.")
    ] = None,
    report: ReportFile = None,
    captions: Captions = None,
    ignore: Ignore = None,
    server: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Have a server do it. Its token is KTRANS_TOKEN.")
    ] = None,
    course: Annotated[str, Option(metavar="NAME", help="The server's course to do it in.")] = "Command line",
) -> None:
    """Translate the text in videos or images. For several, --script, --report and --captions name folders."""
    from ktrans.command.inputs import Outputs, plan

    options = _options(target_language, source_language, translator, style, ignore)
    planned = plan(inputs, options.target_language, output, Outputs(Path(), script, report, captions))
    if server:
        from ktrans.command import remote
        from ktrans.command.course import each_lecture

        return each_lecture(
            list(planned),
            lambda source: remote.translate(
                source, planned[source], options, memory, glossary, server, course, _settings()
            ),
        )
    from ktrans.command import translate as command

    command.translate(planned, options, memory, glossary, _settings(translator), course=list(planned) != inputs[:1])


@app.command()
def extract(
    inputs: Inputs,
    target_language: To,
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="xlsx, CSV, TSV, XLIFF or TMX.")],
    source_language: From = "",
    memory: Memory = None,
    glossary: Glossary = None,
    translator: Translator = "auto",
    ignore: Ignore = None,
) -> None:
    """List the text with draft translations, for a translator. The file comes back as --memory."""
    from ktrans.command import extract as command

    options = _options(target_language, source_language, translator, StyleChoice.AUTO, ignore)
    command.extract(inputs, output, options, memory, glossary, _settings(translator))


@app.command()
def render(
    source: Annotated[Path, Argument(metavar="INPUT", help="The video or image that the script was made from.")],
    script: Annotated[Path, Argument(metavar="SCRIPT.json")],
    output: Annotated[Path, Option("--output", "-o", metavar="PATH")],
    report: ReportFile = None,
    captions: Captions = None,
) -> None:
    """Render a script, as it was saved or after editing. Nothing is read or translated again."""
    from ktrans.command import translate as command
    from ktrans.command.inputs import Outputs

    command.render(source, script, Outputs(output, None, report, captions), _settings())


@app.command()
def serve(
    service: Annotated[
        str | None,
        Argument(help="gateway, orchestrator, keyframes, ocr, translation, style or fusion. Default: everything."),
    ] = None,
    listen: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For its API. Default: the service's port on loopback.")
    ] = None,
    metrics: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For Prometheus. Default: that port plus 100.")
    ] = None,
    probes: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For health checks alone, without TLS. Default: none.")
    ] = None,
    web: Annotated[
        str | None, Option(metavar="HOST:PORT", help="For the studio, with everything. Default: 127.0.0.1:8080.")
    ] = None,
) -> None:
    """Run the studio, or one service. The orchestrator runs each stage itself, unless the stage's address is set."""
    from ktrans.command import serve as command

    command.serve(service, listen, metrics, probes, web, _settings())


@app.command()
def fetch(
    pairs: Annotated[
        list[str] | None, Argument(metavar="FROM:TO...", help="Such as en:de. Default: KTRANS_PRELOAD.")
    ] = None,
) -> None:
    """Download models ahead, for work offline. With KTRANS_PADDLEOCR set, also that engine's."""
    from ktrans.command import readiness

    settings = _settings()
    if not (pairs or settings.preload or settings.paddleocr):
        raise UsageError("name the languages to fetch a model for, such as `ktrans fetch en:de`")
    readiness.fetch(settings.model_copy(update={"preload": pairs}) if pairs else settings)


@app.command()
def doctor() -> None:
    """Say which fonts, models and accelerators are usable, and how to get the rest."""
    from ktrans.command import doctor as command

    command.doctor(_settings())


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


@tokens.command("reset")
def reset_password(user: Annotated[str, Argument(help="Who has forgotten their password.")]) -> None:
    """Print a one-time code with which a user sets a new password in the studio."""
    from ktrans.command import token as command

    command.reset(user, _settings())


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


def _options(target: str, source: str, translator: str, style: StyleChoice, ignore: list[str] | None) -> JobOptions:
    from ktrans.contracts.orchestrator import JobOptions
    from ktrans.contracts.style import Painter
    from ktrans.language.tags import parse_language

    source = source and parse_language(source)
    return JobOptions(parse_language(target), source, translator, Painter[style.name], ignore or [])


def _settings(translator: str | None = None) -> Settings:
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
    restrain_libraries()
    # Some hosts set the hub's timeout to years, which overflows its client's timer.
    os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(os.environ.get("HF_HUB_ETAG_TIMEOUT", "10")), 300))
    # Being stopped cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except KtransError as error:
        print(f"ktrans: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(error.exit_code)
