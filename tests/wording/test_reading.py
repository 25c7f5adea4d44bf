import openpyxl
import pytest
from translate.storage import tmx, xliff2

from ktrans.contracts.translation import Pair
from ktrans.errors import InputError
from ktrans.storage.text_files import MAX_BYTES
from ktrans.wording import read_wording

PAIRS = [Pair("Learning rate", "学习率"), Pair("Fast, but noisy", "快，但有噪声")]
PLAIN = 'en,zh\nLearning rate,学习率\n"Fast, but noisy",快，但有噪声\n'


@pytest.fixture
def read(tmp_path):
    def read(name, content, target="zh", source=""):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_wording(tmp_path / name, None, target, source).memory

    return read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\n", "\r\n"),
        "sep=;\nENGLISH;Chinese (Simplified)\nLearning rate;学习率\n;\n\nFast, but noisy;快，但有噪声",
        "Course terms, week 1\n\n中文\t英文\n学习率\tLearning rate\n快，但有噪声\tFast, but noisy\n",
        'ID,Source,Translation,note\n1, Learning rate ,学习率,ok\n2,"Fast,\nbut noisy","快，\n但有噪声"\n3,Not yet,,\n',
        "No.;en_US;English notes;zh_CN\n1;Learning rate;a step;学习率\n2;Fast, but noisy;;快，但有噪声\n",
        "学习率\tLearning rate\n快，但有噪声\tFast, but noisy\n",
        "en\tzh\nLearning rate\t学习率\nen\tzh\nFast, but noisy\t快，但有噪声\n",
    ],
    ids=["plain", "crlf", "semicolons", "title", "roles", "other columns", "no header", "two files joined"],
)
def test_delimited_text_is_read_as_people_save_it(read, text):
    assert read("memory.CSV", text) == PAIRS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_chinese_encodings(read, encoding):
    assert read("memory.csv", PLAIN.encode(encoding)) == PAIRS


@pytest.mark.parametrize(("word", "language"), [("Größe", "de"), ("Übung für Anfänger", "de"), ("Résumé", "fr")])
def test_excels_western_encoding(read, word, language):
    assert read("memory.csv", f"en;{language}\nA word;{word}\n".encode("cp1252"), language) == [Pair("A word", word)]


def test_accents_saved_apart_from_their_letters_are_joined(read):
    assert read("m.csv", "en,de\nSize,Gro\u0308ße\n", "de") == [Pair("Size", "Größe")]


def test_quotation_marks_in_a_typed_tsv_are_text(read):
    assert read("m.tsv", 'en\tde\n"Big" data\t"Große" Daten\n', "de") == [Pair('"Big" data', '"Große" Daten')]


def test_a_file_of_several_languages_serves_any_pair(read):
    text = "en,de,zh-CN,zh-TW\nMemory,Speicher,内存,記憶體\n"
    assert read("m.csv", text, "zh-Hant", "de") == [Pair("Speicher", "記憶體")]
    assert [pair.source for pair in read("m.csv", text, "en")] == ["Speicher", "内存", "記憶體"]


def test_the_other_chinese_script_is_converted(read):
    assert read("m.csv", PLAIN, "zh-Hant")[0] == Pair("Learning rate", "學習率")


def test_every_sheet_of_a_workbook_that_names_the_languages_is_read(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["How to fill this in"])
    for rows in (
        [["Week 1"], [], [None, "Chinese", "English"], [None, "学习率", "Learning rate"]],
        [["en", "zh"], [2024, "二〇二四"]],
    ):
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "m.xlsx")
    assert read("m.xlsx", None) == [PAIRS[0], Pair("2024", "二〇二四")]


def test_a_workbook_with_a_value_far_away_is_refused(read, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ90000"] = "en", "stray"
    book.save(tmp_path / "m.xlsx")
    with pytest.raises(InputError, match="clear cell ZZ90000"):
        read("m.xlsx", None)


def test_another_tools_tmx_and_xliff_2_are_read_in_both_directions(read):
    memory, job = tmx.tmxfile(), xliff2.Xliff2File()
    job.setsourcelanguage("en-US")
    job.settargetlanguage("zh-CN")
    for pair in PAIRS:
        memory.addtranslation(pair.source, "EN-US", pair.target, "ZH-CN")
        job.addsourceunit(pair.source).target = pair.target
    for name, store in [("m.tmx", memory), ("m.xlf", job)]:
        assert read(name, bytes(store)) == PAIRS
        assert read(name, None, "en") == [Pair(pair.target, pair.source) for pair in PAIRS]


@pytest.mark.parametrize("encoding", ["UTF-16", "GB18030"])
def test_a_tmx_loses_its_inline_codes(read, encoding):
    text = f"""<?xml version="1.0" encoding="{encoding}"?><!DOCTYPE tmx SYSTEM "tmx14.dtd"><tmx><body><tu>
        <tuv lang="zh"><prop type="x">no</prop><seg><hi>学习</hi>率</seg></tuv>
        <tuv xml:lang="en"><seg><bpt i="1">&lt;b></bpt>Learning<ept i="1">&lt;/b></ept> rate</seg></tuv>
        </tu></body></tmx>"""
    assert read("m.tmx", text.encode(encoding)) == PAIRS[:1]


def test_an_xliff_gives_neither_suggestions_nor_untouched_copies(read):
    text = """<xliff version="1.2"><file source-language="en" target-language="zh"><body><group>
        <trans-unit id="1"><source><g id="b">Learning</g> rate</source>
          <target><mrk mtype="seg" mid="1">学习率</mrk></target></trans-unit>
        <trans-unit id="2"><source>Loss</source><target state="new">Loss</target></trans-unit>
        <trans-unit id="3"><source>Step</source><alt-trans><target>台阶</target></alt-trans></trans-unit>
        </group></body></file></xliff>"""
    assert read("m.sdlxliff", text) == PAIRS[:1]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("m.csv", None, "cannot read"),
        ("m.csv", "", "is empty"),
        ("m.docx", "x", "not named as"),
        ("m.csv", "en,fr\nLoss,Perte\n", "no columns for another language to Simplified Chinese"),
        ("m.csv", "en,zh\nFast, but noisy,快\n", "row 2 has more cells"),
        ("m.csv", 'en,zh\nLoss,损失\n"Fast,快\nSlow,慢\n', "quotation marks in row 3"),
        ("m.csv", "en,zh\n#NAME?,总和\n", "row 2 holds #NAME"),
        ("m.xlsx", "en,zh", "not an xlsx workbook"),
        ("m.tmx", "<tmx><body>", "not well-formed"),
        ("m.xml", "<html/>", "neither TMX nor XLIFF"),
        ("m.tmx", '<!DOCTYPE tmx [<!ENTITY a "b">]><tmx>&a;</tmx>', "entity &a;"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(read, name, content, cause):
    with pytest.raises(InputError, match=cause) as raised:
        read(name, content)
    assert name in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_file_past_the_limit_is_refused(read, tmp_path):
    with (tmp_path / "m.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read("m.csv", None)
