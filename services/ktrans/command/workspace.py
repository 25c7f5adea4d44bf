"""Opens files on this machine as jobs, and cleans up after them."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ktrans.contracts import wire
from ktrans.contracts.translation import Wording
from ktrans.errors import InputError, OutputError, UsageError
from ktrans.imaging.images import check_image_output, is_image
from ktrans.pipeline.image_source import ImageSource
from ktrans.pipeline.job import Medium, Pipeline, Report
from ktrans.pipeline.stages import Stages, any_remote
from ktrans.pipeline.video_source import VideoSource
from ktrans.settings import Settings
from ktrans.storage.blobs import BlobStore
from ktrans.storage.store import open_store
from ktrans.video.join import check_container


class Workspace:
    """Models are loaded once, however many files are opened."""

    def __init__(self, settings: Settings) -> None:
        self._stack = ExitStack()
        self._shared = any_remote(settings)
        self._prefix = f"jobs/{secrets.token_hex(8)}"
        # Not the system's temporary folder, which is often in memory.
        settings.cache.mkdir(parents=True, exist_ok=True)
        if self._shared:
            blobs = open_store(settings)
        else:
            blobs = BlobStore(Path(self._stack.enter_context(TemporaryDirectory(dir=settings.cache))))
        self.stages = Stages(settings, blobs)
        self._stack.callback(self.stages.blobs.delete, self._prefix)

    def __enter__(self) -> Workspace:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def add_wording(self, wording: Wording) -> str:
        key = f"{self._prefix}/wording-{secrets.token_hex(4)}"
        self.stages.blobs.put(key, wire.dumps(wording))
        return key

    @contextmanager
    def pipeline(self, source: Path, output: Path | None, report: Report) -> Iterator[Pipeline]:
        """`output` is checked at once, so that no work is done for a file that cannot be written."""
        if not source.is_file():
            raise InputError(f"{source}: there is no such file")
        blobs, prefix = self.stages.blobs, f"{self._prefix}/{secrets.token_hex(4)}"
        key = f"{prefix}/source"
        try:
            blobs.add(key, source, link=not self._shared)
            medium: Medium
            if is_image(source):
                medium = ImageSource(blobs, key, prefix)
                if output:
                    check_image_output(output)
            else:
                medium = video_source = VideoSource(self.stages, key, prefix)
                if output:
                    check_container(video_source.video, output)
            yield Pipeline(self.stages, medium, prefix, report)
        except InputError as error:
            raise InputError(f"{source}: {error}") from error
        finally:
            blobs.delete(prefix)


def check_outputs(outputs: list[Path], inputs: list[Path]) -> None:
    """No output may replace an input or another output, and each must have a folder to go to."""
    taken = {path.resolve(): "an input" for path in inputs}
    for output in outputs:
        clash = taken.get(output.resolve())
        if clash or (output.exists() and any(path.exists() and output.samefile(path) for path in inputs)):
            raise UsageError(f"cannot write {output}: it is also {clash or 'an input'}")
        if output.is_dir():
            raise UsageError(f"cannot write {output}: it is a folder")
        try:
            output.parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(dir=output.parent):
                taken[output.resolve()] = "another output"
        except OSError as error:
            raise OutputError(f"cannot write {output}: {error.strerror}") from error
