"""Times the product beside a plain FFmpeg transcode of the same file: `make bench`. See docs/figures.md."""

import os
import subprocess
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Annotated

import cv2
import numpy as np
import typer

from ktrans.client import Client
from ktrans.contracts.geometry import Box
from ktrans.contracts.orchestrator import (
    GetScriptRequest,
    JobOptions,
    RenderJobRequest,
    TranslateImageRequest,
    UpdateScriptRequest,
    UpdateWordingRequest,
)
from ktrans.contracts.timing import SECOND
from ktrans.contracts.translation import Origin, Pair, Translation, Wording
from ktrans.script.file import load_script
from ktrans.video.source import open_video
from ktrans.wording.reading import read_wording
from lectures import marathon
from lectures.filming import film, write_memory
from tests.gateway.studio import Browser, Studio
from tests.rpc.lecture import submit
from tests.rpc.processes import KTRANS, SECRET, STAGES, Service, environment, ktrans, settings, start_all

VIDEOS = Path("build/bench")
RATE, LINES = 30, 5
OPTIONS = JobOptions("zh", translator="none")

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
Video = Annotated[Path | None, typer.Argument(help="An English lecture, with its memory beside it as a TSV file.")]


@dataclass(frozen=True)
class Measurement:
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.cpu_seconds:.1f} s of CPU, {self.megabytes:.0f} MB"


def run(*command: object) -> Measurement:
    started = time.perf_counter()
    process = subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL, env=environment())
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return Measurement(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def lecture(minutes: int, slides: int, *, presenter: bool = False, preset: str = "veryfast") -> Path:
    """Filmed once, and kept."""
    path = VIDEOS / f"{minutes}min-{slides}slides-{preset}{'-presenter' * presenter}.mp4"
    if not path.with_suffix(".tsv").is_file():
        VIDEOS.mkdir(parents=True, exist_ok=True)
        pairs = marathon.sentences(slides * LINES)
        shots = marathon.shots(list(pairs), LINES, minutes * 60 * RATE // slides)
        film(path, marathon.with_presenter(shots) if presenter else shots, RATE, preset=preset)
        write_memory(path.with_suffix(".tsv"), pairs, "en", "zh")
    return path


def transcode(video: Path, output: Path) -> Measurement:
    return run(
        "ffmpeg",
        "-v",
        "error",
        "-y",
        "-i",
        video,
        *["-c:v", "libx264", "-preset", "veryfast", "-crf", "20", "-c:a", "copy"],
        output,
    )


def translate(video: Path, output: Path, *extra: str) -> Measurement:
    """From the memory beside the video, or else into German with the default model."""
    memory = video.with_suffix(".tsv")
    options = ["--to=zh", f"--memory={memory}", "--translator=none"] if memory.is_file() else ["--to=de"]
    return run(KTRANS, "translate", video, *options, *extra, "-o", output)


def compare(video: Path, folder: Path) -> tuple[Measurement, Measurement]:
    plain, ours = transcode(video, folder / "plain.mp4"), translate(video, folder / "ours.mp4")
    size = (folder / "ours.mp4").stat().st_size / (folder / "plain.mp4").stat().st_size
    print(f"{video.name}: {ours.seconds / plain.seconds:.2f} × the transcode, and {size:.2f} × its size")
    print(f"  ktrans {ours}; FFmpeg {plain}", flush=True)
    return plain, ours


@contextmanager
def server(folder: Path, stages: tuple[str, ...] = ()) -> Iterator[tuple[Client, dict[str, Service]]]:
    shared = settings(store=folder / "store", secret=SECRET)
    services = {name: Service(name, folder, shared) for name in stages}
    addresses = settings(**{name: service.address for name, service in services.items()})
    orchestrator = Service("orchestrator", folder, shared | addresses)
    token = ktrans("token", "create", variables=shared).stdout.strip()
    with ExitStack() as stack:
        start_all(stack, [*services.values(), orchestrator])
        yield stack.enter_context(Client(orchestrator.address, token)), services


@app.command()
def slides(video: Video = None) -> None:
    """A slide lecture through the command, through six services, and rendered again after one correction."""
    video = video or lecture(10, 15)
    with TemporaryDirectory() as name:
        plain, embedded = compare(video, Path(name))
        with server(Path(name), STAGES) as (client, services):
            wording = read_wording(video.with_suffix(".tsv"), None, "zh")
            started = time.perf_counter()
            job = client.wait(submit(client, video, options=OPTIONS, wording=wording).id)
            client.download(job.id, Path(name, "served.mp4"))
            took = time.perf_counter() - started
            print(f"  six services, from upload to download: {took:.1f} s, {took / embedded.seconds:.2f} × the command")
            cpu = Counter({name: each.metric("process_cpu_seconds_total") for name, each in services.items()})
            print("  the stages' shares of their CPU:", *(f"{at} {used / cpu.total():.0%}" for at, used in cpu.items()))
            again = seconds(lambda: _correct(client, job.id))
            print(f"  rendered again after one correction: {again:.1f} s, {again / plain.seconds:.2f} × the transcode")


def _correct(client: Client, job_id: str) -> None:
    found = client.api.get_script(GetScriptRequest(job_id))
    tracks = found.script.tracks
    at = next(at for at in range(len(tracks) // 2, len(tracks)) if tracks[at].painter)
    tracks[at] = replace(tracks[at], translation=Translation("改过的译文", Origin.EDITOR))
    client.api.update_script(UpdateScriptRequest(job_id, found.script, found.revision))
    client.api.render_job(RenderJobRequest(job_id))
    client.wait(job_id)


@app.command()
def rest(video: Video = None) -> None:
    """A slide lecture through `ktrans serve` and its REST API, from upload to download."""
    video = video or lecture(10, 15)
    memory = {pair.source: pair.target for pair in read_wording(video.with_suffix(".tsv"), None, "zh").memory}
    with TemporaryDirectory() as name, Studio(Path(name)) as studio, Browser(studio.url) as browser:
        course = browser.register("admin", studio.code).course(memory=memory)
        started = time.perf_counter()
        browser.get(f"{browser.submit(course, video, review=False).settled().path}/media/output").raise_for_status()
        print(f"{video.name} through REST: {time.perf_counter() - started:.1f} s")


@app.command()
def videos(paths: Annotated[list[Path] | None, typer.Argument()] = None) -> None:
    """Any videos through the command. By default, the slide lecture with a presenter."""
    with TemporaryDirectory() as name:
        for video in paths or [lecture(10, 15, presenter=True)]:
            compare(video, Path(name))


@app.command()
def fidelity(video: Path) -> None:
    """Each second's PSNR in the rows that hold no text, against the transcode's."""
    with TemporaryDirectory() as name:
        plain, ours, saved = (Path(name, each) for each in ("plain.mp4", "ours.mp4", "script.json"))
        transcode(video, plain)
        translate(video, ours, f"--script={saved}")
        tracks, videos = load_script(saved).tracks, [open_video(path) for path in (video, plain, ours)]
        errors = defaultdict(list)
        for (index, source), *others in zip(*(each.decode(range(len(each.times))) for each in videos), strict=True):
            at, rows = videos[0].times[index], np.ones(len(source[0]), np.uint8)
            for block in (t.block for t in tracks if any(a.span.start <= at < a.span.end for a in t.appearances)):
                rows[(block.box.grown(block.line_height) & Box.of(source[0])).slices[0]] = 0
            squares = [cv2.norm(source[0][rows > 0], planes[0][rows > 0], cv2.NORM_L2SQR) for _, planes in others]
            errors[at // SECOND].append(np.divide(squares, rows.sum() * source[0].shape[1]))
    theirs, own = (10 * np.log10(255**2 / (np.array([np.mean(each, axis=0) for each in errors.values()]) + 1e-6))).T
    good = (own > 45) | (own > theirs - 1)
    print(f"{good.sum()} of {len(good)} seconds are above 45 dB, or within 1 dB of the transcode")
    print(f"  the worst has {own.min():.1f} dB, where the transcode has {theirs[own.argmin()]:.1f}")


@app.command()
def image(count: int = 9) -> None:
    """Unseen 1080p slides through TranslateImage, against rapidocr's defaults reading them."""
    from rapidocr import RapidOCR

    pairs = marathon.sentences(8 * (count + 1), seed=1)
    pictures = [marathon.slide(list(pairs)[8 * at : 8 * at + 8]).picture()[..., ::-1] for at in range(count + 1)]
    reader = RapidOCR(params={"Global.log_level": "error"})
    theirs = median([seconds(lambda picture=picture: reader(picture)) for picture in pictures][1:])
    with TemporaryDirectory() as name, server(Path(name)) as (client, _):
        course = client.course("Benchmark")
        client.api.update_wording(UpdateWordingRequest(course, "zh", Wording([Pair(*pair) for pair in pairs.items()])))
        requests = [
            TranslateImageRequest(course, cv2.imencode(".png", each)[1].tobytes(), OPTIONS) for each in pictures
        ]
        ours = median(
            [seconds(lambda request=request: client.api.translate_image(request)) for request in requests][1:]
        )
    print(f"TranslateImage: {ours:.2f} s, {ours / theirs:.2f} × rapidocr's {theirs:.2f} s")


@app.command()
def length() -> None:
    """100 minutes with 600 slides, against 10 minutes with 60. Both are filmed with x264's fastest preset."""
    with TemporaryDirectory() as name:
        short, long = (
            translate(lecture(minutes, 6 * minutes, preset="ultrafast"), Path(name, "out.mp4")) for minutes in (10, 100)
        )
    print(f"10 minutes: {short}\n100 minutes: {long}")
    print(f"  {long.seconds / short.seconds:.1f} × the time, {long.megabytes / short.megabytes:.2f} × the memory")


@app.command()
def start() -> None:
    """`ktrans --help`."""
    print(f"ktrans --help: {median(run(KTRANS, '--help').seconds for _ in range(9)):.2f} s")


if __name__ == "__main__":
    app()
