"""The work that an import defers or divides into steps."""

import pytest

from puzzle.core.search import finish
from puzzle.editor.draft import Draft
from puzzle.editor.question_draft import QuestionDraft
from puzzle.editor.session import Session
from puzzle.formats import files


def test_only_the_previewed_batch_of_a_bank_is_read():
    notes = "".join(f"Day {number}\tIt rains on day {number}.\n" for number in range(202))
    sources = files.open_file("deck.txt", f"#separator:tab\n{notes}".encode())
    session = Session(Draft())
    finish(session.import_file("deck.txt", sources))
    job = session.import_job
    assert (list(job.results), job.can_combine) == ([0], False)
    job.preview_index = 2
    job.select_sources([2])
    finish(session.rerun_import())
    assert list(job.results) == [0, 2]
    assert [question.title for question in session.state.draft.questions] == ["Day 200", "Day 201"]


@pytest.mark.parametrize("last_line", ["pupa", "@unknown value"])
def test_parsing_in_steps_gives_the_same_question(last_line):
    text = "egg\n" + "> note\n" * 1200 + f"larva\n{last_line}"
    expected = QuestionDraft(text=text)
    question = QuestionDraft(text=text)
    assert len(list(question.parse_steps())) > 2
    assert (question.body, question.puzzle) == (expected.body, expected.puzzle)
    assert repr(question.error) == repr(expected.error)
    assert len(question.body[0].notes) == 1200
