"""Converts a document between practice, homework and a test, and builds their URLs and files."""

import re
from dataclasses import replace
from html import escape

from puzzle.core.body import Entry
from puzzle.core.document import CODE_PLACEHOLDER, Document, SubmissionUrlSetting
from puzzle.core.puzzle import Puzzle
from puzzle.errors import PuzzleError
from puzzle.formats import link
from puzzle.formats.quiz_versions import describe_changes

_GOOGLE_FORM_URL = re.compile(r"https://(?:docs\.google\.com/(?:a/[^/]+/)?forms/|forms\.gle/)")
_ANSWER_HIDING_SETTINGS = ("feedback", "tries", "help")
_ENTRY_PARAMETER = re.compile(r"(?<=[?&])(entry\.[0-9]+=)([^&#]*)")


def normalize_form_url(pasted_url: str) -> str:
    """Return the `@hand-in` value for a form's prefilled link, or "" for a blank one.

    In a Google Forms link, the placeholder replaces the value of the entry that spells it in any
    case, or else of the only entry. Raises PuzzleError.
    """
    url = pasted_url.strip()
    if _GOOGLE_FORM_URL.match(url):
        entries = list(_ENTRY_PARAMETER.finditer(url))
        candidates = [entry for entry in entries if entry[2].upper() == CODE_PLACEHOLDER] or entries
        if len(candidates) != 1:
            raise PuzzleError("form_many_answers" if candidates else "form_not_prefilled")
        [entry] = candidates
        url = url[: entry.end(1)] + CODE_PLACEHOLDER + url[entry.end() :]
    return url and SubmissionUrlSetting().parse_value("hand-in", url, None)


def build_redirect_page(url: str, title: str, link_label: str, language: str) -> str:
    """Return an HTML file that opens `url`. Of the quiz, only `title` is readable in it."""
    return f"""<!doctype html>
<html lang="{escape(language)}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="refresh" content="0; url={escape(url)}">
<title>{escape(title)}</title>
<h1 dir="auto">{escape(title)}</h1>
<p><a href="{escape(url)}">{escape(link_label)}</a></p>
</html>
"""


def to_practice(document: Document) -> Document:
    """Return `document` without homework settings. If it was homework, `@tries` is reset too."""
    document.require_key()
    questions = _with_tries(document, "" if document.homework else None)
    return Document(questions, document.title)


def to_homework(
    document: Document, ask_class: bool, tries: str | None, form_url: str, classes: str = ""
) -> Document:
    """Return `document` as homework. Raises PuzzleError.

    If `tries` is None, each question keeps its own `@tries`. `classes` is the text of `@classes`.
    """
    questions = _with_tries(document, tries)
    url = normalize_form_url(form_url)
    homework = Document(
        questions, document.title, homework=True, ask_class=ask_class, submission_url=url
    )
    return homework.with_setting("classes", classes.strip())


def to_test(homework: Document) -> Document:
    """Return `homework` as the teacher's copy of a test. Raises PuzzleError if it cannot be one."""
    test = replace(homework, is_test=True)
    test.without_key()
    return test


def to_self_grading(document: Document) -> Document:
    """Return a test as homework with one Check, or else `document`. Raises PuzzleError."""
    document.require_key()
    if not document.is_test:
        return document
    return replace(document, questions=_with_tries(document, "1"), is_test=False)


def build_answers_url(document: Document, base_url: str) -> str:
    """Return the link of the page that shows the answers of `document`. Raises PuzzleError."""
    questions = to_practice(document).questions
    for name in _ANSWER_HIDING_SETTINGS:
        questions = _with_setting(questions, name, "")
    return f"{base_url}#answers/{link.encode(Document(questions, document.title))}"


def has_other_key(sent: Document, document: Document) -> bool:
    """Return True if `document` is a version of `sent` whose answer key differs. Notes may."""

    def list_entries(question: Puzzle) -> list[Entry]:
        return [entry._replace(notes=()) for entry in question.to_body()]

    sent_bodies = list(map(list_entries, sent.questions))
    return any(
        list_entries(document.questions[index]) not in sent_bodies
        for index in describe_changes(sent, document).changed_key_indices
    )


def _with_tries(document: Document, tries: str | None) -> tuple[Puzzle, ...]:
    questions = document.questions
    return questions if tries is None else _with_setting(questions, "tries", tries)


def _with_setting(questions: tuple[Puzzle, ...], name: str, text: str) -> tuple[Puzzle, ...]:
    """Return `questions` with the setting `name` parsed from `text` in those that have it."""
    return tuple(
        question.with_setting(name, text) if name in question.get_settings() else question
        for question in questions
    )


def get_common_tries(document: Document) -> str | None:
    """Return the text of `@tries` if all questions that support it agree, or else None."""
    values = {
        question.serialize_settings().get("tries", "")
        for question in document.questions
        if "tries" in question.get_settings()
    }
    return values.pop() if len(values) == 1 else None
