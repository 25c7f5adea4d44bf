"""The shapes in which each of this project's networks is exported, served and called."""

from dataclasses import dataclass

ANY = -1


@dataclass(frozen=True)
class Signature:
    """Shapes leave out the batch. Every tensor is float32."""

    name: str
    inputs: dict[str, tuple[int, ...]]
    outputs: dict[str, tuple[int, ...]]
    widths: tuple[int, ...] = ()
    """The sizes that callers give to an axis of ANY. Only equal shapes share a batch, so there are few."""

    def shapes(self, width: int) -> dict[str, tuple[int, ...]]:
        return {name: tuple(width if size == ANY else size for size in shape) for name, shape in self.inputs.items()}


FACE_READER = Signature("face_reader", {"ink": (2, 48, 128)}, {"logits": (10,)})
GENERATOR = Signature(
    "generator",
    {"style": (5, 64, 256), "content": (3, 64, ANY)},
    {"layers": (3, 64, ANY), "colours": (4, 3)},
    widths=(256, 512, 1024),
)
SEGMENTER = Signature(
    "segmenter",
    {"strip": (3, 64, ANY)},
    {"labels": (11, 64, ANY), "columns": (10, ANY)},
    widths=(192, 256, 384, 512, 640, 768, 1024, 1280, 1536, 2048, 3072, 4096),
)
JOINER = Signature("joiner", {"features": (83,)}, {"logits": (1,)})
TRAINED = {signature.name: signature for signature in (FACE_READER, GENERATOR, SEGMENTER, JOINER)}
