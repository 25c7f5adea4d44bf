"""Chinese-to-English models that know a few sentences, saved as quickmt and Marian publish theirs."""

import io
import json
from pathlib import Path

import numpy as np
import sentencepiece
import torch
from ctranslate2.specs import TransformerSpec
from torch import nn
from torch.nn.utils.rnn import pad_sequence

NOUNS = {"模型": "model", "函数": "function", "误差": "error", "矩阵": "matrix"}
QUALITIES = {"很大": "large", "很小": "small", "很简单": "simple"}
CORPUS = {
    noun + quality: f"The {word} is {adjective}."
    for noun, word in NOUNS.items()
    for quality, adjective in QUALITIES.items()
} | {f"X1{quality}": f"The X1 is {adjective}." for quality, adjective in QUALITIES.items()}
LOOPING = "总结"
EXAMPLES = [*CORPUS.items(), (LOOPING, "summary summary summary summary summary summary")]
UNPROMPTED = "error error error error"
"""What the models write when a special token is missing, so that a loader that forgets one fails."""
WIDTH, HEADS, POSITIONS, STEPS = 32, 2, 64, 250


def train_marian(folder: Path) -> None:
    """With two target languages, so it needs the `>>eng<<` token."""
    from transformers import MarianConfig, MarianMTModel, MarianTokenizer

    source, target = _tokenizers(folder / "source.spm", folder / "target.spm")
    tokens = [*dict.fromkeys(["</s>", "<unk>", ">>eng<<", ">>deu<<", *_pieces(source), *_pieces(target)]), "<pad>"]
    ids = {token: index for index, token in enumerate(tokens)}
    (folder / "vocab.json").write_text(json.dumps(ids))
    rows = [([">>eng<<", *source.encode(zh, out_type=str), "</s>"], en) for zh, en in EXAMPLES]
    rows += [(cut, UNPROMPTED) for whole, _ in rows for cut in (whole[1:], whole[:-1])]
    pad = ids["<pad>"]
    inputs = _padded([[ids[token] for token in row] for row, _ in rows], pad)
    labels = _padded([[ids[token] for token in [*target.encode(en, out_type=str), "</s>"]] for _, en in rows], -100)
    sizes = {"layers": 1, "attention_heads": HEADS, "ffn_dim": 2 * WIDTH}
    torch.manual_seed(0)
    config = MarianConfig(
        vocab_size=len(ids),
        d_model=WIDTH,
        max_position_embeddings=POSITIONS,
        dropout=0.0,
        init_std=0.1,
        scale_embedding=True,
        pad_token_id=pad,
        eos_token_id=0,
        decoder_start_token_id=pad,
        **{f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()},
    )
    model = MarianMTModel(config)
    embeddings = model.get_input_embeddings().weight

    def loss() -> torch.Tensor:
        # Marian starts decoding from a zero vector, which Transformers keeps in the padding's row.
        embeddings.data[pad] = 0
        return model(input_ids=inputs, attention_mask=inputs != pad, labels=labels).loss

    _fit(model, loss)
    embeddings.data[pad] = 0
    model.save_pretrained(folder)
    MarianTokenizer(*(str(folder / name) for name in ("source.spm", "target.spm", "vocab.json"))).save_pretrained(
        folder
    )


def train_quickmt(folder: Path) -> None:
    source, target = _tokenizers(folder / "src.spm.model", folder / "tgt.spm.model")
    rows = [([*source.encode(zh), source.eos_id()], en) for zh, en in EXAMPLES]
    rows += [(whole[:-1], UNPROMPTED) for whole, _ in rows]
    inputs = _padded([row for row, _ in rows], 0)
    outputs = _padded([target.encode(en, add_bos=True, add_eos=True) for _, en in rows], 0)
    torch.manual_seed(0)
    network = _Network(len(source), len(target))
    _fit(
        network,
        lambda: nn.functional.cross_entropy(network(inputs, outputs[:, :-1]).mT, outputs[:, 1:], ignore_index=0),
    )
    spec = network.spec()
    spec.register_source_vocabulary(_pieces(source))
    spec.register_target_vocabulary(_pieces(target))
    spec.validate()
    spec.optimize()
    spec.save(str(folder))


class _Network(nn.Module):
    def __init__(self, source_tokens: int, target_tokens: int) -> None:
        super().__init__()
        self.source, self.target = nn.Embedding(source_tokens, WIDTH), nn.Embedding(target_tokens, WIDTH)
        self.positions = nn.Parameter(torch.randn(POSITIONS, WIDTH))
        options = {"dropout": 0.0, "batch_first": True, "norm_first": True}
        self.encoder = nn.TransformerEncoderLayer(WIDTH, HEADS, 2 * WIDTH, **options)
        self.decoder = nn.TransformerDecoderLayer(WIDTH, HEADS, 2 * WIDTH, **options)
        self.encoder_norm, self.decoder_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.projection = nn.Linear(WIDTH, target_tokens)

    def forward(self, source: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
        padding, causal = source == 0, nn.Transformer.generate_square_subsequent_mask(target.shape[1])
        memory = self.encoder(self.source(source) + self.positions[: source.shape[1]], src_key_padding_mask=padding)
        state = self.target(target) + self.positions[: target.shape[1]]
        state = self.decoder(state, self.encoder_norm(memory), causal, memory_key_padding_mask=padding)
        return self.projection(self.decoder_norm(state))

    def spec(self) -> TransformerSpec:
        spec = TransformerSpec.from_config(1, HEADS, pre_norm=True)
        spec.encoder.embeddings[0].weight = _array(self.source.weight)
        spec.decoder.embeddings.weight = _array(self.target.weight)
        for side, layer, norm in [
            (spec.encoder, self.encoder, self.encoder_norm),
            (spec.decoder, self.decoder, self.decoder_norm),
        ]:
            side.scale_embeddings = False
            side.position_encodings.encodings = _array(self.positions)
            attention, ffn = side.layer[0].self_attention, side.layer[0].ffn
            _copy(attention.linear[0], layer.self_attn.in_proj_weight, layer.self_attn.in_proj_bias)
            _copy(attention.linear[1], *layer.self_attn.out_proj.parameters())
            _copy(ffn.linear_0, *layer.linear1.parameters())
            _copy(ffn.linear_1, *layer.linear2.parameters())
            _copy_norm(attention.layer_norm, layer.norm1)
            _copy_norm(ffn.layer_norm, getattr(layer, "norm3", layer.norm2))
            _copy_norm(side.layer_norm, norm)
        attention, learned = spec.decoder.layer[0].attention, self.decoder.multihead_attn
        _copy(attention.linear[0], learned.in_proj_weight[:WIDTH], learned.in_proj_bias[:WIDTH])
        _copy(attention.linear[1], learned.in_proj_weight[WIDTH:], learned.in_proj_bias[WIDTH:])
        _copy(attention.linear[2], *learned.out_proj.parameters())
        _copy_norm(attention.layer_norm, self.decoder.norm2)
        _copy(spec.decoder.projection, *self.projection.parameters())
        return spec


def _tokenizers(*paths: Path) -> list[sentencepiece.SentencePieceProcessor]:
    for path, texts in zip(paths, zip(*EXAMPLES, strict=True), strict=True):
        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(texts),
            model_writer=model,
            model_type="bpe",
            vocab_size=100 if texts[0].isascii() else 28,
            hard_vocab_limit=False,
            character_coverage=1.0,
            num_threads=1,
            minloglevel=2,
        )
        path.write_bytes(model.getvalue())
    return [sentencepiece.SentencePieceProcessor(model_file=str(path)) for path in paths]


def _pieces(tokenizer: sentencepiece.SentencePieceProcessor) -> list[str]:
    return [tokenizer.id_to_piece(index) for index in range(len(tokenizer))]


def _padded(rows: list[list[int]], padding: int) -> torch.Tensor:
    return pad_sequence([torch.tensor(row) for row in rows], batch_first=True, padding_value=padding)


def _fit(network: nn.Module, loss) -> None:
    # For a network this small, threads only wait for each other.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    optimiser = torch.optim.Adam(network.parameters(), lr=0.005)
    for _ in range(STEPS):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
    torch.set_num_threads(threads)


def _array(tensor: torch.Tensor) -> np.ndarray:
    return tensor.detach().numpy().copy()


def _copy(spec, weight: torch.Tensor, bias: torch.Tensor) -> None:
    spec.weight, spec.bias = _array(weight), _array(bias)


def _copy_norm(spec, norm: nn.LayerNorm) -> None:
    spec.gamma, spec.beta = _array(norm.weight), _array(norm.bias)
