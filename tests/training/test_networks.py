import pytest
import torch

from ktrans.training.networks.discriminator import Discriminator
from ktrans.training.networks.generator import AdaIN, Generator
from ktrans.training.recipe import SCALES, Preset


def test_the_paper_preset_has_the_channels_of_table_1():
    scale = SCALES[Preset.PAPER]
    with torch.device("meta"):
        generator = Generator(scale.widths, scale.style_widths)
    convs = [*generator.content_encoder.blocks, *(up.conv for up in generator.decoder), generator.rc]
    assert [(conv.in_channels, conv.out_channels) for conv in convs] == [
        (3, 64), (64, 128), (128, 256), (256, 512), (512, 1024),
        (2048, 512), (1024, 256), (512, 128), (256, 64), (128, 64), (64, 3),
    ]  # fmt: skip


def test_adain_gives_features_the_statistics_of_the_style():
    adain, vector = AdaIN(4), torch.randn(2, 256)
    styled = adain(7 * torch.randn(2, 4, 16, 16) + 3, vector)
    deviation, mean = adain.statistics(vector).chunk(2, 1)
    assert torch.allclose(styled.mean((2, 3)), mean, atol=1e-4)
    assert torch.allclose(styled.std((2, 3), correction=0), (1 + deviation).abs(), atol=1e-3)


@pytest.mark.parametrize("head", ["text", "colour", "font"])
def test_attention_judges_a_character_by_those_before_it_and_not_after(head):
    discriminator = Discriminator((8, 8, 8, 8, 8), characters=20, colours=5, fonts=7, attends=True).double()
    image = torch.rand(1, 3, 64, 256, dtype=torch.float64)
    first, second = (getattr(discriminator(image, torch.tensor([[0, 4, c, 6]])), head) for c in (5, 9))
    assert (first == second).all(1).tolist() == [[True, True, False, False]]


@pytest.mark.parametrize(("wanted", "pulled"), [(1.0, True), (-1.0, False)])
def test_a_blank_layer_can_be_brought_back_but_not_pushed_further_out(wanted, pulled):
    generator = Generator((8,) * 5, (8,) * 5)
    torch.nn.init.constant_(generator.rc.bias, -20)
    layers, _ = generator(torch.rand(2, 5, 64, 256), torch.zeros(2, 3, 64, 64))
    (layers - wanted).abs().mean().backward()
    assert layers.max() == 0 and (generator.rc.bias.grad != 0).tolist() == [pulled] * 3
