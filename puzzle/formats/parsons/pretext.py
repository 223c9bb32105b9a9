"""Reads the Parsons problems of a PreTeXt document: the elements that have `<blocks>`."""

from dataclasses import replace
from html import escape
from textwrap import dedent
from xml.etree.ElementTree import Element
from xml.parsers.expat import ExpatError

from puzzle import limits
from puzzle.core.tasks import Task, scale_progress
from puzzle.errors import PuzzleError
from puzzle.formats.files.readers import InputFile
from puzzle.formats.lists import Source
from puzzle.formats.parsons.conversion import create_sources
from puzzle.formats.parsons.problem import Problem, ProblemBlock
from puzzle.formats.parsons.rich_text import convert_html
from puzzle.formats.xml_stream import parse_elements

_EXERCISE_TAGS = ("exercise", "activity", "project", "exploration", "investigation", "task")
_DIVISION_TAGS = ("chapter", "section", "subsection", "exercises", "worksheet")
# The HTML for each PreTeXt element, with `{}` for its content.
_HTML_TEMPLATES = {
    **dict.fromkeys(("p", "li", "line", "cline", "caption"), "<p>{}</p>"),
    **dict.fromkeys(("m", "me", "men", "mrow"), "\\({}\\)"),
    **dict.fromkeys(("idx", "fn"), ""),
    **dict.fromkeys(("video", "audio", "interactive"), "<video></video>"),
    "c": "<code>{}</code>",
    "q": "“{}”",
    "sq": "‘{}’",
    "tabular": "<table>{}</table>",
    "row": "<tr>{}</tr>",
    "cell": "<td>{}</td>",
    "mdash": "—",
    "ndash": "–",
    "nbsp": " ",
    "ellipsis": "…",
    "times": "×",
}


def read_sources(file: InputFile) -> Task[list[Source]]:
    problems: list[Problem] = []
    titles: list[str] = []

    def add_problems(exercise: Element) -> None:
        introductions = map(_render_children, exercise.findall("introduction"))
        introduction_html = "".join(introductions)
        problem_elements = [
            element for element in exercise.iter() if element.find("blocks") is not None
        ]
        # Every task repeats the introduction, which must not multiply the size of the file.
        if len(problem_elements) * len(introduction_html) > limits.MAX_TEXT_BYTES // 10:
            raise PuzzleError("bank_invalid")
        problems.extend(_parse_problem(element, introduction_html) for element in problem_elements)

    def add_title(title: Element) -> None:
        titles.append("".join(title.itertext()))

    handlers = {
        **{f"*/{tag}": add_problems for tag in _EXERCISE_TAGS},
        **{f"{tag}/title": add_title for tag in _DIVISION_TAGS},
    }
    try:
        yield from scale_progress(parse_elements(file.text.lstrip(), handlers), 0, 0.5)
    except ExpatError as error:
        raise PuzzleError("pretext_damaged", error.lineno) from error
    title = titles[0] if titles else ""
    return (yield from scale_progress(create_sources(file.stem, problems, title), 0.5, 1))


def _parse_problem(element: Element, introduction_html: str) -> Problem:
    """Parse `element`, which is an exercise or a task. `introduction_html` starts its prompt."""
    blocks = element.findall("blocks/block")
    is_row = element.find("blocks[@layout='horizontal']") is not None
    is_code = element.find("blocks//cline") is not None and not is_row
    name = element.get("label") or element.get("xml:id") or ""
    problem = Problem(name, "code" if is_code else "order")
    if (title := element.find("title")) is not None:
        problem.title = _convert_content(title, problem)
    statement_html = "".join(map(_render_children, element.findall("statement")))
    problem.prompt = convert_html(f"<div>{introduction_html}</div>{statement_html}", problem)
    problem.has_dependencies = any("depends" in block.attrib for block in blocks)
    problem.blocks = _parse_blocks(blocks, problem)
    if is_code and element.get("indentation") == "hide":
        problem.settings["indent"] = "on"
    if is_row:
        problem.settings["layout"] = "row"
    if element.get("adaptive") == "yes":
        problem.losses.add("adaptive")
    if any(element.find(tag) is not None for tag in ("hint", "solution", "answer")):
        problem.losses.add("feedback")
    return problem


def _parse_blocks(elements: list[Element], problem: Problem) -> list[ProblemBlock]:
    """Return the blocks of `elements`. One with `ref` repeats the block that has that id."""
    parsed_elements = [(element, _parse_choices(element, problem)) for element in elements]
    blocks_by_id = {element.get("xml:id"): blocks[:1] for element, blocks in parsed_elements}
    result: list[ProblemBlock] = []
    for element, blocks in parsed_elements:
        reference = element.get("ref")
        result += map(replace, blocks_by_id.get(reference, [])) if reference else blocks
    return result


def _parse_choices(element: Element, problem: Problem) -> list[ProblemBlock]:
    """Return the block of `element`, followed by its paired distractors if it has choices."""
    choices = element.findall("choice")
    correct_choices = [choice for choice in choices if choice.get("correct") == "yes"]
    if choices and len(correct_choices) != 1:
        problem.skip_reason = "optional" if correct_choices else "invalid"
        return []
    block = ProblemBlock(
        _convert_block(correct_choices[0] if choices else element, problem),
        is_distractor=element.get("correct") == "no",
        tag=element.get("name", ""),
        depends=tuple(element.get("depends", "").replace(",", " ").split()),
    )
    distractors = (
        ProblemBlock(_convert_block(choice, problem), is_distractor=True, partner=block)
        for choice in choices
        if choice not in correct_choices
    )
    return [block, *distractors]


def _convert_block(element: Element, problem: Problem) -> str:
    code_lines = ["".join(line.itertext()).rstrip() for line in element.iter("cline")]
    if problem.kind == "code" and code_lines:
        return "\n".join(filter(None, code_lines))
    return _convert_content(element, problem)


def _convert_content(element: Element, problem: Problem) -> str:
    return convert_html(_render_children(element), problem)


def _render_children(element: Element) -> str:
    children = [_render_element(child) + escape(child.tail or "") for child in element]
    return escape(element.text or "") + "".join(children)


def _render_element(element: Element) -> str:
    if element.tag in ("program", "pre", "cd", "console"):
        code = dedent("".join(element.itertext()))
        return f"<pre>{escape(code)}</pre>"
    if element.tag == "image":
        source = escape(element.get("source", ""))
        description = escape(element.findtext("shortdescription") or "…")
        return f'<p><img src="{source}" alt="{description}"></p>'
    if element.tag == "url" and not element.text:
        return escape(element.get("href", ""))
    return _HTML_TEMPLATES.get(element.tag, "{}").format(_render_children(element))
