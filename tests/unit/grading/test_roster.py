import io
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from puzzle.core import roster
from puzzle.core.question_set import Pupil
from puzzle.core.roster import RosterEntry
from puzzle.core.search import finish
from puzzle.errors import PuzzleError
from puzzle.formats.roster_text import read_roster_text, write_roster_text
from puzzle.grading import responses
from puzzle.grading.matching import ASK_PER_SUBMISSION, NOT_ON_ROSTER, PupilMatcher
from puzzle.storage import keys, serialization
from puzzle.storage.legacy_records import find_unmigrated_rosters
from puzzle.storage.library import Library
from puzzle.storage.roster_library import RosterLibrary
from puzzle.storage.roster_migration import migrate_rosters
from puzzle.storage.rosters import StoredRoster, parse_roster
from tests.memory_library import MemoryDatabase

ENTRIES = [
    RosterEntry("Ann Lee", "2-1", "1"),
    RosterEntry("Ann Wu", "2-1", "2"),
    RosterEntry("José O'Brien", "2-1", "3"),
    RosterEntry("山田 太郎", "2-1", "4", "やまだ たろう"),
    RosterEntry("Bo Kim", "2-1", "5"),
    RosterEntry("Bo Kim", "2-2", "1"),
]


def format_entries(entries):
    return ";".join("/".join(entry).rstrip("/") for entry in entries)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann Lee\n\nBo\nPupil 12", "Ann Lee;Bo;Pupil 12"),
        ("Name\nAnn Lee\nBo", "Ann Lee;Bo"),
        ("Biology\n- Ann Lee\n• Bo", "Ann Lee;Bo"),
        ("Class 7B roster\nAnn Lee\n8A\nBo", "Ann Lee/7B;Bo/8A"),
        ("Ann Lee (2-1)\nBo 7B\nCy, 2年1組\nDi - 7B", "Ann Lee/2-1;Bo/7B;Cy/2年1組;Di/7B"),
        ("１２番 山田　太郎\n2年1組3番 佐藤 花子", "山田 太郎//12;佐藤 花子/2年1組/3"),
        ("2\tA\t12\t山田\t太郎\tやまだ たろう", "山田 太郎/2-A/12/やまだ たろう"),
        ('3. Ann Lee <ann@example.org>\n"Wu, Bo",7B', "Ann Lee//3;Wu, Bo/7B"),
        ("2-1,1,Ann Lee\n2-1,2,Bo", "Ann Lee/2-1/1;Bo/2-1/2"),
        ("No. Name\n1 Ann\n2 Bo", "Ann//1;Bo//2"),
        ("Spring term\nSurname,First name,Class,Email\nLee,Ann,Red,a@b.c", "Ann Lee/Red"),
        ("Biology 7B\nAnn\nBo", "Ann/7B;Bo/7B"),
        ("Name\t\n- Ann (2-1)\t", "Ann/2-1"),
        ('No,Name\n1.0,"Ann\nLee"\n2.00E+00,Bo\tKim 7B', "Ann Lee//1;Bo Kim/7B/2"),
        ("Class,Number,Elev\n7B,1,Ann", "Ann/7B/1"),
        ("Name;Surname\nAnn;Lee", "Ann Lee"),
        ("| No | Name |\n|---|---|\n| 1 | Ann |", "Ann//1"),
        ("名簿\t\n学年\t組\t番号\t姓\t名\t性別\n2\t1\t4\t山田\t太郎\t男", "山田 太郎/2-1/4"),
    ],
)
def test_each_layout_gives_one_entry_for_each_pupil(text, expected):
    assert format_entries(finish(read_roster_text(text))) == expected


def test_written_roster_is_read_back():
    entries = [*ENTRIES, RosterEntry("Wu, Cy")]
    text = write_roster_text(entries, ("Class", "No.", "Name", "Other name"))
    assert finish(read_roster_text(text)) == entries


def test_workbook_gives_the_rows_of_its_visible_sheets():
    book = Workbook()
    for title, name in (("2年1組", "Ann"), ("2-2", "Bo"), ("Old", "Cy")):
        sheet = book.create_sheet(title)
        for row in (["Spring"], [], ["No.", "Name"], [1, name]):
            sheet.append(row)
    book["Old"].sheet_state = "hidden"
    book.save(output := io.BytesIO())
    entries = finish(responses.read_roster_file("a.xlsx", output.getvalue()))
    assert format_entries(entries) == "Ann/2年1組/1;Bo/2-2/1"


def test_responses_are_read_from_a_zip():
    with ZipFile(output := io.BytesIO(), "w") as archive:
        archive.writestr("Unit 3/回答.csv", "時刻,提出コード\n9:00,NARABE".encode("cp932"))
        archive.writestr("__MACOSX/._回答.csv", b"\x00\x05")
    assert finish(responses.extract_text(output.getvalue())).endswith("9:00,NARABE")


def test_too_many_pupils_are_refused():
    with pytest.raises(PuzzleError, match="roster_too_long"):
        finish(read_roster_text("Ann\n" * (roster.MAX_PUPIL_COUNT + 1)))


def test_adding_a_list_again_only_fills_empty_fields():
    assert roster.add_entries([RosterEntry("ann lee")], ENTRIES)[:2] == (
        RosterEntry("ann lee", "2-1", "1"),
        ENTRIES[1],
    )
    assert roster.add_entries(ENTRIES, ENTRIES) == tuple(ENTRIES)


@pytest.mark.parametrize(
    ("typed", "index"),
    [
        ("lee ann", 0),
        ("Ann Lee/1組/9", 0),
        ("Ann/2-1/2", 1),
        ("Jose O’Bri\u200den/２－１", 2),
        ("ヤマダタロウ/2年1組/04", 3),
        ("Bo Kim/2-2", 5),
        ("Bo Kim//5", 4),
    ],
)
def test_spellings_of_one_pupil_match(typed, index):
    match = PupilMatcher(ENTRIES).match_pupil(Pupil(*typed.split("/")))
    assert (match.status, match.pupil) == ("matched", ENTRIES[index].pupil)


@pytest.mark.parametrize(
    ("typed", "indices"),
    [
        ("Ann", [0, 1]),
        ("Bo Kim", [4, 5]),
        ("Ann Lee/3-4", [0]),
        ("Anne Lee", [0]),
        ("山田", [3]),
        ("Taro/2-1/4", [3]),
        ("Zed", []),
    ],
)
def test_uncertain_names_are_never_guessed(typed, indices):
    matcher = PupilMatcher(ENTRIES)
    match = matcher.match_pupil(Pupil(*typed.split("/")))
    assert match.status == ("ambiguous" if indices else "unlisted")
    assert [list(matcher.pupils).index(key) for key in match.candidates] == indices
    assert len(matcher.find_missing([match])) == len(ENTRIES)


def test_a_decision_applies_to_every_spelling_or_to_one_submission():
    question = PupilMatcher(ENTRIES).match_pupil(Pupil("Ann"))
    key = question.decision_key
    matcher = PupilMatcher(ENTRIES, {key: question.candidates[1]})
    assert matcher.match_pupil(Pupil("ANN ")).pupil.name == "Ann Wu"
    assert (
        PupilMatcher(ENTRIES, {key: NOT_ON_ROSTER}).match_pupil(Pupil("Ann")).status == "unlisted"
    )
    matcher = PupilMatcher(ENTRIES, {key: ASK_PER_SUBMISSION, f"{key}@5": question.candidates[0]})
    assert matcher.match_pupil(Pupil("Ann"), 5).pupil.name == "Ann Lee"
    assert matcher.match_pupil(Pupil("Ann"), 6).status == "ambiguous"


@given(*[st.lists(st.sampled_from(ENTRIES), max_size=6)] * 3)
def test_merging_converges_and_keeps_removals(base_entries, first_entries, second_entries):
    base = StoredRoster().with_entries(base_entries)
    first = base.with_entries(first_entries).with_decision("a", "x")
    second = base.with_entries(second_entries).with_decision("b", "y")
    merged = first.merge_with(second)
    assert (
        merged == second.merge_with(first) == merged.merge_with(first) == merged.merge_with(second)
    )
    assert merged.decisions == {"a": "x", "b": "y"}
    assert first.merge_with(base).entries == first_entries
    assert parse_roster(serialization.serialize_record(merged)) == merged


def test_roster_of_release_0_2_is_migrated_once():
    library = Library(MemoryDatabase())
    value = '{"version":2,"quiz":"a\\nb","title":"T","changed":1,"roster":"1 Ann 7B\\n2 Bo 7B"}'
    library.put_value(keys.get_results_key("1"), value)
    migrate_rosters(library)
    rosters = RosterLibrary(library)
    assert format_entries(rosters.get_roster().entries) == "Ann/7B/1;Bo/7B/2"
    assert rosters.list_class_names() == ["7B"]
    rosters.set_entries([])
    assert find_unmigrated_rosters(library) == {}
    migrate_rosters(library)
    assert rosters.get_roster().entries == []
