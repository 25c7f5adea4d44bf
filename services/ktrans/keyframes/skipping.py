"""Passes over the rest of a group of pictures when its packets show that nothing happens in it.

An encoder that is given a still picture settles into a few tiny packets, over and over. Once such packets have been
decoded and seen to change nothing, a tail that holds only packets of exactly those sizes need not be decoded: any
change, however small, takes more bytes. The next key packet is always decoded, and compared as usual.
"""

from collections.abc import Iterator

from ktrans.video.source import SEEK_FRAMES, Video

PROOF_FRAMES = 24
"""Still frames in a row from which the sizes are learned. Encoders' patterns of frame types repeat within this."""
LAST_FRAMES = 3
"""The pattern breaks at the end of a group, so these need only be no larger."""
IDLE_BYTES, IDLE_PIXELS_PER_BYTE = 32, 5000
"""The most that an idle packet takes, 450 bytes at 1080p. A padded stream has few sizes too, but large ones."""


class Skipper:
    def __init__(self, video: Video, frames: range) -> None:
        self._video, self._frames = video, frames
        self._largest = IDLE_BYTES + video.width * video.height // IDLE_PIXELS_PER_BYTE
        self._still = 0
        self.following = frames.start
        """The next frame to decode; past the end if there is none."""

    def __iter__(self) -> Iterator[int]:
        while self.following < self._frames.stop:
            yield self.following

    def passed(self, index: int, *, at_rest: bool) -> None:
        """`at_rest` says that this frame repeated the one before, and that nothing waits to be read."""
        self._still = self._still + 1 if at_rest else 0
        self.following = index + 1
        if self._still >= PROOF_FRAMES:
            sizes, end = self._video.packet_sizes, min(self._video.entry_after(index), self._frames.stop)
            idle = {size for size in sizes[index + 1 - PROOF_FRAMES : index + 1] if size <= self._largest}
            if end - index <= SEEK_FRAMES or not idle or max(sizes[end - LAST_FRAMES : end]) > max(idle):
                return
            if all(sizes[at] in idle for at in range(index + 1, end - LAST_FRAMES)):
                self.following = end
