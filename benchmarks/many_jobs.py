"""Sends many short jobs from many clients to six services on PostgreSQL and S3: `make benchmark-cluster`.

It fails if a job is lost or wrong, if a blob is left, or if a service's memory keeps growing.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import typer

from ktrans.contracts.orchestrator import CreateUserRequest, DeleteJobRequest
from ktrans.contracts.translation import Pair, Wording
from lectures.filming import film
from lectures.slides import Slide, Text
from tests.cluster.cluster import Cluster
from tests.cluster.servers import Postgres, Seaweed
from tests.rpc.lecture import SIZE, output, script_of, submit, translations
from tests.rpc.processes import start_all

GROWTH = 1.1
"""The most that the last quarter's memory may be of the second's. The first quarter fills the caches."""
MIB = 1 << 20


def main(jobs: int = 200, clients: int = 20) -> None:
    with TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        postgres, seaweed = Postgres(folder, stack), Seaweed(folder)
        start_all(stack, [postgres, seaweed])
        cluster = Cluster(folder, stack, postgres, seaweed)
        start_all(stack, cluster.services.values())
        memory: list[dict[str, float]] = []
        # A font cannot be shared by threads.
        lectures = [_lecture(folder, number) for number in range(jobs)]

        def send(client_number: int) -> int:
            """Queues all of one client's jobs, then collects them. Gives the number that came back right."""
            secret = cluster.client.api.create_user(CreateUserRequest(f"client-{client_number}")).secret
            client, right = cluster.connect(secret), 0
            numbers = range(client_number, jobs, clients)
            queued = {n: submit(client, lectures[n], wording=Wording([_title(n)])) for n in numbers}
            for number, job in queued.items():
                is_whole, pair = len(output(client, job)) > 0, _title(number)
                right += is_whole and translations(script_of(client, job)) == {pair.source: pair.target}
                client.api.delete_job(DeleteJobRequest(job.id))
                memory.append(
                    {at: each.metric("process_resident_memory_bytes") for at, each in cluster.services.items()}
                )
            return right

        with ThreadPoolExecutor(clients) as pool:
            right = sum(pool.map(send, range(clients)))
        left, retries = len(seaweed.keys("courses")), cluster.orchestrator.metric("ktrans_step_retries_total")
    print(f"{right} of {jobs} jobs from {clients} clients came back right; {retries:.0f} retries; {left} blobs left")
    sys.exit(not (_is_level(memory) and right == jobs and not left))


def _title(number: int) -> Pair:
    """Each job has its own, so that one job's result cannot pass for another's."""
    return Pair(f"Lecture number {number}", f"第{number}讲")


def _lecture(folder: Path, number: int) -> Path:
    return film(folder / f"{number}.mp4", [(Slide([Text(_title(number).source, 60, 90, 40)], size=SIZE), 30)])


def _is_level(memory: list[dict[str, float]]) -> bool:
    print("Median resident MiB in each quarter of the jobs")
    size, level = len(memory) // 4, True
    for name in memory[0]:
        quarters = [median(each[name] for each in memory[at * size : (at + 1) * size]) / MIB for at in range(4)]
        print(f"{name:<14}" + "".join(f"{value:6.0f}" for value in quarters))
        level &= quarters[3] <= GROWTH * quarters[1]
    return level


if __name__ == "__main__":
    typer.run(main)
