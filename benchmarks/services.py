"""Each stage's latency and throughput over gRPC, at 1, 4 and 16 callers: `make bench-services`."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.speed import seconds
from ktrans.contracts import wire
from ktrans.contracts.fusion import EraseRequest
from ktrans.contracts.geometry import Box
from ktrans.contracts.keyframes import GrabRequest
from ktrans.contracts.ocr import ReadRequest
from ktrans.contracts.style import DrawRequest, ReadStylesRequest, Subject
from ktrans.contracts.translation import Pair, Passage, TranslateRequest, Wording
from ktrans.imaging.lines import surroundings
from ktrans.pipeline.stages import Stages
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from lectures import marathon
from lectures.filming import film
from tests.rpc.processes import SECRET, STAGES, Service, settings, start_all

CALLERS = (1, 4, 16)
CALLS = 16


def main() -> None:
    with TemporaryDirectory() as name, ExitStack() as stack:
        store = Path(name, "store")
        services = {at: Service(at, Path(name), settings(store=store, secret=SECRET)) for at in STAGES}
        start_all(stack, services.values())
        addresses = {at: service.address for at, service in services.items()}
        stages = Stages(Settings(store=store, secret=SECRET, **addresses), BlobStore(store))
        print_header()
        for title, call in _calls(stages, Path(name)).items():
            print(f"| {title} |", " | ".join(measure(call, callers) for callers in CALLERS), "|", flush=True)


def print_header() -> None:
    print("| Call |", " | ".join(f"{count} at once" for count in CALLERS), "|\n| --- | --- | --- | --- |")


def _calls(stages: Stages, folder: Path) -> dict[str, Callable[[], object]]:
    """All for one 1080p slide of five lines."""
    pairs = marathon.sentences(5)
    still = marathon.slide(list(pairs)).picture()
    stages.blobs.add("video", film(folder / "slide.mp4", [(still, 30)]))
    stages.blobs.put("wording", wire.dumps(Wording([Pair(*pair) for pair in pairs.items()])))
    blocks = stages.ocr.read(ReadRequest(still)).blocks
    plain = ReadStylesRequest([still], [Subject(block, [0]) for block in blocks])
    words = TranslateRequest([Passage(block.text) for block in blocks], "zh", translator="none", wording_key="wording")
    answers = zip(
        plain.subjects,
        stages.style.read_styles(plain).styles,
        stages.translation.translate(words).translations,
        strict=True,
    )
    drawn = DrawRequest([still], [replace(each, style=style, translation=text) for each, style, text in answers], "zh")
    box = surroundings(blocks[0].lines, Box.of(still))
    return {
        "keyframes Grab": lambda: stages.keyframes.grab(GrabRequest("video", 0)),
        "ocr Read": lambda: stages.ocr.read(ReadRequest(still)),
        "translation Translate, from the memory": lambda: stages.translation.translate(words),
        "style ReadStyles": lambda: stages.style.read_styles(plain),
        "style Draw": lambda: stages.style.draw(drawn),
        "fusion Erase, the title": lambda: stages.fusion.erase(EraseRequest(box, still[box.slices], blocks[0].lines)),
    }


def measure(call: Callable[[], object], callers: int) -> str:
    call()
    started = time.perf_counter()
    with ThreadPoolExecutor(callers) as pool:
        latencies = list(pool.map(lambda _: seconds(call), range(CALLS)))
    return f"{median(latencies) * 1000:,.0f} ms, {CALLS / (time.perf_counter() - started):.1f}/s"


if __name__ == "__main__":
    main()
