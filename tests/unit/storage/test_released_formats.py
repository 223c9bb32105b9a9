"""Data that a release stored must load in every later release. Add fixtures; never edit them."""

import json
from random import Random

import pytest

from puzzle.core.pupil import get_save_id
from puzzle.core.question_set import Pupil
from puzzle.core.records import Record
from puzzle.core.search import finish
from puzzle.export.scorm import bookmark
from puzzle.formats import checksum, link, result_code, text
from puzzle.grading import grader
from puzzle.kinds.blocks.daily import DayRecord
from puzzle.storage import games, save_format, serialization
from tests import released_data
from tests.support import FIXTURES, MemoryStore, open_saved_set

FORMATS_DIRECTORY = FIXTURES / "formats"
GAMES = [
    game
    for path in sorted(FORMATS_DIRECTORY.glob("games-v*.json"))
    for game in json.loads(path.read_bytes())
]
HOMEWORK = text.parse(released_data.LINKS["homework"]["text"])
RESULT_CODES = [submission["code"] for submission in released_data.SUBMISSIONS]


@pytest.mark.parametrize("fixture", GAMES, ids=lambda fixture: fixture["key"])
def test_text_link_and_save_load_without_loss(fixture):
    document = text.parse(fixture["text"])
    assert link.decode(fixture["link"]) == document
    assert text.write(document) == fixture["text"]
    assert checksum.compute_document_checksum(document) == fixture["key"]
    # Compare only the version and the checksum: deflate output varies between zlib builds.
    assert link.encode(document).split(".")[::2] == fixture["link"].split(".")[::2]
    store = MemoryStore(fixture.get("store") or {f"game:{fixture['key']}": fixture["save"]})
    question_set = open_saved_set(document, store).questions
    game = question_set.get_controller(question_set.current_index).game
    assert (list(game.state), game.elapsed_milliseconds, len(game.redo_stack)) == (
        fixture["state"],
        1500,
        1,
    )
    if "attempts" in fixture:
        assert [result.attempt_count for result in question_set.get_results()] == fixture[
            "attempts"
        ]


def test_every_save_version_has_a_fixture():
    paths = (
        FORMATS_DIRECTORY / f"games-v{version + 1}.json" for version in range(save_format.VERSION)
    )
    assert all(path.exists() for path in paths)


def test_version_1_record_loads():
    record = serialization.parse_record(Record, (FORMATS_DIRECTORY / "record-v1.json").read_text())
    assert record == (12, 3400, (5000, 3400))


def test_version_1_embed_save_migrates_to_first_requesting_page():
    store = MemoryStore({"game:old": GAMES[0]["save"]})
    for key in ("first", "second"):
        games.migrate_embed_save(store, "old", key)
    assert (store.get("game:first"), store.get("game:second")) == (GAMES[0]["save"], "")
    queries = ("", "?utm_source=a", "?fbclid=1&p=2")
    assert [games.remove_tracking_parameters(query) for query in queries] == ["", "", "?p=2"]


@pytest.fixture
def store():
    """A copy of release b7d8b10's localStorage, without the key namespace."""
    entries = released_data.LOCAL_STORAGE.items()
    return MemoryStore({key.removeprefix("narabe:"): value for key, value in entries})


def decode_released_link(name):
    return link.decode(released_data.LINKS[name]["link"])


@pytest.mark.parametrize("name", released_data.LINKS)
def test_released_link_round_trips(name):
    fixture = released_data.LINKS[name]
    document = decode_released_link(name)
    assert document == text.parse(fixture["text"])
    assert link.encode(document).split(".")[::2] == fixture["link"].split(".")[::2]


@pytest.mark.parametrize(
    ("name", "question_index", "state", "milliseconds", "redo_count"),
    [
        ("list", 0, (3, 4, 1, 2, 5, 0), 298, 0),
        ("sentence", 0, (5, 0, 7, 4, 2, 3, 6, 1), 182, 1),
        ("code", 0, (0, 1, 4, 2, 3), 92, 0),
        ("set", 1, (5, 0, 1, 7, 3, 4, 2, 6), 135, 0),
        ("tiles", 0, (1, 2, 3, 5, 0, 6, 4, 7, 8), 120, 0),
        ("blocks", 0, (4,), 75, 0),
        ("swap", 0, (1, 2, 3, 4), 124, 0),
    ],
)
def test_released_game_resumes(store, name, question_index, state, milliseconds, redo_count):
    question_set = open_saved_set(decode_released_link(name), store).questions
    assert question_set.current_index == question_index
    controller = question_set.get_controller(question_index)
    game = controller.game
    assert (game.state, game.elapsed_milliseconds, len(game.redo_stack)) == (
        state,
        milliseconds,
        redo_count,
    )
    displayed = released_data.DISPLAYED_GAMES[name]
    assert controller.outcome == displayed["state"]
    assert controller.get_status().move_count == displayed["moves"]


def test_released_set_keeps_completed_question_and_record(store):
    controller = open_saved_set(decode_released_link("set"), store).questions.get_controller(0)
    assert controller.outcome == "solved"
    assert controller.record == (3, 148, (148,))


def test_released_homework_keeps_pupil_answers_and_result_code(store):
    puzzle_key = checksum.compute_document_checksum(HOMEWORK)
    pupil = serialization.parse_record(Pupil, store[f"pupil:{puzzle_key}"])
    assert pupil == Pupil("Ann")
    save_id = f"{puzzle_key}/{get_save_id(pupil)}"
    question_set = games.SavedSet(store, save_id, HOMEWORK, lambda: 0, Random(0)).questions
    assert question_set.snapshot.result_code == RESULT_CODES[-1]
    assert question_set.compute_scores() == [1, 0.75]
    assert [result.attempt_count for result in question_set.get_results()] == [2, 1]


def test_released_daily_record_loads(store):
    assert serialization.parse_record(DayRecord, store["daily:2027-01-04"]) == DayRecord(7)


def test_released_result_codes_round_trip_and_keep_their_scores():
    assert [result_code.write(result_code.read(code)) for code in RESULT_CODES] == RESULT_CODES
    report = finish(grader.grade_submissions(HOMEWORK, RESULT_CODES))
    assert report.rejected_codes == []
    score_table = [
        [graded.submission.pupil.name, f"{graded.first_score:.0%}", f"{graded.score:.0%}"]
        for graded in report.submissions
    ]
    assert score_table == [row[:3] for row in released_data.SCORE_TABLE]


def test_released_scorm_bookmark_round_trips():
    suspend_data = released_data.SCORM_ATTEMPT["suspend_data"]
    document = text.parse(released_data.SCORM_ATTEMPT["text"])
    restored = bookmark.read(suspend_data, document)
    assert (restored.device_id, restored.position, restored.is_complete) == ("1a65798c", 1, True)
    outcomes = [(result.outcome, result.attempt_count) for result in restored.results]
    assert outcomes == [("solved", 1), ("playing", 0)]
    assert bookmark.read(bookmark.write(restored, document), document) == restored
