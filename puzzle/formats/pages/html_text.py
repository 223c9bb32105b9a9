"""Extracts the visible text of HTML as blocks. Only furigana and pictures remain as markup."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from html.parser import HTMLParser
from typing import Literal, NamedTuple

from puzzle.core.markup import is_picture_source, remove_redundant_ruby_markers
from puzzle.core.search import finish
from puzzle.core.tasks import Task

type BlockKind = Literal["text", "heading", "item", "note", "code", "row", "header"]
type _Attributes = Mapping[str, str | None]

_BLOCK_KINDS: Mapping[str, BlockKind] = {
    **dict.fromkeys(
        ("p", "div", "ol", "ul", "dt", "dd", "caption", "table", "tr", "td", "th"), "text"
    ),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    "li": "item",
    "blockquote": "note",
    "pre": "code",
}
_HIDDEN_TAGS = frozenset({"script", "style", "rp", "title"})
_MEDIA_TAGS = frozenset({"audio", "video", "iframe", "object", "embed", "svg"})
# For superscripts and subscripts: the fallback prefix, and the Unicode form of each character.
_SCRIPT_FORMS = {
    "sup": ("^", dict(zip("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
}
_INLINE_TAGS = frozenset({"span", "ruby", "rt", "code", *_SCRIPT_FORMS, *_HIDDEN_TAGS})
# Word and Google Docs express superscripts, subscripts and tabs as styles instead of tags.
_SPAN_STYLE = re.compile(r"vertical-align: ?(su[pb])|(mso-tab-count|white-space: ?pre(?!-))")
_WORD_LIST_STYLE = re.compile(r"mso-list: ?l\d+ level(\d)")
_LABEL_IN_TEXT = "…"  # a sentinel label: the real label is the first word of the text
_MAX_DEPTH = 40
_MAX_COLSPAN = 50
_CHUNK_LENGTH = 5000
# Unicode noncharacters represent the whitespace that must survive whitespace collapsing.
_BREAK = "\ufdd0"
_INDENT = "\ufdd1"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)|<[!?][^<>]*+>", re.DOTALL)
# A "<" that starts no complete tag is text. Escaping it also stops the parser from scanning to the
# end of the input for each one.
_LITERAL_BRACKET = re.compile(r"""<(?!/?[A-Za-z](?:[^<>"']|"[^<"]*+"|'[^<']*+')*+>)""")
# `int` raises ValueError for a character reference of thousands of digits.
_OVERSIZED_REFERENCE = re.compile(r"&(?=#[0-9]{12})")
# Text that parsing would not change, alone or in one paragraph. Most of a question bank is this.
_PLAIN_FRAGMENT = re.compile(rf"(<p>)?(?P<text>[^<&｜\t\r\n\f\xa0{_BREAK}{_INDENT}]*+)(?(1)</p>)")


class Block(NamedTuple):
    kind: BlockKind
    text: str
    label: str = ""  # a list item's number or bullet
    cells: tuple[str, ...] = ()
    line: int = 0  # the line number in the Markdown source, if any


@dataclass(slots=True)
class _BlockElement:
    tag: str
    kind: BlockKind
    next_number: int | None = None  # set only for <ol>


class _InlineElement(NamedTuple):
    tag: str
    role: str  # `tag`, or "sup", "sub" or "tab" for a styled <span>
    parts: list[str]


@dataclass(slots=True)
class _TableRow:
    cells: list[list[Block]] = field(default_factory=list)
    has_data_cell: bool = False  # whether it contains a <td>
    extra_columns: int = 0  # the last cell's colspan minus 1


def unescape_html(text: str) -> str:
    """Decode the character references in `text`, leaving oversized ones as text."""
    return html.unescape(_OVERSIZED_REFERENCE.sub("&amp;", text))


def prepare_html(source: str) -> str:
    """Return `source` without comments, and escaped so that `HTMLParser` takes linear time."""
    source = _OVERSIZED_REFERENCE.sub("&amp;", _COMMENT.sub("", source))
    return _LITERAL_BRACKET.sub("&lt;", source.replace("\r\n", "\n"))


@lru_cache(maxsize=32)  # The questions of a bank repeat their instructions and feedback.
def extract_text(source: str) -> tuple[str, bool]:
    """Return the text of the HTML fragment `source`, and whether any media was dropped."""
    paragraph = _PLAIN_FRAGMENT.fullmatch(source)
    if paragraph and "  " not in source:
        return paragraph["text"].strip(), False
    parser = BlockParser()
    blocks = finish(parser.read(source))
    return "\n".join(block.text for block in blocks), parser.has_lost_media


class BlockParser(HTMLParser):
    """With `is_embed`, source line breaks are significant and an image is treated as an emoji."""

    def __init__(self, is_embed: bool = False) -> None:
        super().__init__()
        self.blocks: list[Block] = []
        self.has_lost_media = False
        self._is_embed = is_embed
        self._block_stack = [_BlockElement("", "text")]
        self._inline_stack = [_InlineElement("", "", [])]
        self._label = ""
        self._line_number = 0
        self._row: _TableRow | None = None
        self._remaining_rowspans: dict[int, int] = {}  # by column index

    def read(self, source: str) -> Task[list[Block]]:
        source = prepare_html(source)
        for start in range(0, len(source), _CHUNK_LENGTH):
            self.feed(source[start : start + _CHUNK_LENGTH])
            yield start / len(source)
        self.close()
        self._end_row()
        return self.blocks

    def handle_data(self, data: str) -> None:
        inline = self._inline_stack[-1]
        if self._is_embed:
            if inline.parts[-1:] == [_BREAK]:  # <br> and the newline after it are one break.
                data = data.removeprefix("\n")
        elif self._block_stack[-1].kind != "code" and inline.role != "tab":
            data = _collapse_spaces(data, "\t\r\n\f")
        self._append_text(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        if tag in ("rt", "rp") and self._inline_stack[-1].tag in ("rt", "rp"):
            self._close_inline()
        if tag == "br":
            self._append_text(_BREAK)
        elif tag == "img":
            self._append_text(self._convert_image(attributes))
        elif tag in _MEDIA_TAGS:
            self.has_lost_media = True
        elif tag in _BLOCK_KINDS and len(self._block_stack) < _MAX_DEPTH:
            self._start_block(tag, attributes)
        elif tag in _INLINE_TAGS and len(self._inline_stack) < _MAX_DEPTH:
            role = tag
            if tag == "span" and (style := _SPAN_STYLE.search(attributes.get("style") or "")):
                role = style[1] or "tab"
            self._inline_stack.append(_InlineElement(tag, role, []))

    def handle_endtag(self, tag: str) -> None:
        if any(tag == element.tag for element in self._block_stack):
            self._flush_at_tag(tag)
            while self._block_stack.pop().tag != tag:
                pass
        elif any(tag == element.tag for element in self._inline_stack):
            while self._close_inline() != tag:
                pass

    def _append_text(self, text: str) -> None:
        self._inline_stack[-1].parts.append(text)

    def _close_inline(self) -> str:
        """Close the innermost inline element and return its tag."""
        element = self._inline_stack.pop()
        self._append_text(convert_inline(element.role, "".join(element.parts)))
        return element.tag

    def _flush_at_tag(self, tag: str) -> None:
        if tag in ("tr", "table"):
            self._end_row()
        else:
            self._end_block()

    def _start_block(self, tag: str, attributes: _Attributes) -> None:
        self._flush_at_tag(tag)
        if tag in ("p", "li", "td", "th", "tr") and self._block_stack[-1].tag == tag:
            self._block_stack.pop()  # These end tags are optional.
        kind = self._block_stack[-1].kind if _BLOCK_KINDS[tag] == "text" else _BLOCK_KINDS[tag]
        self._line_number = _parse_integer(attributes.get("data-line"), self._line_number)
        if tag == "li":
            kind = self._start_list_item(attributes)
        elif level := _WORD_LIST_STYLE.search(attributes.get("style") or ""):
            kind = "item" if level[1] == "1" else "note"
            self._label = _LABEL_IN_TEXT
        elif tag in ("td", "th"):
            self._start_cell(tag, attributes)
        next_number = _parse_integer(attributes.get("start"), 1) if tag == "ol" else None
        self._block_stack.append(_BlockElement(tag, kind, next_number))

    def _start_list_item(self, attributes: _Attributes) -> BlockKind:
        """Set the item's label and return its kind: "note" if its list is nested in an <ol>."""
        open_lists = [element for element in self._block_stack if element.tag in ("ol", "ul")]
        self._label = "-"
        if open_lists and open_lists[-1].next_number is not None:
            number = _parse_integer(attributes.get("value"), open_lists[-1].next_number)
            open_lists[-1].next_number = number + 1
            self._label = f"{number}."
        return "note" if any(element.tag == "ol" for element in open_lists[:-1]) else "item"

    def _start_cell(self, tag: str, attributes: _Attributes) -> None:
        if self._row is None:
            self._row = _TableRow()
        row = self._row
        if tag == "td":
            row.has_data_cell = True
        row.cells.extend([] for _ in range(row.extra_columns))
        while self._remaining_rowspans.get(len(row.cells)):
            row.cells.append([])
        self._remaining_rowspans[len(row.cells)] = _parse_integer(attributes.get("rowspan"), 1)
        row.extra_columns = min(_parse_integer(attributes.get("colspan"), 1), _MAX_COLSPAN) - 1
        row.cells.append([])

    def _end_block(self) -> None:
        while len(self._inline_stack) > 1:
            self._close_inline()
        kind = self._block_stack[-1].kind
        parts = self._inline_stack[0].parts
        text = "".join(parts).replace(_BREAK, "\n")
        parts.clear()
        if kind == "code" or self._is_embed:
            text = text.replace("\xa0", " ").replace(_INDENT, " ").rstrip().lstrip("\n")
        else:
            lines = (_collapse_spaces(line, "\xa0").strip() for line in text.split("\n"))
            text = "\n".join(filter(None, lines)).replace(_INDENT, " ")
        if self._label == _LABEL_IN_TEXT:
            self._label, text = _split_label(text)
        is_row_number = self._row and self._label  # An empty list item in a cell numbers its row.
        if text.strip() or is_row_number:
            blocks = self._row.cells[-1] if self._row else self.blocks
            text = remove_redundant_ruby_markers(text)
            blocks.append(Block(kind, text, self._label, line=self._line_number))
            self._label = ""

    def _end_row(self) -> None:
        self._end_block()
        row = self._row
        if row is None:
            return
        self._row = None
        if len(row.cells) == 1 and (len(row.cells[0]) > 1 or self._is_embed):
            self.blocks += row.cells[0]  # A single-cell table is used only for layout.
        else:
            cells = tuple(
                "\n".join(f"{block.label} {block.text}".strip() for block in cell)
                for cell in row.cells
            )
            kind: BlockKind = "row" if row.has_data_cell else "header"
            text = " ".join(filter(None, cells))
            self.blocks.append(Block(kind, text, "", cells, self._line_number))
        self._remaining_rowspans = {
            column: count - 1 for column, count in self._remaining_rowspans.items() if count > 1
        }

    def _convert_image(self, attributes: _Attributes) -> str:
        """Return picture markup for an <img>, or fallback text if its URL is not supported."""
        alt = " ".join((attributes.get("alt") or "").split())
        source = (attributes.get("src") or "").strip()
        if self._is_embed or "emoji" in (attributes.get("class") or ""):
            return alt
        alt = alt.replace("[", "(").replace("]", ")")
        if is_picture_source(source):
            url = re.sub(r"[\s()]", lambda match: "%" + match[0].encode().hex("%").upper(), source)
            return f"![{alt}]({url})"
        self.has_lost_media = True
        is_decoration = self._line_number and self._block_stack[-1].kind == "text" and not self._row
        return "" if is_decoration else alt or source.rpartition("/")[2]


def _collapse_spaces(text: str, other_spaces: str) -> str:
    """Replace each run of spaces and `other_spaces` in `text` with one space."""
    for character in other_spaces:
        text = text.replace(character, " ")
    return re.sub("  ++", " ", text)


def _parse_integer(value: str | None, default: int) -> int:
    return int(value) if value and re.fullmatch("[0-9]{1,9}", value) else default


def _split_label(text: str) -> tuple[str, str]:
    """Split the `text` of a Word list item into its label and content.

    In a symbol font any character can be a bullet, so one that is no numeral or kana becomes "-".
    """
    label, *content = text.split(maxsplit=1) or [""]
    if len(label) == 1 and not (label.isnumeric() or "ぁ" <= label <= "ヿ"):
        label = "-"
    return label, "".join(content)


def convert_inline(role: str, text: str) -> str:
    """Return the plain text for an inline element of `role` that contains `text`."""
    if role in _HIDDEN_TAGS or not text:
        return ""
    if role == "tab":
        return text if text.strip() else "\t"
    if role == "code":
        return text.replace("\xa0", _INDENT)
    if role == "rt":
        return f"《{text}》"
    if role == "ruby":
        *annotated_parts, suffix = text.split("》")
        return "".join(f"｜{part}》" for part in annotated_parts) + suffix
    if role not in _SCRIPT_FORMS:
        return text
    prefix, forms = _SCRIPT_FORMS[role]
    if all(character in forms for character in text):
        return "".join(forms[character] for character in text)
    return text if text in ("st", "nd", "rd", "th") else f"{prefix}({text})"
