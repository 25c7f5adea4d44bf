"""People's names, which are kept or romanised. A model would translate them as words."""

from collections.abc import Iterator
from functools import cache

import regex

from ktrans.language.chinese import respell
from ktrans.language.tags import base_of, script_of
from ktrans.translation.dictionary import FUNCTION_WORDS, dictionary, stem
from ktrans.translation.verbatim import Fixed, Kind

NAME_WORD = r"\p{Lu}(?:['’]\p{Lu}|a?c\p{Lu})?\p{Ll}+(?:-\p{L}\p{Ll}+)?(?![\p{Latin}\d])"
PARTICLE = r"(?:van der|van|von|de|da|di|del|bin|\p{Lu}\.)"
FULL_NAME = regex.compile(rf"(?<![\p{{Latin}}-])({NAME_WORD})(?: {PARTICLE})* ({NAME_WORD})")
INTRODUCED = regex.compile(
    rf"""(?: \b(?:Prof|Dr|Mr|Mrs|Ms)\.?\ | \bProfessor\ | \b(?:Lecturer|Instructor|Speaker|Presenter|Author):\ )
         \K (?!Prof|Dr\b) (?:\p{{Lu}}\.\ )* {NAME_WORD} (?:(?:\ {PARTICLE.replace(" ", "[ ]")})*\ {NAME_WORD})?""",
    regex.VERBOSE,
)
MODAL_VERBS = ("May", "Will")
"""Given names too, but before an unknown word they far more often start a bullet."""
DOUBLE_SURNAMES = "欧阳|司马|诸葛|上官|皇甫|令狐|司徒|夏侯|慕容"
PLAIN_SURNAMES = (
    "王李张刘陈杨赵吴孙徐朱胡郭罗郑梁宋谢唐韩冯邓曹彭肖潘袁蔡蒋杜魏吕沈卢姜崔谭廖贾韦邹孟秦邱侯尹薛姚汪邵郝龚"
)
"""Common surnames that seldom start any other word."""
OTHER_SURNAMES = (
    "黄周马何林高曾田董于余叶程苏丁任钟陆范金石夏付方白熊江段雷黎史龙陶贺顾毛万钱严武戴莫孔向汤许常温康施文牛"
)
CHINESE_NAME = rf"(?:{DOUBLE_SURNAMES}|[{PLAIN_SURNAMES}{OTHER_SURNAMES}])\p{{Han}}{{1,2}}"
LABELLED = regex.compile(
    rf"(?:主讲人?|讲师|教师|老师|作者|报告人|汇报人|演讲者|助教|导师|姓名)(?:\s*[:：]\s*|\s+)(?:({CHINESE_NAME})(?:[、，,\s]+|$))+"
)
TITLED = regex.compile(rf"(?<!\p{{Han}})({CHINESE_NAME}?)\s*(?:副?教授|老师|博士|院士|先生|女士|研究员)")
ALONE = regex.compile(rf"^\s*((?={DOUBLE_SURNAMES}|[{PLAIN_SURNAMES}]){CHINESE_NAME})\s*$")


def find_names(text: str, source: str, target: str) -> list[Fixed]:
    """They may overlap."""
    spans = [match.span() for match in INTRODUCED.finditer(text)]
    # German capitalises every noun, and the words that we know are English.
    if base_of(source) in ("en", "zh"):
        found = FULL_NAME.finditer(text, overlapped=True)
        spans += [match.span() for match in found if _is_person(*match.groups()) and not _is_label(match)]
    names = [Fixed(start, end, text[start:end], Kind.NAME) for start, end in spans]
    if base_of(source) == "zh" and len(simplified := respell(text, "zh")) == len(text):
        shares_script = script_of(target) in ("Hans", "Hant", "Jpan")
        names += [
            Fixed(start, end, text[start:end] if shares_script else _romanise(simplified[start:end]), Kind.NAME)
            for start, end in _chinese_names(simplified)
        ]
    return names


def _is_person(first: str, last: str) -> bool:
    """`Grace Miller` is, by her surname, and `Max Pooling` is not, by its second word."""
    given, family = _known_names()
    if first not in given or last in family:
        return first in given
    # Two letters are a Chinese or Korean surname, which the dictionary's glosses also write in lower case.
    short = len(last) == 2 and last.lower() not in FUNCTION_WORDS
    rare = any(stem(part) not in dictionary().english for part in last.split("-"))
    return first not in MODAL_VERBS and (short or rare)


def _is_label(name: regex.Match[str]) -> bool:
    """Two ordinary words that stand alone, such as `Max Price`, are far more often a label than a person."""
    return name[0] == name.string.strip() and all(stem(word) in dictionary().english for word in name.groups())


def _chinese_names(text: str) -> Iterator[tuple[int, int]]:
    for match in TITLED.finditer(text):
        if match[1][:2] not in dictionary().stems:
            yield match.span(1)
    for match in LABELLED.finditer(text):
        yield from match.spans(1)
    if (alone := ALONE.match(text)) and not {alone[1], alone[1][:2]} & dictionary().stems.keys():
        yield alone.span(1)


def _romanise(name: str) -> str:
    from pypinyin import lazy_pinyin

    cut = 2 if regex.match(DOUBLE_SURNAMES, name) else 1
    family = "zeng" if name[0] == "曾" else "".join(lazy_pinyin(name[:cut], v_to_u=True))
    given = regex.sub(r" (?=[aeo])", "'", " ".join(lazy_pinyin(name[cut:], v_to_u=True))).replace(" ", "")
    return f"{family.capitalize()} {given.capitalize()}".strip()


@cache
def _known_names() -> tuple[frozenset[str], frozenset[str]]:
    from faker.providers.person import en, en_US

    return frozenset(en.Provider.first_names), frozenset({*en.Provider.last_names, *en_US.Provider.last_names})
