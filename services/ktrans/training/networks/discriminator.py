"""The discriminator, with the paper's imposed sequential attention and its heads for each character."""

from dataclasses import dataclass
from itertools import pairwise

import torch
from torch import Tensor, nn

from ktrans.training.networks.generator import LEAK
from ktrans.training.synthesis.pairs import HEIGHT, WIDTH

START, END, FIRST_CHARACTER = 0, 1, 2  # The paper's numbering of the vocabulary.
HALVINGS = 4


@dataclass(frozen=True)
class Verdict:
    """Logits. All but `real` are batch x classes x characters."""

    real: Tensor
    text: Tensor | None
    colour: Tensor
    font: Tensor


class SequentialAttention(nn.Module):
    """Visits the characters in writing order, each step's gaze led by the character before and a GRU's state."""

    def __init__(self, size: int, places: int, vocabulary: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, size)
        self.gaze = nn.Linear(2 * size, places)
        self.combine = nn.Linear(2 * size, size)
        self.gru = nn.GRUCell(size, size)
        self.text = nn.Linear(size, vocabulary)

    def forward(self, places: Tensor, previous: Tensor) -> tuple[Tensor, Tensor]:
        """`places` is E_o and `previous` is E_in. Gives each character's features, and the logits of its text."""
        hidden = places.new_zeros(len(places), self.gru.hidden_size)
        glimpses, states = [], []
        for embedded in self.embedding(previous).unbind(1):  # Equation 2.
            weights = self.gaze(torch.cat([embedded, hidden], 1)).softmax(1)  # Equation 3.
            glimpse = (weights[..., None] * places).sum(1)  # Equation 4.
            hidden = self.gru(self.combine(torch.cat([glimpse, embedded], 1)), hidden)  # Equations 5 and 6.
            glimpses.append(glimpse)
            states.append(hidden)
        return torch.stack(glimpses, 2), self.text(torch.stack(states, 1)).transpose(1, 2)


def image_encoder(widths: tuple[int, ...]) -> nn.Sequential:
    convs = (nn.Conv2d(a, b, 4, 2, 1) for a, b in pairwise((3, *widths[-HALVINGS:])))
    return nn.Sequential(*(layer for conv in convs for layer in (conv, nn.LeakyReLU(LEAK))))


class Discriminator(nn.Module):
    def __init__(self, widths: tuple[int, ...], characters: int, colours: int, fonts: int, *, attends: bool) -> None:
        super().__init__()
        size, places = widths[-1], (HEIGHT >> HALVINGS) * (WIDTH >> HALVINGS)
        self.encoder = image_encoder(widths)
        self.real = nn.Conv2d(size, 1, 3, padding=1)
        self.attention = SequentialAttention(size, places, FIRST_CHARACTER + characters) if attends else None
        self.colour, self.font = (
            nn.Sequential(nn.Conv1d(size, size, 1), nn.LeakyReLU(LEAK), nn.Conv1d(size, classes, 1))
            for classes in (colours, fonts)
        )

    def forward(self, image: Tensor, previous: Tensor) -> Verdict:
        features = self.encoder(2 * image - 1)
        if self.attention:
            glimpses, text = self.attention(features.flatten(2).transpose(1, 2), previous)
        else:
            glimpses, text = features.mean((2, 3))[..., None].expand(-1, -1, previous.shape[1]), None
        return Verdict(self.real(features), text, self.colour(glimpses), self.font(glimpses))
