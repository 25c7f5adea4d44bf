"""TMX and XLIFF, the formats of CAT tools."""

import re
from importlib.metadata import version
from pathlib import Path

from lxml import etree
from lxml.builder import E, ElementMaker

from ktrans.contracts.translation import Pair
from ktrans.errors import InputError
from ktrans.storage.text_files import read_bytes
from ktrans.wording.columns import Table

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XLIFF = "urn:oasis:names:tc:xliff:document:1.2"
NATIVE_CODE = frozenset({"bpt", "ept", "ph", "it", "ut"})
"""Inline elements that hold the original document's markup, not its words."""
UNTOUCHED_STATES = frozenset({"new", "needs-translation", "initial"})
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
UNKNOWN_LANGUAGE = "und"


def read_exchange(path: Path) -> list[Table]:
    """Tables whose first row names the languages."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(read_bytes(path), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{path} is not well-formed XML: {' '.join(error.msg.split())}") from error
    if entity := next((entity.text for entity in root.iter(etree.Entity)), None):
        raise InputError(f"{path} uses the entity {entity}, which is not expanded; write out its text")
    kind = etree.QName(root).localname
    if kind == "tmx":
        return [_tmx_table(root)]
    if kind == "xliff":
        return [_xliff_table(root, file) for file in root.iter("{*}file")]
    raise InputError(f"{path} is neither TMX nor XLIFF: its root element is <{kind}>")


def tmx_bytes(pairs: list[Pair], source: str, target: str) -> bytes:
    source = source or UNKNOWN_LANGUAGE
    header = E.header(
        {"o-tmf": "ktrans"},
        creationtool="ktrans",
        creationtoolversion=version("knowledge-translator"),
        segtype="block",
        adminlang="en",
        srclang=source,
        datatype="plaintext",
    )
    units = [
        E.tu(E.tuv(E.seg(_safe(p.source)), {XML_LANG: source}), E.tuv(E.seg(_safe(p.target)), {XML_LANG: target}))
        for p in pairs
    ]
    return _serialise(E.tmx(header, E.body(*units), version="1.4"))


def xliff_bytes(units: list[tuple[Pair, str]], source: str, target: str) -> bytes:
    """XLIFF 1.2, which every CAT tool opens, from drafts and a note on each."""
    make = ElementMaker(namespace=XLIFF, nsmap={None: XLIFF})
    body = [
        make(
            "trans-unit",
            make.source(_safe(pair.source)),
            make.target(_safe(pair.target), state="needs-review-translation" if pair.target else "needs-translation"),
            make.note(_safe(note)),
            id=str(number),
        )
        for number, (pair, note) in enumerate(units, 1)
    ]
    languages = {"source-language": source or UNKNOWN_LANGUAGE, "target-language": target}
    file = make.file(make.body(*body), languages, original="slides", datatype="plaintext")
    return _serialise(make.xliff(file, version="1.2"))


def _tmx_table(root: etree._Element) -> Table:
    units = [
        {
            _heading(variant.get(XML_LANG) or variant.get("lang"), "source").lower(): _words(variant.find("{*}seg"))
            for variant in unit.iter("{*}tuv")
        }
        for unit in root.iter("{*}tu")
    ]
    languages = list(dict.fromkeys(language for unit in units for language in unit))
    return [languages, *([unit.get(language, "") for language in languages] for unit in units)]


def _xliff_table(root: etree._Element, file: etree._Element) -> Table:
    """Version 1 names the languages on the file, and version 2 on the root."""
    source = _heading(file.get("source-language") or root.get("srcLang"), "source")
    table = [[source, _heading(file.get("target-language") or root.get("trgLang"), "target")]]
    for unit in file.iter("{*}trans-unit", "{*}unit"):
        rows = [_xliff_row(segment) for segment in unit.findall("{*}segment") or [unit]]
        table += rows
        # A tool may cut a block into sentences. The block as a whole is what a slide shows.
        if len(rows) > 1 and all(translation for _, translation in rows):
            parts = [part for part in unit if part.find("{*}source") is not None]
            table.append(["".join(_words(part.find("{*}source")) for part in parts), "\n".join(row[1] for row in rows)])
    return table


def _xliff_row(segment: etree._Element) -> list[str]:
    target = segment.find("{*}target")
    text, translation = _words(segment.find("{*}source")), _words(target)
    # Tools fill a new unit's target with its source.
    copied = (
        translation == text and target is not None and target.get("state", segment.get("state")) in UNTOUCHED_STATES
    )
    return [text, "" if copied else translation]


def _heading(language: str | None, role: str) -> str:
    return language if language and language != UNKNOWN_LANGUAGE else role


def _words(element: etree._Element | None) -> str:
    if element is None or etree.QName(element).localname in NATIVE_CODE or element.get("mtype") == "x-sdl-deleted":
        return ""
    return (element.text or "") + "".join(_words(child) + (child.tail or "") for child in element)


def _safe(text: str) -> str:
    return NOT_XML.sub(" ", text)


def _serialise(root: etree._Element) -> bytes:
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)
