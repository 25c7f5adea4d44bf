"""What formulas, code, addresses and list numbers look like as text. The segmenter tells them by their pixels."""

import regex

from ktrans.contracts.text import TextRange
from ktrans.language.writing import is_wide

WORD = regex.compile(
    r"""[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]
      | (?<![\w$@\#\\.])(?:
            \p{Lu}?\p{Ll}{2,} | \p{Lu}\p{Ll}
          | \p{Lu}[\p{Lu}i]{2,}\p{Lu}                    # Hands that write capitals still dot their i.
          # Short runs of capitals are acronyms, but for these.
          | THE|AND|ARE|WHY|HOW|NOT|YOU|WHO|OUR|END|WE|TO|DO|OF|FOR|NEW|YES|NO
        )(?![\w(\[])""",
    regex.VERBOSE,
)
FUNCTION_NAMES = regex.compile("sin|cos|tan|log|ln|exp|max|min|arg|argmax|argmin|lim|sup|inf|mod|det|dx|dy|dt|var|cov")
ADDRESS = regex.compile(
    r"""\b (?:https?:|www\.) [!-~]* [\w/=\#]
      | (?<![\w.+-]) [\w.+-]{0,64} @ [\w.-]*\w
      | (?<![\w.-]) [\w-]+ (?:\.[\w-]+)* \. (?:(?:com|org|net|edu|gov|io|cn|ch|de)\b|[a-z]{2,4}/)
        (?:[!-~]*[\w/=\#])?""",
    regex.ASCII | regex.IGNORECASE | regex.VERBOSE,
)
IDENTIFIER = regex.compile(r"(?<![\w./~-])(?:[\w.~-]*/)*[\w.-]*_+[A-Za-z\d](?:[\w./-]*\w)?", regex.ASCII)
INLINE_CODE = regex.compile(
    r"""
      (?<![\w@]) @ [\w\p{Han}] (?:[\w\p{Han}.-]*[\w\p{Han}])?       # a handle
    | `[^`]+`
    | (?<![\w/.~]) (?:~|\.{1,2})? (?:/[\w.-]*\w)+ /? (?<![\p{Han}]/\w+)  # a path
    | (?<![\w-]) --[a-z][\w-]* (?:=[!-~]*\w)?                       # an option
    | (?<![\w.]) [A-Za-z_][\w.:]* \( (?!e?s\)) (?:[\w=.*'"]+ (?:,\ ?[\w=.*'"]+)*)? \)  # a call,
      (?<!\(\p{Lu}\p{Ll}{2,}\))                                     # but not a remark
    | (?<![\w.]) [A-Za-z_][\w-]+ (?:(?:\.|::)[a-z_][\w-]*\w)+ (?:/[!-~]*[\w/])?  # a dotted name, a file or a host
    """.replace(r"\w", "[A-Za-z0-9_]"),
    regex.VERBOSE | regex.V1,
)
"""In a sentence. A model would translate the words in it."""
BLANK = regex.compile(r"(?<![A-Za-z\d])_+(?![A-Za-z\d])")
OPERATOR = regex.compile(r"[=≠≈≡≤≥<>∈∉⊂⊆∪∩∑∏∫√∂∇∞∀∃⊕⊗×÷±^_²³¹⁰-₟⟶→←↦⇒⇔∘·∙*+|{}\p{Greek}]|(?<=\d)/(?=\d)")
RELATION = regex.compile(r"[=≠≈≡≤≥∈∉⊂⊆∪∩∑∏∫√∂∇∞∀∃⊕⊗^²³¹⁰-₟⟶↦∘{}\p{Greek}]|(?<=\w\s?)[<>](?=\s?\w)|[✓✔✗✘\ufffc]")
"""What makes a run of symbols a formula. A plus sign or an arrow alone is punctuation, and is typeset."""
LETTER = r"[∂∇√]? (?: (?<![\p{Latin}\d'’]) [A-Za-z] (?![\p{Latin}'’]) | [\p{Greek}ℂℕℚℝℤ] ) \d? [\p{No}ᵀⁿ]*"
QUANTITY = rf"(?: \d+(?:\.\d+)? (?:[a-z](?!\p{{Latin}}))? | {LETTER} )"
FORMULA = regex.compile(
    rf"(?<![\p{{Latin}}\p{{Greek}}\d.]) {QUANTITY} (?: \ ?[=<>≤≥≠≈∈∝+−*×÷·/^]=?\ ?[-−]? {QUANTITY} )++ (?!\p{{Greek}})",
    regex.VERBOSE,
)
"""For text that OCR has not marked, such as subtitles."""
VARIABLE = regex.compile(r"(?<![\p{Latin}\d'’.&/-])[b-zB-HJ-Z](?![\p{Latin}\d'’&/]|\.\p{Latin})")
"""Of the letters, only `a` and `I` are English words."""
STATEMENT = regex.compile(
    r"(?:\w\([^()]*\)\ ?\{|[\w>]\([^()]*\);|\w\ ?=\ ?[^=;]{1,24};)\s*$"
    r"|^(?:from [\w.]+ )?import [\w.]+(?:, \w+| as \w+)*$",
    regex.ASCII,
)
"""Code beyond doubt. A subtitle may start with `while` or `except`, so `CODE` is only for a slide's rows."""
SHORT_RUNS = regex.compile(r"(?:\P{L}|(?<!\p{L})[A-Za-z\p{Greek}]{1,2}(?!\p{L}))+")
SHORT_WORD = regex.compile(r"(?i)\b(?:no|go|up|on|in|or|to|do|if|is|it|we|me|my|us|by|of|at|be|so|hi|ja|si|sí)\b")
CODE = regex.compile(
    r"""^(?!.*\p{Ll}{3}:?\s\p{Ll}{2,}\s\p{Ll}{3})[^\p{Han}]*(?:[{}]|(?:[=_]|\w[(\[]|^\s*(?:return|break|continue)\b)[^\p{Han}]*;)\s*$
      | ^\s*(?:\#\s*(?:include|define|if|endif|pragma)|[$>]\s+[a-z]|>>>|</?[a-z][\w:-]*[\s>/]|@[a-z]\w+\()
      | ^\s*(?:def|class)\s+\w+(?:\(.*)?:\s*$ | ^\s*(?:import\s+[\w.]+(?:\s+as\s+\w+)?|from\s+[\w.]+\s+import\s.*)\s*$
      | ^\s*(?:for\s+[\w,() ]+\s+in\s+\S+|while\s.*|(?:el)?if\s.*[=<>(\[].*|else|try|except.*|with\s.*\(.*)\s*:\s*$
      | ^\s*(?:for|let|where|return|order\s+by|group\s+by|count|in|at)\s+(?:\$|[\w.-]+\(|[{\[(])
      | ^\s*(?:[a-z_][\w:<>*&]*\s+){0,3}[*&]?(?!\p{Lu}\p{Ll}{2,}\s)[A-Za-z_$][\w.\[\]]*\s*(?::=|[-+*/|&]?=)
        \s*(?:[^\s\p{Han}]+(?:\s*[-+*/,%]\s*[^\s\p{Han}]+)*)\s*$
      | ^\s*(?!\p{Lu}\p{Ll}+\([\d/]+\))[A-Za-z_][\w.:]*\([^\p{Han}]*\)?[,:]?\s*$(?<!\(\p{L}+(?:\s\p{L}+)*\))
      | ^\s*(?:SELECT|FROM|WHERE|GROUP\sBY|ORDER\sBY|INSERT\sINTO)\s+[a-z*(]
      | ^\s*[a-z][\w./-]*(?:\s+[\w./-]+){0,3}\s+--?[a-z][^\p{Han}]*$
      | ^[^\p{Han}]*(?:\s&&(?:\s|$)|\s\\$|\s--[a-z]|(?<!\p{Ll}{2},?\s\p{Ll}{2,})\s-[a-zA-Z]{1,2}\s)[^\p{Han}]*$
      | ^\s*(?:[A-Z]{3,}\s+)?[.~]?/[\w.-]+(?:/[\w.-]+)*(?:\s*$|/)
      | ^[^\p{Han}]*(?:</\w+>|\{\$|\w::\w+\(|\)\s*\{)[^\p{Han}]*$
      | ^\s*"[\w-]+"\s*:""",
    regex.VERBOSE,
)
COMMENT = regex.compile(r"(?:^|(?<=[\s;,)\]{}]))(?:\#|//|/\*)(?!\s*(?:include|define|if|endif|pragma)\b)\s*(?=\p{L})")
COMMENT_SIGN = regex.compile(r"(?:\#|//|/\*)\s*$")
TOKEN = regex.compile(r"[^\s\p{Han}\u3000-\u303f\uff01\uff0c\uff1a\uff1b\uff1f]+")
LETTER_OR_SIGN = regex.compile(r"[\p{L}\p{N}\p{S}]")
NUMBERING = regex.compile(
    r"""\s*(?:
        (?:\d{1,2}|[a-hA-H]|[ivx]{1,4})[.)）、．](?=\s*[^\d\s.]|\s+\d|\s*$)(?<!\p{L}\.(?=[^\s\p{Han}])|\p{Lu}\.(?=\s\p{Ll}{3}))
      | [(（](?:\d{1,2}|[a-hA-H]|[ivx]{1,4})[)）]
      | [①-⑳。•·∙‣⁃▪■□●○◦◆◇►▶➢➤※✓←→⇒]
      | [-–—*>](?=\s|\p{Han}|\p{Lu}\p{Ll})(?<!>(?=\s+\P{Lu}))
    )\s*""",
    regex.VERBOSE,
)
"""What may open an item of a list, and is no part of its sentence."""
RUNS_ON = regex.compile(r"[=≠≈≤≥<>+×∈]$")
CARRIES_ON = regex.compile(r"[，。；）]")
"""No paragraph ends with the first, or starts with the second."""
SENTENCE = regex.compile(r"\p{Lu}[\p{L}'’-]*(?:,? [\p{L}\d'’-]+)*[.?!:]?")
CODE_SIGN = regex.compile(r"[={}<>\[\]#$_\\]|\w\(|\w\.\w|;\s*$")
RELATING = "=≠≈≤≥∈∉⊂⊆×·"
OPERAND = regex.compile(r"\p{Lu}\p{L}{0,2}(?:\P{L}\S*)?")
"""A set or a matrix with its superscript reads as a short word."""
SMALL_WORDS = frozenset({"a", "A", "I"})
ACRONYM = regex.compile(r"[A-Z]{3,}")
LIKE_SIGNS = frozenset("一二三十口丁丨入卜厂个")
"""Characters that, standing alone, are more often a minus, an equals sign, a plus, an arrow or a box."""
UNSURE = 0.6
"""A character read with less confidence than this is, in a line of clean prose, nearly always a symbol."""


def words(text: str) -> list[str]:
    return [word for word in WORD.findall(ADDRESS.sub(" ", text)) if not FUNCTION_NAMES.fullmatch(word)]


def is_code(text: str) -> bool:
    return CODE.search(text) is not None


def is_verbatim(text: str) -> bool:
    found = words(text)
    if not found or is_code(text):
        return True
    if SHORT_WORD.fullmatch(text):
        return False
    # Subscripts and products, such as `ax` and `xy`, read as words of two letters.
    if all(len(word) == 2 for word in found):
        return RELATION.search(text) is not None or (len(found) == 1 and found[0].islower())
    return text in LIKE_SIGNS


def is_notation(text: str) -> bool:
    """Whether a whole passage is a statement of code, or a formula that was read as short words."""
    statement = STATEMENT.search(text) and not is_wide(text)
    return bool(statement or (SHORT_RUNS.fullmatch(text) and not SHORT_WORD.search(text)))


def comment_start(text: str, *, in_code: bool = False) -> int | None:
    """Where the words of a comment start, in a line that is known to be code or that reads as code."""
    for comment in COMMENT.finditer(text):
        before = text[: comment.start()]
        spaced = comment[0][-1].isspace() or comment[0][0] == "/" or not text[comment.end()].isascii()
        slashes = comment[0].startswith("//") and before.isascii() and len(words(before)) <= 2
        if (in_code or slashes or is_verbatim(before) or is_code(before)) and (spaced or before.strip()):
            return comment.end()
    return None


def find_formulas(text: str, confidences: list[float]) -> list[TextRange]:
    """Runs of symbols, numbers and letters that hold a relation, or that could not be read."""
    runs: list[list[regex.Match[str]]] = [[]]
    for token in TOKEN.finditer(text):
        apart = runs[-1] and text[runs[-1][-1].end() : token.start()].strip()
        operand = bool(runs[-1]) and not apart and runs[-1][-1][0][-1] in RELATING and OPERAND.fullmatch(token[0])
        if (is_word := not operand and _is_word(token[0])) or apart:
            runs.append([])
        if not is_word:
            runs[-1].append(token)
    found = []
    for run in runs:
        if len(run) > 1 and run[-1][0] in SMALL_WORDS and not OPERATOR.match(run[-2][0][-1]):
            run = run[:-1]
        if (
            len(run) > 1
            and (run[0][0] in SMALL_WORDS or ACRONYM.fullmatch(run[0][0]))
            and not OPERATOR.match(run[1][0])
        ):
            run = run[1:]
        if run:
            start = run[0].start()
            end = start + len(text[start : run[-1].end()].rstrip(".,;:"))
            unread = any(confidences[at] < UNSURE and LETTER_OR_SIGN.match(text[at]) for at in range(start, end))
            if end > start and (RELATION.search(text, start, end) or unread):
                found.append(TextRange(start, end))
    return found


def _is_word(token: str) -> bool:
    if ADDRESS.search(token):
        return True
    found = words(token)
    return bool(found) and not (OPERATOR.search(token) and all(len(word) <= 3 for word in found))
