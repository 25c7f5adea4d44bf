"""What each service uses for 1080p lectures: `make benchmark-cluster`. The manifests' requests come from this."""

import re
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ktrans.contracts.orchestrator import JobOptions
from lectures.filming import Shot, film
from lectures.slides import Slide, Text, texture
from tests.cluster.cluster import Cluster
from tests.cluster.servers import Postgres, Seaweed
from tests.rpc.lecture import submit
from tests.rpc.processes import Service, start_all

MODEL = "google-t5/t5-small"
SIZE, RATE, INSET = (1920, 1080), 30, 320
SLIDE_SECONDS = 10
JOBS = 2
"""As many as one orchestrator runs at once."""
TOPICS = ("Sorting", "Searching", "Hashing", "Counting", "Merging", "Caching")
POINTS = ("needs little memory", "works on long lists", "can be done in parallel", "is easy to test", "saves time")


def main() -> None:
    with TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        lecture = film(folder / "lecture.mp4", _shots(), RATE)
        postgres, seaweed = Postgres(folder, stack), Seaweed(folder)
        start_all(stack, [postgres, seaweed])
        chosen = {"translators": f'["{MODEL}"]', "preload": f'["en:de={MODEL}"]', "segments_at_once": 4}
        cluster = Cluster(folder, stack, postgres, seaweed, **chosen)
        start_all(stack, cluster.services.values())
        idle = {name: _use(service) for name, service in cluster.services.items()}
        options = JobOptions("de", "en", MODEL)
        for job in [submit(cluster.client, lecture, options=options, wording=None) for _ in range(JOBS)]:
            cluster.client.wait(job.id)
        print(f"{'':<14}{'Idle MiB':>10}{'Peak MiB':>10}{'CPU s a minute of video':>26}")
        minutes = JOBS * len(TOPICS) * SLIDE_SECONDS / 60
        for name, service in cluster.services.items():
            _, peak, seconds = _use(service)
            print(f"{name:<14}{idle[name][0]:10.0f}{peak:10.0f}{(seconds - idle[name][2]) / minutes:26.1f}")


def _shots() -> Iterator[Shot]:
    """Six lines a slide, and footage in a corner, so that no frame repeats another."""
    footage = texture((SIZE[0], INSET), (120, 110, 100), 30, 12)
    for topic in TOPICS:
        points = [Text(f"{topic} {point}", 160, 320 + 110 * row, 48, bullet="•") for row, point in enumerate(POINTS)]
        picture = Slide([Text(f"{topic} in practice", 120, 160, 72, bold=True), *points], size=SIZE).picture()
        for frame in range(SLIDE_SECONDS * RATE):
            picture[-INSET:, -INSET:] = np.roll(footage, 4 * frame, axis=1)[:, :INSET]
            yield picture, 1


def _use(service: Service) -> tuple[float, float, float]:
    """Resident MiB now and at their peak, and CPU seconds so far."""
    status = dict(re.findall(r"(Vm\w+):\s+(\d+)", Path(f"/proc/{service.process.pid}/status").read_text()))
    return int(status["VmRSS"]) / 1024, int(status["VmHWM"]) / 1024, service.metric("process_cpu_seconds_total")


if __name__ == "__main__":
    main()
