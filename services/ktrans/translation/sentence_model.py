"""A quickmt, Marian or T5 model on CTranslate2: strings in, scored strings out."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import ctranslate2
from langcodes import Language
from sentencepiece import SentencePieceProcessor

from ktrans.errors import ModelError
from ktrans.language.tags import base_of, language_name
from ktrans.translation.model_files import ORIGINAL_CONFIG

BEAM = 4
BATCH_TOKENS = 1024
OUTPUT_TOKENS_PER_INPUT = 3
OUTPUT_TOKENS_EXTRA = 12
"""Enough for any correct translation. It cuts off a model that repeats itself."""
END = "</s>"
TOKENIZERS = [("src.spm.model", "tgt.spm.model"), ("source.spm", "target.spm"), ("spiece.model", "spiece.model")]
"""As quickmt, Marian and T5 name them."""


@dataclass(frozen=True)
class Hypothesis:
    text: str
    score: float
    """The mean log-probability of its tokens."""


class SentenceModel:
    def __init__(self, name: str, folder: Path, device: str) -> None:
        self.name = name
        self._folder = folder
        names = next((pair for pair in TOKENIZERS if all((folder / file).is_file() for file in pair)), None)
        if names is None:
            raise ModelError(f"{name} has no SentencePiece tokenizer of quickmt, Marian or T5")
        try:
            self._encoder, self._decoder = (SentencePieceProcessor(model_file=str(folder / file)) for file in names)
            self._network = ctranslate2.Translator(str(folder), device=device, compute_type="auto")
            config = json.loads((folder / "config.json").read_bytes())
        except (OSError, RuntimeError, ValueError) as error:
            raise ModelError(f"{name} cannot be loaded: {str(error).splitlines()[0]}") from error
        # All three kinds are trained with an end token, which their own Python tokenizers add and SentencePiece omits.
        self._suffix = [] if config.get("add_source_eos") else [END]
        self._is_t5 = names == TOKENIZERS[2]

    def prompt(self, source: str, target: str) -> list[str]:
        """The tokens that ask this model for a language pair."""
        return self._t5_prompt(source, target) if self._is_t5 else self._marian_prompt(target)

    def can_read(self, text: str) -> bool:
        return self._encoder.unk_id() not in self._encoder.encode(text)

    def decode(self, texts: list[str], prompt: list[str]) -> list[list[Hypothesis]]:
        """Several translations of each text, the likeliest first."""
        inputs = self._encoder.encode(texts, out_type=str)
        results = self._network.translate_batch(
            [[*prompt, *tokens, *self._suffix] for tokens in inputs],
            beam_size=BEAM,
            num_hypotheses=BEAM,
            max_batch_size=BATCH_TOKENS,
            batch_type="tokens",
            max_decoding_length=OUTPUT_TOKENS_PER_INPUT * max(map(len, inputs), default=0) + OUTPUT_TOKENS_EXTRA,
            return_scores=True,
        )
        return [
            [
                Hypothesis(self._decoder.decode(tokens).replace("▁", " "), score)
                for tokens, score in zip(result.hypotheses, result.scores, strict=True)
                if math.isfinite(score)
            ]
            for result in results
        ]

    def surprise(self, texts: list[str], translation: str, prompt: list[str]) -> list[list[tuple[str, float]]]:
        """For each text, the translation's tokens, each with how unlikely the text makes it, in nats."""
        tokens = self._decoder.encode(translation, out_type=str)
        inputs = [[*prompt, *pieces, *self._suffix] for pieces in self._encoder.encode(texts, out_type=str)]
        results = self._network.score_batch(inputs, [tokens] * len(texts))
        return [[(t.replace("▁", ""), -p) for t, p in zip(tokens, r.log_probs, strict=False)] for r in results]

    def _t5_prompt(self, source: str, target: str) -> list[str]:
        tasks = self._json(ORIGINAL_CONFIG).get("task_specific_params") or {}
        if task := tasks.get(f"translation_{base_of(source)}_to_{base_of(target)}"):
            prefix = task["prefix"]
        elif tasks:
            raise ModelError(f"{self.name} does not translate {language_name(source)} to {language_name(target)}")
        else:
            prefix = f"translate {language_name(base_of(source))} to {language_name(base_of(target))}: "
        return self._encoder.encode(prefix, out_type=str)

    def _marian_prompt(self, target: str) -> list[str]:
        """Models with several target languages take the one wanted as a first token."""
        offered = {token for token in self._json("vocab.json") if token.startswith(">>") and token.endswith("<<")}
        if not offered:
            return []
        base = base_of(target)
        codes = ["cmn_Hans", "zho"] if base == "zh" else [Language.get(base).to_alpha3(), base]
        if wanted := [f">>{code}<<" for code in codes if f">>{code}<<" in offered]:
            return wanted[:1]
        raise ModelError(f"{self.name} does not translate to {language_name(target)}")

    def _json(self, name: str) -> dict:
        path = self._folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}
