"""Parses reStructuredText with docutils: directives by their indentation, and prose as HTML."""

import re
from collections.abc import Iterator
from functools import cache
from html import escape
from typing import NamedTuple

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import states
from docutils.statemachine import StringList, string2lines

from puzzle.core.tasks import Task

# Explicit markup, which may start a list item. Without `name`, it is a comment or a target.
_EXPLICIT_MARKUP = re.compile(
    r"(?P<prefix> *+(?:(?:[-*+]|\(?(?:#|\w{1,3})[.)]) ++)?)\.\.(?: ++|$)"
    r"(?:(?P<name>[\w:-]+?) ?::(?: |$))?"
)
_OPTION = re.compile(r":([\w-]++):(?: ++(.*))?")
_CODE_DIRECTIVES = ("code", "code-block", "sourcecode", "parsed-literal")
# Sphinx's roles are unknown to docutils, and Runestone passes these tags to the browser.
_SPHINX_ROLE = re.compile(r":(?!(?:math|sub|sup|code):)[a-z]++:`([^`<]++)(?:<[^`<>]*+>)?`")
_ESCAPED_HTML_TAG = re.compile(r"&lt;(/?(?:i|b|em|strong|code|br|sub|sup) ?/?)&gt;")
# Ten list markers in a row, or a directive that `split_directives` did not take.
_UNSAFE_MARKUP = re.compile(
    r"^ *+(?:(?:[-*+•‣⁃|]|\(?(?:#|\w++)[.)]|:[^:\n]++:|[-/]\S++ ) ++){10}"
    r"|\.\. ++[\w:.+-]{1,99} ?::",
    re.MULTILINE,
)
_MAX_INLINE_MARK_COUNT = 500  # docutils takes quadratic time in the number of unmatched marks.
_HTML_TAGS = {
    **dict.fromkeys(("paragraph", "title", "term", "line"), "p"),
    **dict.fromkeys(("literal_block", "doctest_block"), "pre"),
    "literal": "code",
    "subscript": "sub",
    "superscript": "sup",
    "row": "tr",
    "entry": "td",
    "table": "table",
}
_MAX_DEPTH = 10
_PARTS_PER_STEP = 100
_SILENT_REPORT_LEVEL = 5


class Directive(NamedTuple):
    name: str  # "" for a comment
    argument: str
    options: dict[str, str]
    content: list[str]  # dedented


def split_directives(lines: list[str]) -> Iterator[str | Directive]:
    """Yield each directive or comment in `lines`, and each line that is outside them."""
    index = 0
    while index < len(lines):
        line = lines[index]
        index += 1
        markup = _EXPLICIT_MARKUP.match(line)
        if not markup:
            yield line
            continue
        indentation = " " * (len(markup["prefix"]) + 1)
        start = index
        # An empty comment that is followed by a blank line has no content.
        is_empty_comment = line.strip() == ".." and not any(lines[start : start + 1])
        while not is_empty_comment and index < len(lines):
            if lines[index] and not lines[index].startswith(indentation):
                break
            index += 1
        body, _, _ = StringList(lines[start:index]).get_indented()
        yield _create_directive(markup["name"] or "", line[markup.end() :], list(body))


def _create_directive(name: str, argument: str, body: list[str]) -> Directive:
    options = {}
    start = 0
    while start < len(body) and (option := _OPTION.fullmatch(body[start].strip())):
        options[option[1].lower()] = option[2] or ""
        start += 1
    return Directive(name.lower(), argument.strip(), options, body[start:])


def find_directives(lines: list[str], name: str, depth: int = 0) -> Task[list[Directive]]:
    """Return the directives called `name`, including those inside tabs and other containers."""
    directives = []
    for count, part in enumerate(split_directives(lines)):
        if count % _PARTS_PER_STEP == 0:
            yield 0
        if isinstance(part, str) or part.name in ("", "raw", *_CODE_DIRECTIVES):
            continue
        if part.name == name:
            directives.append(part)
        elif depth < _MAX_DEPTH:
            directives += yield from find_directives(part.content, name, depth + 1)
    return directives


def render_html(lines: list[str], depth: int = 0) -> str:
    """Return the HTML of `lines`. No directive is executed, so none can read a file."""
    parts = []
    prose: list[str] = []
    for part in split_directives(lines):
        if isinstance(part, str):
            prose.append(part)
        else:
            parts += [_render_prose(prose), _render_directive(part, depth)]
            prose = []
    return "".join([*parts, _render_prose(prose)])


def _render_directive(directive: Directive, depth: int) -> str:
    content = "\n".join(directive.content)
    if directive.name in ("image", "figure"):
        # An empty description would be replaced by the file name.
        description = escape(directive.options.get("alt") or "…")
        return f'<p><img src="{escape(directive.argument)}" alt="{description}"></p>'
    if directive.name in ("youtube", "video", "vimeo", "raw"):
        return "<video></video>"
    if directive.name in _CODE_DIRECTIVES:
        return f"<pre>{escape(content)}</pre>"
    if directive.name == "math":
        return f"<p>\\({escape(directive.argument + content).strip()}\\)</p>"
    if directive.name and depth < _MAX_DEPTH:
        return render_html([directive.argument, "", *directive.content], depth + 1)
    return ""


def _render_prose(lines: list[str]) -> str:
    text = _SPHINX_ROLE.sub(r"\1", "\n".join(lines)).strip("\n")
    if not text:
        return ""
    # Parsing recurses at each level of nesting, and a stack overflow in the browser is fatal.
    indentation_count = len({len(line) - len(line.lstrip()) for line in lines})
    is_too_deep = indentation_count > _MAX_DEPTH or _UNSAFE_MARKUP.search(text)
    if is_too_deep or sum(map(text.count, "*`:|[")) > _MAX_INLINE_MARK_COUNT:
        return f"<pre>{escape(text)}</pre>"
    settings, state_machine = _create_parser()
    document = utils.new_document("prompt", settings)
    state_machine.run(string2lines(text, convert_whitespace=True), document)
    return _render_node(document)


@cache  # Creating these takes ten times as long as parsing a typical prompt.
def _create_parser() -> tuple[frontend.Values, states.RSTStateMachine]:
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = _SILENT_REPORT_LEVEL
    settings.halt_level = _SILENT_REPORT_LEVEL
    settings.file_insertion_enabled = False
    settings.raw_enabled = False
    return settings, states.RSTStateMachine(states.state_classes, "Body")


def _render_node(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        html = escape(node.astext(), quote=False)
        is_verbatim = isinstance(node.parent, nodes.literal | nodes.FixedTextElement)
        return html if is_verbatim else _ESCAPED_HTML_TAG.sub(r"<\1>", html)
    if isinstance(node, nodes.math):
        return f"\\({escape(node.astext())}\\)"
    if isinstance(node, nodes.system_message):
        # A message about malformed markup holds the source text that it replaces.
        return "".join(map(_render_node, node.findall(nodes.literal_block)))
    html = "".join(map(_render_node, node.children))
    tag = _HTML_TAGS.get(node.tagname)
    return f"<{tag}>{html}</{tag}>" if tag else html
