"""Renders answers: one as a list of pieces, and all of a pupil's."""

from puzzle.core.rules import to_percent
from puzzle.grading.assignment import GradedAnswer
from puzzle.grading.grader import GradedSubmission, GradeReport
from puzzle.kinds.cards.answers import PlacedAnswer, get_cards
from puzzle.kinds.cards.spec import Cards
from puzzle.web.browser import formulas
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element, set_css_variables
from puzzle.web.browser.rich import render_markup
from puzzle.web.results.labels import format_duration, render_question_name


async def load_renderers(context: Context, report: GradeReport) -> None:
    """Download what the functions below need for the questions of `report`."""
    if report.document.has_math:
        await formulas.load_renderer(context.loader)


def render_piece(context: Context, selector: str, question: Cards, piece: int, level: int) -> Js:
    text = question.cards[piece].text
    if question.VERBATIM:
        return set_css_variables(create_element(f"{selector}.code-piece", text), indent=level)
    nodes = render_markup(text, context.loader, has_math=question.math)
    return create_element(selector, *nodes, dir="auto")


def render_answer(context: Context, question: Cards, answer: PlacedAnswer) -> Js:
    items = (
        render_piece(context, "li", question, piece, answer.get_level(slot))
        for slot, piece in enumerate(answer.pieces)
    )
    selector = "ol.given.code" if question.VERBATIM else "ol.given"
    return create_element(selector, *items, dir=question.direction)


def render_submission(context: Context, report: GradeReport, graded: GradedSubmission) -> Js:
    """Render the first and last answer to each question of the submission `graded`."""
    translate = context.translate
    element = create_element("div.answers")

    def append_answer(index: int, label_key: str, graded_answer: GradedAnswer) -> None:
        question = get_cards(report.document.questions[index])
        label = f"{translate(f'results.{label_key}')}: {to_percent(graded_answer.score)}%"
        pieces = None
        if graded_answer.answer and question:
            pieces = render_answer(context, question, graded_answer.answer)
        element.append(create_element("div", label, pieces))

    for index, graded_question in enumerate(graded.questions):
        result, first, last = graded_question
        duration = format_duration(result.elapsed_milliseconds // 1000)
        summary = translate("results.effort", attempts=result.attempt_count, time=duration)
        if not graded_question.is_answered:
            summary = translate("results.unanswered")
        if report.assignment.keys[index].is_excluded:
            summary += " · " + translate("regrade.excluded")
        heading = create_element("h3", render_question_name(context, report.document, index))
        element.append(heading, create_element("p.small", summary))
        if graded_question.is_answered:
            append_answer(index, "first", first)
        if result.last_answer != result.first_answer:
            append_answer(index, "last", last)
    return element
