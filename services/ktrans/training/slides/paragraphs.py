"""Writes paragraphs as HTML. Each atom is a piece that a line cannot break, and names its label for `truth.js`."""

from html import escape
from random import Random

from ktrans.contracts.text import Label
from ktrans.training.slides.theme import Theme, any_colour, contrast, css, mixed
from ktrans.training.slides.words import Writer
from ktrans.training.synthesis.corpus import BULLETS, CIRCLED

NUMBERINGS = {
    "en": ("{n}.", "{n}.", "{n})", "({n})", "{a}.", "({a})", "{A}.", "{a})", "[{n}]"),
    "zh": ("{n}.", "{n}、", "（{n}）", "{A}.", "{n})", "({n})", "（{A}）", "{z}、", "{n}）"),
}
EMOJI = "😀🤔✅❌⚠️🚀💡📌👉🔥📊🎯⭐🧠📦🔒🤖🏠🔧📝📚🌍💻🔍⏰🎉👍💬🧪📈🔗🐍🎓⚙️🙂❓❗🧩👤📁⚡".replace("\ufe0f", "")
AWESOME = range(0xF000, 0xF0AE)
HAN_NUMERALS = "一二三四五六七八九"
SIGNS = ("→", "&", "-", "+", "/", "I", "a", "|", "–", "—", "…", "·", "vs.", "e.g.,", "it’s", "café", "[12]", "=")
"""They stand among words, and are translated with them."""
MARKS = {"en": (",", ".", ":", "?"), "zh": ("，", "。", "：", "？")}


def atom(html: str, label: Label = Label.PROSE, style: str = "", kind: str = "", **data: str) -> str:
    more = "".join(f' data-{name}="{escape(value)}"' for name, value in data.items())
    return f'<a data-label={label.value} data-kind="{kind}" style="{style}"{more}>{html}<b></b></a>'


class Author:
    def __init__(self, writer: Writer, theme: Theme, random: Random) -> None:
        self.writer, self.theme, self.random = writer, theme, random
        self._space = " " if theme.language == "en" else ""
        self._round_objects = random.choice(("", " ")) or self._space
        tint = mixed(theme.ground, random.choice((theme.ink, theme.ink, (128, 128, 128))), random.uniform(0.05, 0.2))
        padding = f"{random.uniform(0, 0.25):.2f}em {random.uniform(0.1, 0.5):.2f}em"
        self._chip = f"background:{css(tint)};padding:{padding};border-radius:.25em"
        self._pastes = theme.language == "zh" and random.random() < 0.3

    def text(self, count: int, *, stop: bool = False, terse: bool = False, case: str = "") -> str:
        """`case` names a method of `str` that each word goes through."""
        return self._space.join(self.words(count, stop=stop, terse=terse, case=case))

    def words(self, count: int, *, stop: bool = False, terse: bool = False, case: str = "") -> list[str]:
        theme, random = self.theme, self.random
        words = self.writer.phrase(theme.language, count, terse=terse)
        marks = self._punctuation(count, stop)
        pieces = []
        for at, (word, mark) in enumerate(zip(words, marks, strict=True)):
            opens = (at == 0 or marks[at - 1] == ".") and not theme.lower_case
            word = getattr(word, case)() if case else word.title() if opens or random.random() < 0.05 else word
            pieces.append((count > 1 and self._object(mark)) or self._word(word, mark))
        if count > 3 and random.random() < 0.15:
            at = random.randrange(1, count)
            end = min(count - 1, at + random.randrange(3))
            left, right = random.choice(
                ("()", "“”") if theme.language == "en" else ("（）", "（）", "()", "“”", "《》", "【】")
            )
            pieces[at] = f"{self._prose(left)}&NoBreak;{pieces[at]}"
            pieces[end] += "&NoBreak;" + self._prose(right)
        while count > 1 and random.random() < 0.3:
            at = random.choice((0, random.randrange(count)))
            end = min(len(pieces), at + random.randint(1, 4))
            if at < end:
                pieces[at:end] = [self.stressed(self._space.join(pieces[at:end]))]
        return pieces

    def _punctuation(self, count: int, stop: bool) -> list[str]:
        random, (comma, full_stop, colon, question) = self.random, MARKS[self.theme.language]
        marks = [""] * count
        at = random.randint(1, 12)
        if count > 3 and random.random() < 0.15:
            marks[random.randrange(2)] = colon
        while at < count - 3:
            marks[at] = random.choice((comma, comma, comma, full_stop, "、" if comma == "，" else comma))
            at += random.randint(3, 12 if comma == "," else 8)
        ends = (full_stop,) * 6 + (colon, question, *(("；", "……") if comma == "，" else (";", "...")))
        marks[-1] = random.choice(ends) if stop else random.choice((colon, question)) * (random.random() < 0.1)
        return marks

    def _prose(self, text: str, style: str = "") -> str:
        return atom(escape(text), style=style, kind=self.theme.kinds["en" if text[0].isascii() else "zh"])

    def _word(self, word: str, mark: str) -> str:
        random, writer = self.random, self.writer
        if (roll := random.random()) < 0.12:
            other = writer.number() if roll < 0.045 else writer.acronym() if roll < 0.065 else writer.noun("en")
            other = random.choice((*SIGNS, writer.address())) if roll > 0.095 else other
            other = other.title() if other.islower() and other.isalpha() and random.random() < 0.6 else other
            return self._round_objects + self._prose(other + mark) + self._round_objects
        if self.theme.language == "en":
            return self._prose(f"{writer.noun('en')}-") * (roll > 0.98) + self._prose(word + mark)
        return "".join(map(self._prose, [*word[:-1], word[-1] + mark]))

    def _object(self, mark: str) -> str:
        theme, random, writer = self.theme, self.random, self.writer
        if (roll := random.random()) < theme.formulas:
            typed = random.random() < 0.3
            made = (
                atom(writer.typed_formula(), Label.MATHS, self._pasted())
                if typed
                else self.formula(random.choice((0, 0, 0, 1, 1, 2, 3)))
            )
        elif (roll := roll - theme.formulas) < theme.code:
            made = self.code(writer.code(inline=True), chip=theme.chips)
        elif (roll := roll - theme.code) < 0.006:
            made = self.icon()
        elif roll < 0.012:
            made = atom("_" * random.randint(4, 13), Label.ICON)
        elif roll < 0.024:
            raised = random.choice(("1", "2", "*", "[3]", "†", "a", "1,2"))
            made = self._word(writer.noun(theme.language), "").strip() + atom(f"<sup>{raised}</sup>", Label.MATHS)
        else:
            return ""
        return f"{self._round_objects}<nobr>{made}{self._prose(mark) if mark else ''}</nobr>{self._round_objects}"

    def formula(self, terms: int, ending: str = "") -> str:
        random, theme = self.random, self.theme
        looks = [f"font-size:{random.uniform(0.92, 1.22):.2f}em", self._pasted()]
        looks += [f"color:{css(theme.accent)}"] * (random.random() < 0.12)
        looks += ["--weight:700"] * (random.random() < (0.6 if theme.bold else 0.06))
        drop = random.gauss(0, 0.1) * self._pastes
        inner = f'<span style="position:relative;top:{drop:.2f}em"></span>'
        return atom(inner, Label.MATHS, ";".join(looks), tex=self.writer.formula(terms) + ending, face=theme.maths)

    def _pasted(self) -> str:
        """A formula that was pasted into a gap may run into the words on either side."""
        left, right = (self.random.uniform(-0.22, 0.25) for _ in range(2))
        return f"margin:0 {right:.2f}em 0 {left:.2f}em" * self._pastes

    def numbering(self) -> str:
        """Of a heading."""
        a, b = self.random.randint(1, 9), self.random.randint(1, 12)
        forms = [f"{a}.{b}", f"{a}.", f"0{a}", f"§{a}.{b}", f"{a}.{b}.{a}"]
        return self._prose(self.random.choice(forms + [f"{HAN_NUMERALS[a - 1]}、"] * 3 * (self.theme.language == "zh")))

    def underline(self) -> str:
        random = self.random
        offset = random.choice(("auto", "auto", f"{random.uniform(0.05, 0.32):.2f}em"))
        thickness = random.choice(("auto", "1px", f"{random.uniform(0.04, 0.1):.2f}em"))
        skips = random.choice(("auto", "none"))
        return f"text-decoration:underline {thickness};text-underline-offset:{offset};text-decoration-skip-ink:{skips}"

    def code(self, text: str, *, chip: bool = False, colour: str = "") -> str:
        theme = self.theme
        size = 0.92 if colour else self.random.uniform(0.78, 1.02)
        colour = colour or css(self.random.choice((theme.ink, theme.accent)))
        weight = self.random.choice(("inherit",) * 5 + ("700",))
        inner = escape(text)
        if chip:
            inner = f'<mark style="{self._chip}">{inner}</mark>'
        style = f"font-family:'{theme.mono}';font-size:{size:.2f}em;font-weight:{weight};color:{colour}"
        return atom(inner, Label.CODE, style, "mono")

    def icon(self, label: Label = Label.ICON) -> str:
        if label is Label.ICON and self.random.random() < 0.2:
            theme, random = self.theme, self.random
            shape = f"--side:{random.uniform(0.9, 1.3):.2f}em;width:auto;padding:0 .3em;color:{css(theme.ground)}"
            shape += f";background:{css(theme.ink)};border:{random.choice((0, 3))}px double {css(theme.ground)}"
            return atom(f'<dfn style="{shape}"><small>{self.writer.acronym()}</small></dfn>', label)
        if self.random.random() < 0.55:
            return atom(f"<q>{self.random.choice(EMOJI)}</q>", label, "font-family:'Noto Color Emoji'")
        return atom(chr(self.random.choice(AWESOME)), label, f"font-family:FontAwesome;color:{css(self.theme.accent)}")

    def stressed(self, html: str) -> str:
        theme, random = self.theme, self.random
        colour = f"color:{css(theme.accent)}"
        if random.random() < 0.16:
            band = random.choice((any_colour(random), (255, 255, 0), (0, 255, 0), (0, 255, 255)))
            band = mixed(theme.ground, band, random.choice((0.4, 1)) if contrast(band, theme.ink) > 90 else 0.3)
            return f'<mark style="background:{css(band)};padding:0 {random.choice((0, 0, 0.25))}em">{html}</mark>'
        style = random.choice((
            *[theme.heavy] * 4, colour, colour, f"{colour};{theme.heavy}", "font-style:italic", "font-style:italic",
            self.underline(), f"{colour};{self.underline()}", "text-decoration:line-through",
        ))  # fmt: skip
        return f'<span style="{style}">{html}</span>'

    def markers(self) -> list[str]:
        """Those of one list's items."""
        theme, random = self.theme, self.random
        colour = css(random.choice((theme.ink, theme.ink, theme.accent)))
        if (roll := random.random()) < 0.5:
            family = random.choice((theme.families, "'DejaVu Sans'", "Symbola", "OpenSymbol", "'Noto Sans CJK SC'"))
            size = random.uniform(0.65, 1.2)
            style = f"color:{colour};font-family:{family},'DejaVu Sans';font-size:{size:.2f}em"
            return [atom(random.choice(BULLETS), Label.MARKER, style)] * len(CIRCLED)
        if roll < 0.7:
            form = random.choice(NUMBERINGS[theme.language])
            numbers = (form.format(n=n + 1, a=chr(97 + n), A=chr(65 + n), z=z) for n, z in enumerate(HAN_NUMERALS))
            return [self._prose(number, f"color:{colour}") for number in numbers]
        if roll < 0.75:
            return [atom(number, Label.MARKER, f"color:{colour}") for number in CIRCLED]
        if roll < 0.81:
            return [self.icon(Label.MARKER) for _ in CIRCLED]
        numbered, radius = roll > 0.93, random.choice((0, 50, 50))
        side = random.uniform(0.8, 1.5) if numbered else random.uniform(0.25, 0.8)
        fill = random.choice((colour, f"radial-gradient(circle at 35% 30%,#fff,{colour} 55%)"))
        shape = f"--side:{side:.2f}em;border-radius:{radius}%;background:{fill};color:{css(theme.ground)}"
        return [
            atom(f'<dfn style="{shape}">{f"<small>{n + 1}</small>" * numbered}</dfn>', Label.MARKER)
            for n in range(len(CIRCLED))
        ]
