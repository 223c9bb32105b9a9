import csv
import io
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzle.cli.main import main
from puzzle.core.question_set import Pupil
from puzzle.core.search import finish
from puzzle.core.status import Result
from puzzle.errors import PuzzleError
from puzzle.formats import link, result_code
from puzzle.formats.quiz_versions import match_versions
from puzzle.formats.text import parse, write
from puzzle.grading import csv_export, grader, mistakes, regrading, routing
from puzzle.kinds.cards.answers import PlacedAnswer
from puzzle.storage import keys, serialization
from puzzle.storage.results import StoredResults
from tests import released_data
from tests.classwork import QUIZ_TEXT, create_result_code
from tests.memory_library import Tab

ANN = create_result_code("Ann", "102", "0123")
BO = create_result_code("Bo", "012", "1023")
CY = create_result_code("Cy", "102", "0123")
CORRECTED_TEXT = QUIZ_TEXT.replace("享保\n寛政", "寛政\n享保")
KEYED_TEXTS = [
    "a\nb\n= c\nd",
    "a\nb\na\nc\n@extra x",
    "@pick 3\na\nb\nc\nd\ne",
    "@score pairs\na\nb\nc\nd",
    "boil\ncook\nchop\n@depends none\nfry\n@depends 3\nserve",
    "@kind sentence\nThe dog saw the cat today.\n= Today the dog saw the cat.\n@extra sees",
    "@kind sentence\n¿Dónde está la estación?",
    "@indent on\n```\nfor x in xs:\n    if x:\n        print(x)\nend()\n```",
]


def create_stored(*codes, text=QUIZ_TEXT):
    return StoredResults("", "", 0).with_quiz(parse(text), "T").with_codes(codes)


def grade_stored(stored, cached_grader=None):
    return finish(regrading.grade_results(stored, grader=cached_grader))


def get_scores(stored):
    report = grade_stored(stored)
    assert report.rejected_codes == []
    return {graded.submission.pupil.name: graded.scores for graded in report.submissions}


def create_random_code(document, seed):
    """Return a code with a random answer, and the score that the player gives that answer."""
    [question] = document.questions
    random = Random(seed)
    pieces, levels = question.split_state(question.create_deal(random).start)
    state = question.join_state(
        tuple(random.sample(pieces, len(pieces))), tuple(random.randrange(3) for _ in levels)
    )
    result = Result("playing", state, state, 1)
    submission = result_code.create_submission(document, Pupil("Ann"), 0, 0, [result])
    return result_code.write(submission), result.compute_score(question)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.sampled_from(KEYED_TEXTS), st.integers(0, 10**6))
def test_any_answer_has_the_player_s_score_until_it_is_accepted_or_made_the_key(text, seed):
    code, expected_score = create_random_code(parse(text), seed)
    stored = create_stored(code, text=text)
    [graded] = grade_stored(stored).submissions
    assert graded.score == expected_score
    answer = graded.questions[0].last.answer
    if len(answer.pieces) < 3:
        return
    assert get_scores(regrading.set_accepted_answers(stored, 0, [answer])) == {"Ann": (1,)}
    # A key's least indented line is flush left, and its levels are consecutive.
    if not answer.undealt and set(answer.levels) == set(range(len(set(answer.levels)))):
        assert get_scores(regrading.correct_key(stored, 0, answer)) == {"Ann": (1,)}


def test_corrections_combine_and_report_the_marks_that_changed():
    stored = create_stored(ANN, BO, CY)
    cached_grader = grader.Grader()
    before = grade_stored(stored, cached_grader)
    [(wrong_answer, pupil_count)] = mistakes.find_wrong_answers(before, 0, 5)
    assert (wrong_answer.pieces, pupil_count) == ((1, 0, 2), 2)
    assert mistakes.find_hardest_questions(before, 5) == [0, 1]

    accepted = regrading.set_accepted_answers(stored, 0, [wrong_answer])
    changes = regrading.find_mark_changes(before, grade_stored(accepted, cached_grader))
    assert [change.after.code for change in changes] == [ANN, CY]

    corrected = regrading.correct_key(accepted, 0, PlacedAnswer((2, 1, 0)))
    corrected = regrading.correct_key(corrected, 0, PlacedAnswer((0, 2, 1)))
    report = grade_stored(corrected, cached_grader)
    assert [item.text for item in report.document.questions[0].items] == ["天保", "享保", "寛政"]
    assert [graded.scores[0] for graded in report.submissions] == [1, 2 / 3, 1]
    assert report == grade_stored(corrected)
    assert get_scores(regrading.restore_key(corrected, 0)) == get_scores(accepted)


def test_excluded_question_leaves_the_total_and_the_last_one_cannot():
    stored = regrading.set_excluded(create_stored(ANN), 0, is_excluded=True)
    _, row = csv.reader(io.StringIO(csv_export.to_csv(grade_stored(stored))))
    assert (row[1:3], row[7:9]) == (["100", "100"], ["", ""])
    with pytest.raises(PuzzleError, match="last_question_counted"):
        regrading.set_excluded(stored, 1, is_excluded=True)
    assert regrading.set_excluded(stored, 0, is_excluded=False).list_decisions() == []


def test_corrected_sentence_moves_its_capital():
    stored = create_stored(text="@kind sentence\nWe ran today.")
    corrected = regrading.correct_key(stored, 0, PlacedAnswer((2, 0, 1)))
    assert "Today we ran." in write(grade_stored(corrected).document)


def test_corrections_outlast_a_typo_and_a_corrected_key_lapses_with_a_newer_key():
    stored = regrading.correct_key(create_stored(ANN), 0, PlacedAnswer((1, 0, 2)))
    stored = stored.with_quiz(parse(QUIZ_TEXT.replace("天保", "天保年")), "T")
    assert get_scores(stored) == {"Ann": (1, 1)}
    stored = stored.with_quiz(parse(QUIZ_TEXT.replace("寛政\n天保", "天保\n寛政")), "T")
    assert get_scores(stored) == {"Ann": (2 / 3, 1)}


@pytest.mark.parametrize(
    ("sent", "answer", "corrected", "expected_score"),
    [
        ("a\nb\nx\nc", "0123", "a\nb\nc\n@extra x", 1),
        ("a\nb\nc\n@extra x", "01243", "a\nb\nx\nc", 3 / 4),
        ("a\nb\nc\n@extra x", "01324", "a\nb\nx\nc", 1),
        ("@pick 2\na\nb\nc", "10", "@pick 2\nb\na\nc", 1),
    ],
)
def test_corrected_key_may_add_or_remove_the_bank(sent, answer, corrected, expected_score):
    stored = create_stored(create_result_code("Ann", answer, text=sent), text=sent)
    assert get_scores(stored.with_quiz(parse(corrected), "T")) == {"Ann": (expected_score,)}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CORRECTED_TEXT, True),
        (QUIZ_TEXT.replace("Venus", "Vensu"), True),
        (QUIZ_TEXT.replace("Unit 3", "Unit 3: Edo"), True),
        ("# Unit 3\n## Planets\nMercury\nVenus\nEarth\nMars\n## Reforms\n享保\n寛政\n天保", True),
        (QUIZ_TEXT.replace("Unit 3", "Unit 4"), False),
        (CORRECTED_TEXT.replace("Unit 3", "Unit 3: Edo"), False),
        (QUIZ_TEXT.replace("Mars", "Jupiter"), False),
        (QUIZ_TEXT + "\nJupiter", None),
        ("# Unit 3\n## Reforms\na\nb\nc\n## Planets\nd\ne\nf\ng", None),
    ],
)
def test_only_a_certain_version_joins_its_assignment(text, expected):
    match = match_versions(parse(QUIZ_TEXT), parse(text))
    assert (match and match.is_certain) == expected
    results = Tab().results
    quiz_id = results.add_quiz(parse(QUIZ_TEXT), "T")
    assert (results.add_quiz(parse(text), "T") == quiz_id) == bool(expected)


def route_codes(results, codes, *candidates):
    return finish(routing.route_codes(results, codes, candidates, lambda _: "T"))


def test_versions_share_one_table_and_can_be_separated_and_joined():
    results = Tab().results
    revised_text = CORRECTED_TEXT.replace("Venus", "Vensu")
    quiz_id = results.add_quiz(parse(QUIZ_TEXT), "T")
    results.add_quiz(parse(revised_text), "T")
    route_codes(results, [ANN, create_result_code("Di", "012", "0123", text=revised_text)])
    assert get_scores(results.get(quiz_id)) == {"Ann": (1, 1), "Di": (1, 1)}
    new_id = results.separate_version(quiz_id, 1, "Old")
    assert route_codes(results, [BO]).added_counts == {new_id: 1}
    assert get_scores(results.get(new_id)) == {"Ann": (2 / 3, 1), "Bo": (1, 3 / 4)}
    results.join_assignments(quiz_id, new_id)
    assert list(results.get_all_results()) == [quiz_id]
    assert list(get_scores(results.get(quiz_id))) == ["Ann", "Bo", "Di"]


def test_codes_of_release_b7d8b10_are_regraded():
    document = link.decode(released_data.LINKS["homework"]["link"])
    codes = [submission["code"] for submission in released_data.SUBMISSIONS]
    released = StoredResults(write(document, 2), "T", 1, tuple(codes))
    tab = Tab()
    quiz_id = result_code.read_quiz_id(codes[0])
    tab.library.put_value(keys.get_results_key(quiz_id), serialization.serialize_record(released))
    before = grade_stored(released)
    wrong_answer = mistakes.find_wrong_answers(before, 0, 1)[0].answer
    corrected = grade_stored(regrading.correct_key(released, 0, wrong_answer))
    assert regrading.find_mark_changes(before, corrected)
    assert tab.results.add_quiz(corrected.document, "T") == quiz_id
    resent = grade_stored(tab.results.get(quiz_id))
    assert len(resent.submissions) == len(before.submissions)
    assert regrading.find_mark_changes(corrected, resent) == []


def test_backup_keeps_the_newer_key_and_both_computers_decisions():
    school = Tab()
    home = Tab()
    quiz_id = school.results.add_quiz(parse(QUIZ_TEXT), "T")
    home.restore_backup(school.write_backup())
    school.results.add_quiz(parse(CORRECTED_TEXT), "T")
    for code in (ANN, BO, CY):
        home.results.add_codes(quiz_id, [code])
    home.results.update_results(quiz_id, lambda stored: regrading.set_excluded(stored, 1, True))
    for source, target in ((home, school), (school, home)):
        target.restore_backup(source.write_backup())
    for tab in (school, home):
        report = grade_stored(tab.results.get(quiz_id))
        assert [graded.score for graded in report.submissions] == [1, 2 / 3, 1]


def test_each_code_goes_to_its_own_quiz_and_a_resent_one_clears_its_complaint():
    results = Tab().results
    quiz_id = results.add_quiz(parse(QUIZ_TEXT), "T")
    other_code = create_result_code("Bo", "10", text="a\nb")
    unknown_code = create_result_code("Bo", "10", text="x\ny")
    assert route_codes(results, [CY[:30]]).pending_codes == [CY[:30]]
    summary = route_codes(results, [ANN, other_code, unknown_code, CY[:30]], parse("a\nb"))
    assert sorted(summary.added_counts.values()) == [1, 2]
    assert summary.pending_codes == [unknown_code]
    assert len(grade_stored(results.get(quiz_id)).rejected_codes) == 1
    assert route_codes(results, [ANN, CY])[:2] == ({quiz_id: 1}, 1)
    assert list(get_scores(results.get(quiz_id))) == ["Ann", "Cy"]


def test_pupils_copy_of_a_test_is_never_stored_or_graded():
    test = parse("@test on\nc\nb\na\n@extra x")
    keyless = test.without_key()
    code = create_result_code("Ann", "21043", text=write(keyless))
    results = Tab().results
    assert route_codes(results, [code], keyless) == ({}, 0, [code], keyless)
    with pytest.raises(PuzzleError, match="no_answer_key"):
        finish(grader.grade_submissions(keyless, [code]))
    [quiz_id] = route_codes(results, [code], keyless, test).added_counts
    assert get_scores(results.get(quiz_id)) == {"Ann": (1,)}


def test_teacher_chooses_between_hand_ins_and_a_slow_clock_displaces_nothing():
    slow_code = create_result_code("Ann", "012", "0123", minute=-365 * 24 * 60)
    stored = create_stored(ANN, slow_code)

    def get_counted(stored):
        return [graded.code for graded in grade_stored(stored).submissions]

    assert get_counted(stored) == [ANN]
    assert [entry.reason for entry in grade_stored(stored).rejected_codes] == ["code_clock"]
    preferred = regrading.prefer_repeat(stored, slow_code, ANN)
    assert get_counted(preferred) == [slow_code]
    assert get_counted(regrading.prefer_repeat(preferred, ANN, slow_code)) == [ANN]
    assert get_counted(regrading.count_repeat(stored, slow_code)) == [slow_code, ANN]


def test_command_grades_by_a_corrected_key(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    corrected_text = CORRECTED_TEXT.replace("Venus", "Vensu")
    contents = {"quiz.txt": QUIZ_TEXT, "key.txt": corrected_text, "other.txt": "a\nb", "c.txt": ANN}
    for name, content in contents.items():
        (tmp_path / name).write_text(content, "utf-8")
    assert main(["results", "quiz.txt", "c.txt", "--key", "key.txt"]) == 0
    assert capsys.readouterr().out.splitlines()[1].startswith("Ann,100,100,")
    assert main(["results", "quiz.txt", "c.txt", "--key", "other.txt"]) == 2
    assert "not a version of that quiz" in capsys.readouterr().err
    assert main(["results", "quiz.txt", "c.txt", "--key", "key.txt", "-o", "key.txt"]) == 2


def test_pictures_are_compared_by_their_captions():
    def parse_pictures(*pictures):
        lines = (f"![{name}](data:image/png;base64,{data * 300})" for name, data in pictures)
        return parse("# Photos\n" + "\n".join(lines))

    shared = [("Egg", "AAAA"), ("Larva", "BBBB"), ("Pupa", "CCCC")]
    sent = parse_pictures(*shared, ("Butterfly", "DDDD"), ("Leaf", "EEEE"))
    edited = parse_pictures(*shared, ("Leaf", "DDDE"), ("Butterfly", "EEED"))
    assert match_versions(sent, edited).questions[0].pieces == (0, 1, 2, 4, 3)
    tab = Tab()
    tab.results.add_quiz(parse_pictures(*(("Photo", digit * 4) for digit in "01234567")), "Photos")
    other = parse_pictures(*(("Photo", letter * 4) for letter in "abcdefgh"))
    assert list(tab.results.iterate_matches(other)) == []
