"""The screens that follow a document's last question: before and after handing in."""

from collections.abc import Callable

from puzzle.core.question_set import Pupil, QuestionSet
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_element
from puzzle.web.homework import answer_review, hand_in
from puzzle.web.homework.sign_in import SignIn
from puzzle.web.player import set_progress
from puzzle.web.player.options import PlayerOptions
from puzzle.web.player.screen import ScreenHost


def show_summary(
    screen: ScreenHost,
    context: Context,
    questions: QuestionSet,
    options: PlayerOptions,
    document_links: Js,
    on_hand_in: Callable[[], None] | None,
) -> None:
    """Show the scores, or a test's answers, with Hand in if `on_hand_in` is given."""
    document = questions.document
    if on_hand_in:
        actions = hand_in.build_pending_panel(screen.scope, context.translate, document, on_hand_in)
    else:
        actions = create_element("div.buttons", document_links)
    ending = create_element("div.ending", actions)
    if document.is_keyless:
        review = answer_review.build_review(context, questions, options.heading_tag, ending)
        screen.body.replaceChildren(review)
        return
    summary = set_progress.build_summary(screen.scope, context, questions, options, ending)
    screen.body.replaceChildren(summary)
    if questions.all_solved:
        screen.root.setAttribute("data-state", "solved")


def show_submitted_summary(
    screen: ScreenHost,
    context: Context,
    questions: QuestionSet,
    options: PlayerOptions,
    sign_in: SignIn,
    pupil: Pupil,
) -> None:
    """Show the result code of `pupil`, and the name form for the next pupil."""
    summary = hand_in.build_submitted_summary(
        screen.scope, context.translate, questions, pupil, options.heading_tag
    )
    next_form = sign_in.build_next_form(screen.scope, "h2" if options.owns_page else "h3")
    screen.body.replaceChildren(summary, next_form)
    if {result.outcome for result in hand_in.read_submitted_results(questions)} == {"solved"}:
        screen.root.setAttribute("data-state", "solved")
