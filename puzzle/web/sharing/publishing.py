"""Steps that Play, Copy link and the Share dialog have in common."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import js

from puzzle.core.document import Document
from puzzle.core.markup import to_plain_text
from puzzle.core.puzzle import Puzzle
from puzzle.core.search import HINT_EFFORT, Solver
from puzzle.errors import PuzzleError
from puzzle.export import homework
from puzzle.formats import checksum, link
from puzzle.storage import keys
from puzzle.storage.results_library import ResultsLibrary
from puzzle.web.browser import clipboard, packs, pictures, solving
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element
from puzzle.web.storage.service import open_library

MAX_CLASSROOM_URL_LENGTH = 2024


def _record_authorship(context: Context, document: Document) -> None:
    puzzle_key = checksum.compute_document_checksum(document)
    context.store.progress.set(keys.get_authored_key(puzzle_key), "yes")


def record_sent_document(context: Context, results: ResultsLibrary, document: Document) -> None:
    """Record that `document` was authored on this device. Store homework, to grade its codes."""
    _record_authorship(context, document)
    if document.homework:
        title = document.get_display_name(context.translate)
        results.add_quiz(document, to_plain_text(title, has_math=document.has_math))


def replaces_sent_key(results: ResultsLibrary, document: Document) -> bool:
    """Return True if sending `document` would regrade homework that was sent with another key."""
    stored = results.get(results.find_quiz_id(document)) if document.homework else None
    if stored and stored.is_sent:
        with suppress(PuzzleError):
            return homework.has_other_key(stored.parse_quiz(), document)
    return False


async def check_solvability(context: Context, document: Document) -> str:
    """Return a warning if the solver proves that a board of `document` is unsolvable, or else "".

    Quizzes and random deals are always solvable. So is a board whose solver needs tables, because
    its parser rejects any other.
    """
    for number, question in enumerate(document.questions, start=1):
        if question.TRAITS.is_quiz or question.is_shuffled or not question.SOLVER_MODULE:
            continue
        solver: Solver = await packs.load_module(context.loader, question.SOLVER_MODULE)
        rules = question.create_deal(Random())
        if solver.tables_needed(rules):
            continue
        solution = await solving.run_task(solver.search(rules, rules.start, {}, HINT_EFFORT))
        if solution.status == "unsolvable":
            error = PuzzleError("board_unsolvable")
            error.question_number = number if document.is_set else None
            return context.format_error(error)
    return ""


def get_length_warning(context: Context, url: str) -> str:
    """Return a warning if `url` is too long for Google Classroom, or else ""."""
    if len(url) > MAX_CLASSROOM_URL_LENGTH:
        return context.translate("share.long", count=len(url))
    return ""


def get_embedded_picture(question: Puzzle) -> str:
    """Return the `@picture` of `question` if it is a data URL, or else ""."""
    source = question.serialize_settings().get("picture", "")
    return source if pictures.is_data_url(source) else ""


async def shrink_pictures(context: Context, document: Document) -> Document:
    """Return `document` with its embedded pictures reduced to fit a link. Raises PuzzleError."""
    questions = []
    for question in document.questions:
        if source := get_embedded_picture(question):
            reduced = await pictures.shrink_for_link(source, context.loader)
            question = question.with_setting("picture", reduced)
        questions.append(question)
    return replace(document, questions=tuple(questions))


def play_document(context: Context, document: Document) -> None:
    fragment = link.encode(document)
    _record_authorship(context, document)
    js.location.hash = fragment


async def copy_link(context: Context, document: Document, status: Js) -> None:
    """Copy the link of `document`. Raises PuzzleError.

    The element `status` shows the link, whether it was copied, and whether it is homework.
    """
    translate = context.translate
    document = await shrink_pictures(context, document)
    url = link.build_url(document, context.loader.base)
    service = await open_library(context)
    results = ResultsLibrary(service.library)
    has_replaced_key = replaces_sent_key(results, document)
    record_sent_document(context, results, document)
    url_input = create_element(
        "input", type="text", readonly=True, value=url, aria_label=translate("share.link")
    )
    status.replaceChildren(url_input)
    is_copied = await clipboard.copy_element_text(url_input)
    messages = [translate("copied" if is_copied else "copy_manually")]
    if document.is_test:
        messages.append(translate("editor.test"))
    elif document.homework or document.questions[0].TRAITS.is_quiz:
        messages.append(translate("editor.homework" if document.homework else "editor.practice"))
    if warning := get_length_warning(context, url):
        messages += [warning, translate("editor.file_instead")]
    summary = create_element("p.small", " ".join(messages))
    status.append(summary)
    if has_replaced_key:
        summary.before(create_element("p.warning", translate("share.replaced_key")))
    if warning := await check_solvability(context, document):
        summary.before(create_element("p.warning", warning))
