import json

import pytest

from puzzle.cli.main import main
from puzzle.core.question_set import Pupil
from puzzle.core.roster import RosterEntry
from puzzle.core.search import finish
from puzzle.formats import link
from puzzle.formats.text import parse
from puzzle.grading import gradebook_marks, regrading, repeats
from puzzle.grading.gradebook import (
    BY_MEAN,
    GradebookFilter,
    Mark,
    MarkColumn,
    build_gradebook,
    compute_mean_score,
)
from puzzle.grading.gradebook_marks import MarksLibrary
from puzzle.grading.matching import PupilMatcher
from puzzle.storage import backup, keys
from tests.classwork import QUIZ_TEXT, create_result_code
from tests.memory_library import Tab
from tests.support import FIXTURES

ROSTER = [
    RosterEntry("Ann Wu", "7B", "2"),
    RosterEntry("Ann Lee", "7B", "1"),
    RosterEntry("=Bo", "7B", "3"),
    RosterEntry("Cy", "8A", "1"),
]
COLUMNS = [
    MarkColumn(
        "a",
        "Unit 1",
        [
            Mark(Pupil("Ann Lee"), 1, 50, 100),
            Mark(Pupil("lee ann", "7b"), 2, 0, 0),
            Mark(Pupil("Ann Wu"), 1, 20, 41),
            Mark(Pupil("Ann", "7B"), 1, 5, 5),
        ],
    ),
    MarkColumn("b", "=Unit 2", [Mark(Pupil("Ann Lee"), 5, 0, 75), Mark(Pupil("Zed"), 5, 9, 9)]),
    MarkColumn("c", "Unit 3", [Mark(Pupil("Cy"), 9, 0, 0)]),
]
GRADEBOOK = finish(build_gradebook(COLUMNS, PupilMatcher(ROSTER)))


def list_names(rows):
    return [row.pupil.name for row in rows]


def test_csv_is_in_roster_order_with_empty_cells_and_no_formulas():
    assert GRADEBOOK.to_csv().splitlines() == [
        "class,number,name,Unit 1,'=Unit 2,Unit 3,mean",
        "7B,2,Ann Wu,41,,,41",
        "7B,1,Ann Lee,100,75,,88",
        "7B,3,'=Bo,,,,",
        "8A,1,Cy,,,0,0",
        ",,Zed,,9,,9",
        "7B,,Ann,5,,,5",
    ]
    assert "Ann Lee,50,0,,25" in GRADEBOOK._replace(uses_first_score=True).to_csv()


def test_class_means_leave_out_absentees_and_ambiguous_names():
    assert GRADEBOOK.compute_means(GRADEBOOK.group_rows()["7B"]) == [71, 75, None, 65]
    assert compute_mean_score([100, 100, 99]) == 99


def test_filters_and_sorting():
    class_book = GRADEBOOK.apply_filter(GradebookFilter("７ｂ"))
    assert [column.quiz_id for column in class_book.columns] == ["a", "b"]
    assert list_names(class_book.sort_rows(BY_MEAN, True)) == ["Ann Lee", "Ann Wu", "Ann", "=Bo"]
    assert list_names(class_book.sort_rows("a", False)) == ["Ann", "Ann Wu", "Ann Lee", "=Bo"]
    missing = GradebookFilter(only_missing=True)
    assert list_names(GRADEBOOK.apply_filter(missing).rows) == ["Ann Wu", "=Bo"]
    assert list_names(GRADEBOOK.apply_filter(missing._replace(title_query="1")).rows) == ["=Bo"]
    assert list_names(GRADEBOOK.apply_filter(GradebookFilter(name_query="WU")).rows) == ["Ann Wu"]


def test_a_repeat_that_counts_as_well_gets_its_own_row():
    marks = [Mark(Pupil("Cy"), 1, 1, 1, repeats.COUNT), Mark(Pupil("Cy"), 2, 2, 2)]
    gradebook = finish(build_gradebook([MarkColumn("a", "", marks)], PupilMatcher(ROSTER[3:])))
    assert list(map(gradebook.list_scores, gradebook.rows)) == [[2], [1]]


def test_marks_are_stored_and_graded_again_only_after_a_change(monkeypatch):
    tab = Tab()
    quiz_id = tab.results.add_quiz(parse(QUIZ_TEXT), "Unit 3")
    tab.results.add_codes(quiz_id, [create_result_code("Ann\tLee\n", "210", "0123")])
    graded_results = []

    def grade_results(stored):
        graded_results.append(stored)
        return regrading.grade_results(stored)

    def load_scores():
        [column] = finish(MarksLibrary(tab.library).load_columns())
        return [mark.last_score for mark in column.marks], len(graded_results)

    monkeypatch.setattr(gradebook_marks, "grade_results", grade_results)
    backup.mark_backed_up(tab.library, tab.store)
    assert load_scores() == load_scores() == ([50], 1)
    assert not backup.find_keys_without_backup(tab.library, tab.store)
    tab.results.update_results(quiz_id, lambda stored: regrading.set_excluded(stored, 0, True))
    assert load_scores() == ([100], 2)
    marks_key = keys.get_marks_key(quiz_id)
    tab.library.put_value(
        marks_key, json.dumps(json.loads(tab.library.get(marks_key)) | {"rows": "x"})
    )
    assert load_scores() == ([100], 3)


def test_truncated_code_is_reported_until_its_whole_code_arrives():
    tab = Tab()
    quiz_id = tab.results.add_quiz(parse(QUIZ_TEXT), "Unit 3")
    code = create_result_code("Ann", "210", "0123")
    marks = MarksLibrary(tab.library)
    for added_code, expected in ((code[:-9], {quiz_id: 1}), (code, {})):
        tab.results.add_codes(quiz_id, [added_code])
        assert marks.count_unmarked_codes(finish(marks.load_columns())) == expected


TEST_TEXT = "# Final\n@test on\nb\na\nc"
ARGUMENTS = ["gradebook", "codes.txt", "--roster", "roster.csv", "--quiz", "unit3.txt", "--quiz"]


@pytest.fixture
def term_directory(tmp_path, monkeypatch):
    codes = [
        create_result_code("lee ann/７Ｂ", "102 012", "0123"),
        create_result_code("Ann", "012", "0123"),
        create_result_code("Ann Wu", "0123", text=TEST_TEXT),
        create_result_code("Zed", "0123", text=TEST_TEXT),
        create_result_code("Bo", "01", text="x\ny"),
    ]
    contents = {
        "codes.txt": "\n".join(codes),
        "roster.csv": "Spring\nName,Class,No\nAnn Wu,7B,2\nAnn Lee,7B,1\nBo,7B,3",
        "unit3.txt": QUIZ_TEXT,
        "final.txt": TEST_TEXT,
    }
    monkeypatch.chdir(tmp_path)
    for name, content in contents.items():
        (tmp_path / name).write_text(content, "utf-8")
    return tmp_path


def test_command_grades_homework_and_tests_and_names_what_it_leaves_out(term_directory, capsys):
    assert main([*ARGUMENTS, "final.txt"]) == 0
    stdout, stderr = capsys.readouterr()
    assert stdout.splitlines() == [
        "class,number,name,Unit 3,Final,mean",
        "7B,2,Ann Wu,,100,100",
        "7B,1,Ann Lee,100,,100",
        "7B,3,Bo,,,",
    ]
    other_quiz, *match_warnings = stderr.splitlines()
    assert other_quiz.startswith("not counted: Bo: the code is for another quiz")
    assert match_warnings == [
        "ambiguous: Ann: may be 7B 2 Ann Wu or 7B 1 Ann Lee",
        "not on the roster: Zed",
    ]
    assert main([*ARGUMENTS, "final.txt", "--first-score", "-o", "out.csv"]) == 0
    assert "Ann Lee,83,,83" in (term_directory / "out.csv").read_text("utf-8-sig")


def test_command_grades_a_version_1_code(term_directory, capsys):
    fixture = json.loads((FIXTURES / "formats/result-code-v1.json").read_bytes())
    (term_directory / "codes.txt").write_text(fixture["code"], "utf-8")
    (term_directory / "unit3.txt").write_text(fixture["quiz"], "utf-8")
    (term_directory / "roster.csv").write_text("髙橋花子", "utf-8")
    assert main([*ARGUMENTS, "final.txt"]) == 0
    assert capsys.readouterr().out.splitlines()[1:] == [",,髙橋花子,33,,33"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["final.txt", "-o", "roster.csv"],
        ["none.txt"],
        ["unit3.txt"],
        [f"#{link.encode(parse(TEST_TEXT))}"],
    ],
)
def test_bad_input_prints_one_error_line(term_directory, capsys, arguments):
    assert main([*ARGUMENTS, *arguments]) == 2
    stdout, stderr = capsys.readouterr()
    assert (stdout, len(stderr.splitlines())) == ("", 1)
