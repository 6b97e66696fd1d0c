"""The text of HTML, TEI and other XML. Nothing is fetched, and no declared entity is expanded."""

import re
from collections.abc import Callable, Iterator
from enum import Enum, auto
from html.entities import html5
from pathlib import Path
from typing import Any

from lxml import etree

from lexspace.errors import LexspaceError
from lexspace.inputs.decoding import decode
from lexspace.inputs.documents.document import Document
from lexspace.inputs.documents.gutenberg import without_licence
from lexspace.inputs.files import read_whole
from lexspace.notes import warn

MOST_BYTES = 256 << 20  # its tree takes several times that
Element = Any


class Role(Enum):
    BLOCK = auto()
    INLINE = auto()
    SPACED = auto()  # inline, but no word runs across its edges
    JOINING = auto()  # a line break inside a word
    SKIPPED = auto()


def _roles(blocks: str, spaced: str, skipped: str, inline: str = "") -> dict[str, Role]:
    names = {Role.BLOCK: blocks, Role.SPACED: spaced, Role.SKIPPED: skipped, Role.INLINE: inline}
    return {name: role for role, own in names.items() for name in own.split()}


_HTML_ROLES = _roles(
    blocks="address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure "
    "form h1 h2 h3 h4 h5 h6 header hr legend li main ol p pre section summary table td th tr ul",
    spaced="br img",
    skipped="button footer head iframe math nav noscript rp rt script select style svg template textarea title",
)
_XML_ROLES = _roles(
    blocks="ab cell div head item lg list p row sp speaker stage text u",
    spaced="br cb gap l lb pb s",
    skipped="teiHeader standOff del figDesc fw note rdg journal-meta article-meta ref-list",
    inline="add b c choice corr em emph expan foreign hi i mw name orgName pc persName placeName reg rs seg supplied w",
)
_UNEDITED = ("sic", "orig", "abbr")  # in a TEI `choice`, beside the editor's reading
_DOCUMENT_TAGS = ("TEI", "TEI.2", "doc", "document", "article")
_WORD_BREAK = re.compile("[-¬]? ?\1+ ?")
_INVISIBLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_DECLARATION = re.compile(rb"\A(\xef\xbb\xbf)?\s*<\?xml[^>]*>")


def read_html(path: Path, encoding: str | None) -> Iterator[Document]:
    data = _DECLARATION.sub(b"", read_whole(path, MOST_BYTES, "HTML"))
    root = _parse_html(decode(data, path, encoding), path)
    if root is not None:
        paragraphs = without_licence(_paragraphs(root, _html_role, path))
        yield Document.of_paragraphs(paragraphs, {"title": root.findtext("head/title")})


def html_paragraphs(text: str, name: object) -> list[str]:
    root = _parse_html(text, name)
    return [] if root is None else _paragraphs(root, _html_role, name)


def read_xml(path: Path, encoding: str | None) -> Iterator[Document]:
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True, huge_tree=True)
    try:
        root = etree.fromstring(read_whole(path, MOST_BYTES, "XML"), parser)
    except etree.XMLSyntaxError as error:
        raise LexspaceError(f"{path} is not well-formed XML: {error.msg}.") from None
    if _name(root) == "mediawiki":
        raise LexspaceError(
            f"{path} is a dump of wiki markup, not prose. Run WikiExtractor on it, and give its output."
        )
    for element in _documents_in(root):
        metadata = {etree.QName(key).localname: value for key, value in element.attrib.items()}
        yield Document.of_paragraphs(_paragraphs(element, _xml_role, path), metadata | _tei_header(element))


def _parse_html(text: str, name: object) -> Element | None:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, huge_tree=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    if fatal := [error for error in parser.error_log if error.level_name == "FATAL"]:  # the rest would be lost
        raise LexspaceError(f"{name} cannot be read as HTML: {fatal[0].message}.")
    return root


def _documents_in(root: Element) -> list[Element]:
    """Those that the root holds, if it holds nothing else but a header. Otherwise the root is the document."""
    children = [child for child in root.iterchildren("*") if _name(child) != "teiHeader"]
    are_texts = all(_name(child) == "text" and child.attrib for child in children) and len(children) > 1
    if are_texts or (children and all(_name(child) in _DOCUMENT_TAGS for child in children)):
        return children
    return [root]


def _tei_header(element: Element) -> dict[str, str]:
    """The date is that of the source, if the header has one, and not that of the digital edition."""
    places = {
        "title": ["titleStmt/{*}title"],
        "author": ["titleStmt/{*}author"],
        "date": ["creation//{*}date", "sourceDesc//{*}date", "publicationStmt/{*}date"],
    }
    metadata = {}
    for key, paths in places.items():
        found = [own for path in paths for own in element.iterfind("{*}teiHeader//{*}" + path)]
        if found:
            metadata[key] = found[0].get("when") or " ".join(found[0].itertext())
    return metadata


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _html_role(element: Element, _in_running_text: bool) -> Role:
    if element.get("hidden") is not None or _INVISIBLE.search(element.get("style", "")):
        return Role.SKIPPED
    if element.tag == "br" and not (element.tail or "").strip():  # two in a row part paragraphs
        following = element.getnext()
        if following is not None and following.tag == "br":
            return Role.BLOCK
    return _HTML_ROLES.get(element.tag, Role.INLINE)


def _xml_role(element: Element, in_running_text: bool) -> Role:
    name = _name(element)
    if name in _UNEDITED and element.getparent() is not None and _name(element.getparent()) == "choice":
        return Role.SKIPPED
    if element.get("break") == "no":
        return Role.JOINING
    if name == "w" and element.get("join") not in ("left", "both"):
        before = element.getprevious()
        if before is not None and isinstance(before.tag, str) and _name(before) == "w" and not before.tail:
            is_spaced_inside = element.get("c5") is not None  # as in the British National Corpus
            return Role.INLINE if is_spaced_inside else Role.SPACED
    return _XML_ROLES.get(name, Role.INLINE if in_running_text else Role.BLOCK)


def _paragraphs(root: Element, role_of: Callable[[Element, bool], Role], name: object) -> list[str]:
    edges = {Role.BLOCK: "\0", Role.SPACED: " ", Role.JOINING: "\1", Role.INLINE: ""}  # no markup has these
    parts: list[str] = []
    waiting: list[str | tuple[Element, bool]] = [(root, False)]
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        element, in_running_text = item
        if element.tag is etree.Entity:
            parts.append(_entity(element.name, name))
        elif isinstance(element.tag, str) and (role := role_of(element, in_running_text)) is not Role.SKIPPED:
            parts += edges[role], element.text or ""
            waiting.append(edges[role])
            has_text = any((text or "").strip() for text in (element.text, *(child.tail for child in element)))
            for child in reversed(element):
                waiting += child.tail or "", (child, has_text or role is not Role.BLOCK)
    paragraphs = (" ".join(text.split()) for text in "".join(parts).split("\0"))
    return [_WORD_BREAK.sub("", paragraph) for paragraph in paragraphs if paragraph]


def _entity(entity: str, name: object) -> str:
    """HTML's names for characters are known without any declaration."""
    if f"{entity};" in html5:
        return html5[f"{entity};"]
    warn(f"{name}: left out the entity &{entity};, since none is expanded.", rest="More entities were left out.")
    return " "
