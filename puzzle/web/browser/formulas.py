"""Renders TeX as MathML with Temml, which is downloaded when the first formula is drawn."""

import asyncio
from contextlib import suppress

import js
from pyodide.ffi import JsException

from puzzle.core.tex import Formula, split_formulas, split_reaction
from puzzle.errors import PuzzleError, truncate_text
from puzzle.web.browser.dom import Js, create_element, to_js_object

# The maximum size of a rule or a space in a formula, in em and in points.
_MAX_SIZE = [20, 300]

_temml: Js = None
# Elements that show their TeX source until Temml arrives.
_pending_formulas: list[tuple[Js, Formula]] = []
_loading_tasks: set[asyncio.Task[None]] = set()


def render_formula(formula: Formula, loader: Js) -> Js:
    """Return an element that shows `formula` as MathML, or its source until Temml has loaded."""
    element = create_element("span.formula", formula.source)
    if _temml:
        _fill_element(element, formula)
        return element
    _pending_formulas.append((element, formula))
    if not _loading_tasks:
        task = asyncio.create_task(_load_in_background(loader))
        _loading_tasks.add(task)
        task.add_done_callback(_loading_tasks.discard)
    return element


async def load_renderer(loader: Js) -> None:
    """Download Temml, and render every pending formula. Raises PuzzleError."""
    global _temml
    try:
        module = await loader.importModule("formulas.js")
    except JsException as error:
        raise PuzzleError("download") from error
    if not _temml:
        loader.addStyles(module.styles)
        _temml = module.temml
    while _pending_formulas:
        _fill_element(*_pending_formulas.pop())


async def find_error(text: str, loader: Js) -> PuzzleError | None:
    """Return an error for the first formula of `text` that Temml rejects, with its line in `text`.

    Raises PuzzleError if Temml cannot be downloaded.
    """
    for line_number, line in enumerate(text.split("\n"), 1):
        for span in split_formulas(line):
            if isinstance(span, Formula):
                if not _temml:
                    await load_renderer(loader)
                if not _try_render(js.document.createElement("span"), span):
                    source = truncate_text(span.source)
                    return PuzzleError("tex_invalid", line_number, formula=source)
    return None


async def _load_in_background(loader: Js) -> None:
    with suppress(PuzzleError):  # The source stays readable, and the next formula retries.
        await load_renderer(loader)


def _fill_element(element: Js, formula: Formula) -> None:
    if not _try_render(element, formula):
        element.textContent = formula.source
        element.classList.add("invalid")


def _try_render(element: Js, formula: Formula) -> bool:
    """Replace the content of `element` with MathML. Return False if `formula` is invalid."""
    # A display formula stays in its line, since a card is one line of text.
    style = "\\displaystyle " if formula.is_display else ""
    source = style + split_reaction(formula.source)
    # With `wrap`, a formula that is wider than its line breaks after an operator.
    options = to_js_object(throwOnError=True, maxSize=_MAX_SIZE, wrap="tex")
    try:
        _temml.render(source, element, options)
    except JsException:
        return False
    return True
