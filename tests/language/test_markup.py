from hypothesis import given, settings
from hypothesis import strategies as st

from ktrans.contracts.text import TextRange
from ktrans.contracts.translation import Translation
from ktrans.language.markup import inlined, parsed, plain


@settings(derandomize=True)
@given(
    st.text("ab 损{}<>/", max_size=20),
    st.lists(st.integers(0, 20), unique=True, max_size=6),
    st.randoms(use_true_random=False),
)
def test_ranges_that_are_written_into_a_text_come_back_out_of_it(text, cuts, random):
    cuts = sorted(cut for cut in cuts if cut <= len(text))
    ranges = [TextRange(*pair) for pair in zip(cuts[::2], cuts[1::2], strict=False)]
    random.shuffle(ranges)
    words, found = parsed(inlined(Translation(text, emphasis=ranges)).text)
    assert words == text and dict(found) == dict(enumerate(ranges, 1))


def test_a_tag_without_its_partner_is_text():
    assert plain("if a <1> b and\n<2>c</2>") == "if a <1> b and c"
