"""The markup in a cue. What wraps the whole cue is kept; what styles single words is dropped."""

import html
import re
from dataclasses import dataclass

from ktrans.subtitles.lines import wrap


@dataclass(frozen=True)
class Markup:
    tag: re.Pattern[str]
    line_break: str = "\n"
    entities: bool = False

    def plain(self, marked: str) -> str:
        text = self.tag.sub("", marked)
        if self.line_break != "\n":
            text = re.sub(r"\\[Nn]", "\n", text).replace(r"\h", " ")
        return (html.unescape(text) if self.entities else text).strip()

    def rewrite(self, marked: str, text: str) -> str:
        """The cue with other words in it."""
        tags = f"(?:{self.tag.pattern})*"
        match = re.fullmatch(f"({tags})(.*?)({tags})", marked.strip(), re.DOTALL | re.IGNORECASE)
        assert match
        before, words, after = match.groups()
        if self.tag.search(words):
            before, after = "".join(PLACING.findall(before)), ""
        return before + self.escape(text) + after

    def escape(self, text: str) -> str:
        """Wrapped into lines, none of which a player can take for markup or for a cue's times."""
        if self.entities:
            return self.line_break.join(html.escape(line, quote=False) for line in wrap(text))
        text = self.tag.sub(lambda tag: tag[0].translate(FULL_WIDTH), text).replace("-->", "→")
        return self.line_break.join(wrap(text))


FULL_WIDTH = str.maketrans("<>{}", "＜＞｛｝")
"""SRT and ASS have no escapes."""
PLACING = re.compile(r"<v[ .][^<>]*>|\{[^{}]*\\(?:an?\d|pos|move)[^{}]*\}")
"""Tags that say who speaks or where the cue stands."""
SRT = Markup(re.compile(r"</?(?:[ibus]|font)(?:\s[^<>]*=[^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE))
VTT = Markup(re.compile(r"<rt>[^<>]*</rt>|</?[a-zA-Z\d][^<>]*>"), entities=True)
ASS = Markup(re.compile(r"\{[^{}]*\}"), line_break=r"\N")
NO_MARKUP = Markup(re.compile(r"(?!)"))
