import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ktrans.contracts.text import DoubtKind, TextRange
from ktrans.contracts.translation import Origin, Passage, TranslateRequest, Translation
from ktrans.errors import InputError, UsageError
from ktrans.translation.service import LONGEST_PASSAGE
from tests.translation.desk import emphasised, kinds, stressed


@pytest.mark.parametrize("spec", ["/models/mine", "someone/model", "http://translator.invalid/v1"])
def test_a_caller_cannot_name_a_translator_that_is_not_offered(desk, spec):
    with pytest.raises(UsageError, match="not offered"):
        desk.service.translate(TranslateRequest([Passage("Hello there")], "de", translator=spec))


def test_a_job_that_the_memory_covers_imports_no_model_library(tmp_path):
    program = f"""
import pathlib, sys
from tests.translation.desk import Desk
desk = Desk(pathlib.Path({str(tmp_path)!r}), "auto")
assert desk.texts(["Proof", "x = 1", "12 ms"], "zh", memory={{"Proof": "证明"}}) == ["证明", "", ""]
print(*sorted(set(sys.modules) & {{"ctranslate2", "transformers", "torch", "openai", "huggingface_hub", "faker"}}))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b""


@pytest.mark.parametrize(
    ("texts", "to", "expected"),
    [
        (["Summary", "Random forests"], "de", "en"),
        (["Die Ableitung einer Funktion beschreibt ihre Steigung an jeder Stelle"], "en", "de"),
        (["使用 CUDA kernel 加速", "Overview", "Memory"], "en", "zh"),
        (["機器學習導論"], "en", "zh-Hant"),
        (["これは関数の説明です"], "en", "ja"),
        (["3.14", "→"], "en", ""),
    ],
)
def test_the_source_language_is_detected(desk, texts, to, expected):
    assert desk.slide(texts, to).source_language == expected


def test_text_in_the_target_language_and_notation_need_no_translation(desk):
    texts = ["机器学习", "https://example.org/a", "dy dx", "total = sum(xs);", "import numpy as np", "Proof"]
    *untouched, missing = desk.slide(texts, "zh").translations
    assert untouched == [Translation()] * 5
    assert kinds(missing) == [DoubtKind.NO_TRANSLATION]


def test_western_terms_joined_by_a_chinese_word_need_translating(desk):
    assert kinds(desk.one("Linux 的 page cache", "en", source="zh")) == [DoubtKind.NO_TRANSLATION]


def test_chinese_changes_script_without_a_model(desk):
    assert desk.texts(["机器学习的发展", "内存管理"], "zh-TW", glossary={"内存": "記憶體"}) == [
        "機器學習的發展",
        "記憶體管理",
    ]
    assert desk.texts(["機器學習的發展", "中文"], "zh") == ["机器学习的发展", ""]


def test_a_block_of_terms_needs_no_model(desk):
    glossary = {"batch size": "批量大小", "Spark": "Spark", "IT": "信息技术"}
    assert desk.texts(["Batch sizes: 32", "Spark", "IT", "it"], "zh", glossary=glossary) == [
        "批量大小: 32",
        "",
        "信息技术",
        "",
    ]
    assert desk.texts(["学习率0.1"], "en", glossary={"学习率": "learning rate"}) == ["learning rate 0.1"]


def test_the_memory_wins_over_the_glossary_but_is_flagged(desk):
    translation = desk.one(
        "The kernel runs", "de", memory={"The kernel runs": "Der Kern läuft"}, glossary={"kernel": "Kernel"}
    )
    assert (translation.text, kinds(translation)) == ("Der Kern läuft", [DoubtKind.GLOSSARY_MISSED])


@pytest.mark.parametrize(
    ("source", "target", "to", "phrases", "expected"),
    [
        (
            "The loss function measures the error",
            "损失函数衡量误差",
            "zh",
            ["error", "loss function"],
            ["误差", "损失函数"],
        ),
        (
            "酶能降低活化能",
            "An enzyme lowers the activation energy",
            "en",
            ["活化能", "酶"],
            ["activation energy", "enzyme"],
        ),
        ("不要在训练数据上测试", "Do not test on the training data", "en", ["训练数据"], ["training data"]),
        ("The water is cold", "水很冷", "zh-Hant", ["cold"], ["冷"]),
        ("Warning: wet floor", "Achtung: nasser Boden", "de", ["Warning:"], ["Achtung:"]),
        ("Use the GPU for 20 ms", "20 ms lang die GPU nutzen", "de", ["GPU", "20 ms"], ["GPU", "20 ms"]),
        ("Very fast!", "Sehr schnell!", "de", ["Very fast"], ["Sehr schnell!"]),
        ("A slow start", "Ein langsamer Anfang", "de", ["slow"], [""]),
    ],
)
def test_emphasis_lands_on_the_matching_words_of_a_reviewed_block(desk, source, target, to, phrases, expected):
    assert emphasised(desk.one(stressed(source, *phrases), to, memory={source: target})) == expected


def test_emphasis_follows_the_glossary_into_an_inflected_word(desk):
    memory, glossary = {"A slow start": "Ein langsamer Anfang"}, {"slow": "langsam"}
    assert emphasised(desk.one(stressed("A slow start", "slow"), "de", memory=memory, glossary=glossary)) == [
        "langsamer"
    ]


def test_a_name_alone_is_kept_or_romanised(desk):
    assert desk.slide(["Alan Turing", "@physics_hub"], "zh").translations == [Translation()] * 2
    assert desk.texts(["王小明", "张量"], "en") == ["Wang Xiaoming", ""]


@pytest.mark.parametrize("passage", [Passage("a " * LONGEST_PASSAGE), Passage("short", emphasis=[TextRange(2, 9)])])
def test_an_impossible_passage_is_refused(desk, passage):
    with pytest.raises(InputError, match=r"limit|outside"):
        desk.one(passage, "de")


@settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.text("ab The rate 学习率的ﬁ²(:)1.→\u200b", max_size=14),
    st.text("ab rate 学习率ﬁ(:)", min_size=1, max_size=9),
    st.data(),
)
def test_every_emphasis_gets_a_range_inside_the_translation(desk, source, target, data):
    span = TextRange(*sorted(data.draw(st.lists(st.integers(0, len(source)), min_size=2, max_size=2))))
    to = data.draw(st.sampled_from(["zh", "en"]))
    translation = desk.one(Passage(source, emphasis=[span]), to, memory={source: target})
    assert len(translation.emphasis) == (translation.origin is not Origin.NONE)
    assert all(0 <= place.start <= place.end <= len(translation.text) for place in translation.emphasis)
