"""A stored roster and stored marks must load in every later release. Never edit the fixture."""

import json

import pytest

from puzzle.core.roster import RosterEntry
from puzzle.core.search import finish
from puzzle.grading.gradebook import build_gradebook
from puzzle.grading.gradebook_marks import MarksLibrary
from puzzle.grading.matching import PupilMatcher
from puzzle.storage import keys
from puzzle.storage.roster_library import RosterLibrary
from tests.memory_library import MemoryDatabase, Tab
from tests.support import FIXTURES


@pytest.fixture
def library():
    database = MemoryDatabase()
    database.records = json.loads((FIXTURES / "formats/gradebook-v2.json").read_bytes())
    return Tab(database).library


def test_version_2_roster_keeps_its_pupils_and_removals(library):
    stored = RosterLibrary(library).get_roster()
    assert stored.entries == [
        RosterEntry("Ann Lee", "7B", "1"),
        RosterEntry("Ann Wu", "7B", "2"),
        RosterEntry("山田 花子", "2-1", "3", "やまだ はなこ"),
    ]
    older = stored._replace(rows=(), row_revisions={}, revision=0)
    assert stored.merge_with(older.with_entries([RosterEntry("Di", "7B", "4")])) == stored


def test_version_2_marks_and_name_decisions_give_the_same_gradebook(library):
    [marks_key] = library.list_keys(keys.MARKS_PREFIX)
    stored_rows = library.read_record(marks_key).rows
    roster = RosterLibrary(library).get_roster()
    matcher = PupilMatcher(roster.entries, roster.decisions)
    for _ in ("stale fingerprint", "current fingerprint"):
        columns = finish(MarksLibrary(library).load_columns())
        assert finish(build_gradebook(columns, matcher)).to_csv().splitlines()[1:] == [
            "7B,1,Ann Lee,,",
            "7B,2,Ann Wu,100,100",
            "'2-1,3,山田 花子,88,88",
        ]
    assert library.read_record(marks_key).rows == stored_rows
