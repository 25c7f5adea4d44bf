"""Every setting, read from `KTRANS_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, FilePath, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict


class Settings(BaseSettings):
    """A stage with an address runs there; a stage without one runs in this process."""

    model_config = SettingsConfigDict(env_prefix="KTRANS_", env_ignore_empty=True)

    keyframes: str | None = None
    ocr: str | None = None
    translation: str | None = None
    style: str | None = None
    fusion: str | None = None
    triton: str | None = None
    """The gRPC address of a Triton server, which then runs the image networks."""

    store: Path = Field(default_factory=lambda: user_data_path("ktrans") / "blobs")
    """The folder of blobs that separate services share, and of the SQLite database. With a bucket, local copies."""
    bucket: str | None = None
    """`s3://BUCKET[/PREFIX]`, which then holds the blobs. The `AWS_*` variables say where it is, and the keys."""
    database: SecretStr | None = None
    """`postgresql://USER:PASSWORD@HOST/NAME`."""
    cache: Path = Field(default_factory=lambda: user_cache_path("ktrans"))
    """Converted models and the font index. Safe to delete."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    translators: list[str] = []
    """The translator specs that callers may ask for, besides `auto` and `none`."""
    llm_key: SecretStr | None = None
    """The API key of the OpenAI-compatible servers among them."""
    deadline_seconds: float = Field(default=900, gt=0)
    grace_seconds: float = Field(default=25, ge=0)
    preload: list[str] = []
    """What the translation service loads before it is ready: `en:zh` for `auto`, or `en:zh=SPEC`."""
    paddleocr: str | None = None
    """`hub`, or a folder with `det` and `rec` in it: OCR then runs on the `paddleocr` package."""

    token: SecretStr | None = None
    """A user's, for `--server`."""
    secret: SecretStr | None = Field(default=None, min_length=16)
    """The cluster's, which the orchestrator shows to the stages."""
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None
    tls_ca: FilePath | None = None
    """With this, calls to other services use TLS, and trust this authority alone."""
    plaintext: bool = False
    """Lets `--server` send its token to another machine without TLS."""

    orchestrator: str | None = None
    """Its gRPC address, for a gateway. Default: its port on loopback."""
    open_sign_up: bool = False
    """Anyone who reaches the page may register, once the first account exists."""

    executor: str | None = None
    """This orchestrator's name among the others. By default its host's name and its port."""
    takeover_seconds: float = Field(default=60, gt=0)
    """An orchestrator that has been silent for this long loses its jobs to the others."""
    jobs_at_once: int = Field(default=2, ge=1)
    """On each orchestrator."""
    segments_at_once: int = Field(default=2, ge=1)
    """Of one job. With two, one decodes and paints while the other encodes."""
    scan_seconds: float = Field(default=120, ge=1)
    """A server scans a longer video in segments of this length."""
    max_upload_bytes: int = Field(default=20 << 30, gt=0)
    max_video_seconds: float = Field(default=6 * 3600, gt=0)
    max_frame_pixels: int = Field(default=4096 * 2304, gt=0)
    max_queued_jobs: int = Field(default=1000, gt=0)
    """Of one user, waiting or running."""
