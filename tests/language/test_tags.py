import pytest

from ktrans.errors import UsageError
from ktrans.language.tags import find_language, parse_language


@pytest.mark.parametrize(
    ("tag", "names"),
    [
        ("zh", ["zh", "ZH_cn", "zh-Hans", "Chinese", "chinese (simplified)", "中文", "简体中文"]),
        ("zh-Hant", ["zh-TW", "zh-hk", "Traditional Chinese", "繁體中文"]),
        ("de", ["DE", "deu", "German", "deutsch", "德语"]),
        ("en", ["English (US)", "英文"]),
        ("pt-BR", ["pt_br", "Brazilian Portuguese"]),
    ],
)
def test_a_language_is_named_by_tag_or_name_in_any_case(tag, names):
    assert [parse_language(name) for name in names] == [tag] * len(names)


@pytest.mark.parametrize(
    "word", ["", "und", "note", "notes", "time", "pos", "status", "English notes", "Chinese glossary"]
)
def test_other_words_are_not_languages(word):
    assert find_language(word) is None
    with pytest.raises(UsageError, match="not a language"):
        parse_language(word)


@pytest.mark.parametrize(("tag", "script"), [("ar", "Arabic"), ("hi", "Devanagari"), ("th", "Thai"), ("he", "Hebrew")])
def test_a_script_that_needs_shaping_is_refused_by_name(tag, script):
    with pytest.raises(UsageError, match=f"{script} script"):
        parse_language(tag)
