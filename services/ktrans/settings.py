"""Every setting, read from `KTRANS_*` environment variables."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path, user_data_path
from pydantic import Field, SecretStr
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
    """The folder of blobs that separate services share."""
    cache: Path = Field(default_factory=lambda: user_cache_path("ktrans"))
    """Converted models and the font index. Safe to delete."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    translators: list[str] = []
    """The translator specs that callers may ask for, besides `auto` and `none`."""
    llm_key: SecretStr | None = None
    """The API key of the OpenAI-compatible servers among them."""
    deadline_seconds: float = Field(default=900, gt=0)
    grace_seconds: float = Field(default=25, ge=0)
