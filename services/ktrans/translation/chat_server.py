"""An OpenAI-compatible server, such as vLLM, Ollama or llama.cpp: messages in, text out."""

from typing import Any
from urllib.parse import unquote, urlsplit

import openai

from ktrans.errors import ModelError, ServiceError, UsageError

RETRIES = 5
"""After a 429, a 5xx or a lost connection. The client waits as the server asks, or else longer each time."""
TIMEOUT_SECONDS = 300
"""A large model on a CPU takes minutes for a full slide."""
LISTED_MODELS = 5


class ChatServer:
    """For a spec such as `http://localhost:11434/v1#qwen3`. Without a name, the server's only model is used."""

    def __init__(self, spec: str, key: str | None) -> None:
        try:
            parts = urlsplit(spec)
            host = parts.netloc.rpartition("@")[2]
            if not parts.hostname or parts.port == 0:
                raise ValueError("it names no server")
        except ValueError as error:
            raise UsageError(f"the translator's URL cannot be used: {error}") from error
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        self._where = f"{parts.scheme}://{host}{path}"
        # Given no key, the client would send OPENAI_API_KEY to whatever server this is.
        self._client = openai.OpenAI(
            base_url=f"{parts.scheme}://{parts.netloc}{path}",
            api_key=key or "none",
            max_retries=RETRIES,
            timeout=TIMEOUT_SECONDS,
        )
        self._takes_options = True
        self.model = unquote(parts.fragment) or self._only_model()

    def ask(self, instructions: str, message: str, schema: dict[str, Any], most_tokens: int) -> str:
        """The reply, which a server that can enforce the schema has made to fit it."""
        plain: dict[str, Any] = {
            "model": self.model,
            "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": message}],
        }
        shape = {"type": "json_schema", "json_schema": {"name": "translations", "strict": True, "schema": schema}}
        options = {"temperature": 0, "max_tokens": most_tokens, "response_format": shape}
        try:
            if self._takes_options:
                try:
                    return self._complete(plain | options)
                except openai.BadRequestError, openai.UnprocessableEntityError:
                    # Older servers refuse schemas, and reasoning models refuse the other two.
                    reply = self._complete(plain)
                    self._takes_options = False
                    return reply
            return self._complete(plain)
        except (openai.APIError, ValueError) as error:
            raise self._failure(error) from error

    def _complete(self, request: dict[str, Any]) -> str:
        choices = getattr(self._client.chat.completions.create(**request), "choices", None)
        if not choices:
            raise ValueError("no choices")
        return getattr(choices[0].message, "content", None) or ""

    def _only_model(self) -> str:
        try:
            names = [model.id for model in self._client.models.list().data]
        except (openai.APIError, ValueError, AttributeError, TypeError) as error:
            raise self._failure(error) from error
        if len(names) != 1:
            offered = ", ".join(names[:LISTED_MODELS]) or "no model"
            raise UsageError(f"{self._where} offers {offered}; name one, as in {self._where}#NAME")
        return names[0]

    def _failure(self, error: Exception) -> ModelError | ServiceError:
        if isinstance(error, openai.APIConnectionError):
            return ServiceError(f"the translator at {self._where} does not answer")
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            return ModelError(f"the translator at {self._where} refuses the key; set KTRANS_LLM_KEY")
        if not isinstance(error, openai.APIStatusError):
            return ModelError(f"{self._where} does not answer as an OpenAI-compatible server")
        said = error.body.get("message", "") if isinstance(error.body, dict) else ""
        message = f"the translator at {self._where} answered {error.status_code} {' '.join(str(said).split())[:200]}"
        busy = isinstance(error, openai.RateLimitError | openai.InternalServerError)
        return (ServiceError if busy else ModelError)(message.strip())
