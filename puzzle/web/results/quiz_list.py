"""The Results page's list of quizzes, and its request for a quiz that is missing."""

from collections.abc import Mapping, Sequence

import js

from puzzle.core.document import Document
from puzzle.formats import link
from puzzle.grading import grader
from puzzle.messages import Translator
from puzzle.storage.results import StoredResults
from puzzle.web.browser.context import Context
from puzzle.web.browser.dom import Js, create_button, create_element, to_js_object
from puzzle.web.browser.scope import Scope
from puzzle.web.results import lists
from puzzle.web.results.labels import render_quiz_title


def render_quiz_prompt(
    scope: Scope, translate: Translator, codes: Sequence[str], keyless_quiz: Document | None
) -> list[Js]:
    """Ask for the quiz of `codes`, and list those that are invalid for any quiz.

    The page handles the actions `retry-pending` and `discard-pending`.
    """
    if not codes:
        return []
    undecodable = grader.find_undecodable_codes(codes)
    parts = lists.render_rejected_codes(scope, translate, undecodable)
    buttons = [create_button(translate("results.discard_pending"), "discard-pending", "quiet")]
    if valid_count := len(codes) - len(undecodable):
        key = "results.which_key" if keyless_quiz else "results.which_quiz"
        parts.insert(0, create_element("p.warning", translate(key, count=valid_count)))
    if keyless_quiz:
        # In a new tab, so that this one keeps the codes.
        href = f"#edit/{link.encode(keyless_quiz)}"
        buttons[:0] = [
            create_element("a.button", translate("test.set_key"), href=href, target="_blank"),
            create_button(translate("results.retry_pending"), "retry-pending"),
        ]
    return [*parts, create_element("div.buttons", *buttons)]


def render_added_counts(
    context: Context, all_results: Mapping[str, StoredResults], counts: Mapping[str, int]
) -> Js:
    """List the assignments that an import has reached. `counts` has each one's new codes."""
    translate = context.translate
    items = (
        _render_link(
            context, quiz_id, all_results[quiz_id], translate("results.new_codes", count=count)
        )
        for quiz_id, count in counts.items()
        if quiz_id in all_results
    )
    return create_element("ul.kept.routed", *items)


def _render_link(context: Context, quiz_id: str, stored: StoredResults, summary: str) -> Js:
    children = (render_quiz_title(context, stored), create_element("span.small", summary))
    return create_element("li", create_element("a", *children, href=f"#results/{quiz_id}"))


def _render_item(context: Context, quiz_id: str, stored: StoredResults) -> Js:
    translate = context.translate
    date_format = to_js_object(dateStyle="medium")
    day = js.Date.new(stored.modified_at).toLocaleDateString(translate.language, date_format)
    summary = translate("results.last_changed", count=len(stored.codes), day=day)
    return _render_link(context, quiz_id, stored, summary)


def render_quiz_list(context: Context, all_results: Mapping[str, StoredResults]) -> list[Js]:
    """List the quizzes that have been sent. `all_results` is by quiz id."""
    translate = context.translate
    items = [
        _render_item(context, quiz_id, stored)
        for quiz_id, stored in all_results.items()
        if stored.is_sent
    ]
    about = create_element("p.small", translate("results.about"))
    if not items:
        return [about]
    heading = create_element("h2", translate("results.quizzes"))
    return [heading, create_element("ul.kept", *items), about]
