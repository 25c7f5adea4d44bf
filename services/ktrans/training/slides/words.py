"""Meaningless text with the habits of a slide: its sentences, formulas and code."""

import re
from calendar import month_name
from itertools import accumulate
from random import Random

from ktrans.training.synthesis.corpus import Language, Part

FUNCTION_WORDS = 60
"""The commonest words of a language bind others, and do not end a phrase."""
NEVER_FIRST = set("的了和与及或等中上性者地得着吗呢")
GREEK = (
    "alpha", "beta", "gamma", "delta", "theta", "lambda", "mu", "pi", "rho", "sigma", "tau", "phi", "omega", "epsilon",
    "varphi", "eta", "xi", "infty", "Delta", "Omega", "Sigma", "Phi",
)  # fmt: skip
RELATIONS = ["=", "=", "=", r"\le", r"\ge", "<", ">", r"\in", r"\approx", r"\to", r"\sim", r"\subset", r"\neq"]
RELATIONS += [r"\ll", r"\propto", r"\Rightarrow", r"\equiv", ":=", r"\mid"]
OPERATORS = ["+", "+", "-", "-", r"\cdot", r"\times", "/", ",", r"\pm", r"\cup", "", ""]
LETTERS = "xxxyyzabcdfghijkmnnpqrsttuvwABCDEFGHKLMNPRSTUVXXYZ"
CODE_LINES = (
    "{a} = {f}({b}, {n})", "for {a} in {f}({b}):", "if ({a} > {n}) {{", "}}", "return {a};", "import {a}", "else:",
    "def {f}({a}, {b}):", "int {a} = {n};", "{a} <- {f}({b})", "{a}.{f}({b})", "$ {a} --{b} {c}.txt", "end", "{a} {b}",
    'print("{a} {b}")', "#include <{a}.h>", "class {C}({C}):", '<{a} {b}="{c}">', "## [1] {n} {n} {n}", "{f}({a})",
    "SELECT {a} FROM {b}", "{a}[{n}] += {b};", '"{a}": "{b}",', "std::{a}<{C}> {b};", "{a} {b} {c} {a}", "{a}",
    "[1] {U} {U} {U}", "{n} {a} |> {f}({b} = {n})", "{U} {a}, {n}", "{a}: {b}", "{a} {n}.{n} {n} {b}",
    "{C} {a} = new {C}();",
)  # fmt: skip
CODE_WORDS = (
    "{a}", "{a}", "{a}", "{f}()", "{a}.{b}", "{a}_{b}", "{C}", "{f}({a})", "--{a}", "{a}.py", "{a} {b}", "{a}={n}",
    "{U}", "{U}", "{U}_{U}", "{a}*", "{a}{C}", "<{a}>", "{a}[{n}]", '"{a}"', "{n}", "%{a}%", "{a}::{b}",
)  # fmt: skip


class Writer:
    """Words are drawn by Zipf's law, so lines end on small words as often as real ones do."""

    def __init__(self, part: Part, random: Random) -> None:
        self._random = random
        self._words = {"en": ["the", "a", *part.words["en"]], "zh": part.words["zh"]}
        self._ranks = {
            language: list(accumulate(1 / (rank + 2) for rank in range(len(words))))
            for language, words in self._words.items()
        }

    def noun(self, language: Language) -> str:
        words = self._words[language]
        return words[self._random.randrange(FUNCTION_WORDS, len(words) // self._random.choice((1, 3)))]

    def phrase(self, language: Language, count: int, *, terse: bool = False) -> list[str]:
        """A terse phrase, such as a label, has few small words."""
        random = self._random
        words = random.choices(self._words[language], cum_weights=self._ranks[language], k=count - 1)
        words = [self.noun(language) if random.random() < (0.65 if terse else 0.15) else word for word in words]
        if words and words[0] in NEVER_FIRST:
            words[0] = self.noun(language)
        return [*words, self.noun(language)]

    def number(self) -> str:
        random = self._random
        whole = str(random.choice((random.randrange(10), random.randrange(200), random.randrange(1900, 2030))))
        return whole + random.choice(("", "", "", "%", f".{random.randrange(100)}", "M", "s", ",000", "D"))

    def date(self, language: Language) -> str:
        year, month, day = (self._random.randint(*span) for span in ((1990, 2030), (1, 12), (1, 28)))
        spelt = f"{year}年{month}月{day}日" if language == "zh" else f"{month_name[month]} {day}, {year}"
        return self._random.choice((spelt, spelt, f"{year}-{month:02}-{day:02}"))

    def acronym(self) -> str:
        return "".join(self._random.choices("ABCDEFGHILMNOPRSTUVW", k=self._random.randint(2, 5)))

    def address(self) -> str:
        a, b = self.noun("en"), self.noun("en")
        return self._random.choice((f"https://www.{a}.org/{b}", f"{a}@{b}.edu", f"{a}.com/{b}"))

    def code(self, *, inline: bool = False) -> str:
        a, b, c, f = (self.noun("en")[: self._random.choice((1, 2, 3, 4, 5, 9, 9))] for _ in range(4))
        form = self._random.choice(CODE_WORDS if inline else CODE_LINES)
        return form.format(a=a, b=b, c=c, f=f, C=c.title(), U=b.upper(), n=self._random.randrange(100))

    def formula(self, terms: int) -> str:
        """In TeX. With no terms it is one letter."""
        if not terms:
            return self._variable()
        random, text = self._random, self._term(1)
        relation = random.randrange(terms)
        for at in range(1, terms):
            text += f" {random.choice(RELATIONS if at == max(1, relation) else OPERATORS)} {self._term(1, True)}"
        return text

    def _variable(self) -> str:
        random = self._random
        if random.random() < 0.2:
            return f"\\{random.choice(GREEK)} "
        letter = random.choice(LETTERS)
        dress = random.choice(("mathbf", "hat", "bar", "vec", "boldsymbol", *["mathbb", "mathcal"] * letter.isupper()))
        return f"\\{dress}{{{letter}}}" if random.random() < 0.15 else letter

    def _term(self, depth: int, number: bool = False) -> str:
        random, roll = self._random, self._random.random()
        if number and random.random() < 0.3:
            return random.choice(("0", "1", "2", re.sub(r"[^\d.]", "", self.number())))
        if depth and roll < 0.36:
            a, b, c = self._term(0, True), self._term(0, True), self._variable()
            return random.choice((
                rf"\frac{{{a}}}{{{b}}}", rf"\frac{{{a}+{c}}}{{{b}}}", rf"\dfrac{{{a}}}{{{b}}}", rf"\sqrt{{{a}}}",
                f"{c}({a})", f"{c}({a})", f"{c}({a}, {b})", f"({a}, {b})", f"[{a}, {b}]", f"|{a}|", rf"\|{a}\|",
                rf"\sum_{{i=1}}^n {a}", rf"\int {a}\,dx", rf"\{{{a}, \dots, {b}\}}", rf"\lim_{{x \to 0}} {a}",
                rf"\{random.choice(('sin', 'log', 'max', 'exp', 'cos'))} {a}", rf"\left(\dfrac{{{a}}}{{{b}}}\right)",
                rf"\mathrm{{{self.noun('en')[:3].title()}}}({a})", f"P({a}|{b})", rf"\sqrt{{{a}+{c}}}",
                rf"\displaystyle\sum_{{i=1}}^n {a}", rf"\displaystyle\int_0^1 {a}", rf"\overline{{{a}{c}}}",
                f"{c}'({a})", rf"\dfrac{{\partial {a}}}{{\partial {c}}}", rf"e^{{-{a}/{c}}}",
                rf"\displaystyle\lim_{{n \to \infty}} {a}", rf"\{random.choice(('exists', 'forall', 'nabla'))} {c}",
                rf"\displaystyle\prod_{{i=1}}^n {a}", rf"({a}, \cdots, {b})", f"{c}(0, 1)", rf"O({a} \log {c})",
                f"{a}{c}", f"{random.randrange(2, 9)}{c}", rf"\mathbb{{E}}[{a}]", rf"{c} \times {a}", f"-{a}",
                rf"\begin{{pmatrix}}{a}&{b}\\{c}&0\end{{pmatrix}}", rf"\frac{{1}}{{{random.randrange(2, 13)}}}",
                rf"{random.randrange(1, 99)}\,\mathrm{{{random.choice(('m/s', 'kg', 'mA', 'kHz', 'cm^2'))}}}",
            ))  # fmt: skip
        lower = random.choice((*"0112ijkn", "ij", "t+1", r"\text{" + self.noun("en")[:5] + "}"))
        upper = random.choice((*"222nT*", "-1", "(i)", r"\prime"))
        return self._variable() + random.choice(("", "", "", f"_{{{lower}}}", f"_{{{lower}}}", f"^{{{upper}}}"))

    def typed_formula(self) -> str:
        """In HTML, as an author types it in the text's own face."""
        random = self._random
        a, b = (random.choice(LETTERS + "αβμλσΔ") for _ in range(2))
        n, element = random.randrange(2, 10), random.choice(("H", "CO", "N", "Fe", "CH", "SO", "Na", "C"))
        if random.random() < 0.65:
            a, b = f"<i>{a}</i>", f"<i>{b}</i>"
        gap = random.choice(("", " "))
        return random.choice((
            f"{a}<sub>{random.choice((b, n))}</sub>", f"{a}<sup>{n}</sup>", f"{element}<sub>{n}</sub>",
            f"{element}<sub>2</sub>O", f"{element}<sup>{n}+</sup>", f"10<sup>−{n}</sup>", f"m<sup>{n}</sup>",
            f"{a}{gap}{random.choice('==<>≤≥≈').replace('<', '&lt;')}{gap}{random.choice((b, n, n / 10))}",
            f"{a}<sub>1</sub>{gap}={gap}{n}{b}{gap}+{gap}{a}<sup>2</sup>", f"<i>{random.choice(LETTERS)}</i>",
            f"{a}({b})", f"{a}×{b}", f"{a}({b}){gap}={gap}{n}{b}", f"{a}/{b}", f"({a}, {b})",
            f"{n}.0<sup>2</sup>", f"{a}<sub>{self.noun('en')[:4]}</sub>",
        ))  # fmt: skip
