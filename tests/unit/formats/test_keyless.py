"""The pupils' copy of a test: it depends on nothing of the key, and the teacher's grades it."""

import io
from random import Random
from zipfile import ZipFile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzle.cli.main import main
from puzzle.core.document import Document
from puzzle.core.keyless_controller import KeylessController
from puzzle.core.question_set import Pupil
from puzzle.core.search import finish
from puzzle.editor.draft import Draft
from puzzle.errors import PuzzleError
from puzzle.export import homework, package
from puzzle.formats import link, lists, result_code
from puzzle.formats.text import parse, write
from puzzle.grading.grader import grade_submissions
from puzzle.kinds.cards.handout import build_handout
from puzzle.site.collection import collect_puzzles
from puzzle.site.puzzle_files import get_english_translator

WORDS = [
    "tom",
    "elephants",
    "the",
    "i",
    "new york",
    "1/2",
    "home,",
    "NASA",
    "桜",
    "éa",
    "@x",
    "= y",
]
BLOCKS = ["x = 0", "for x in xs:", "if x:\n    pass", "print(x)", "return x", "# note", "\\====="]
KEY_SETTINGS = ["@score all", "@score order", "@reward Well done", "@feedback check", "@tries 2"]


@st.composite
def draw_key(draw, pieces):
    """Return `pieces` as shuffled items and distractors, and some lines that belong to a key."""
    shuffled = draw(st.permutations(pieces))
    item_count = draw(st.integers(2, len(pieces)))
    settings = draw(st.lists(st.sampled_from(KEY_SETTINGS), unique_by=lambda line: line[:4]))
    return shuffled[:item_count], shuffled[item_count:], settings


@st.composite
def draw_list(draw, pieces):
    items, distractors, lines = draw(draw_key(pieces))
    for number, item in enumerate(items):
        role = draw(st.sampled_from(["plain", "tie", "depends", "note"])) if number > 1 else "plain"
        lines.append(f"= {item}" if role == "tie" else f"\\ {item}")
        lines += {"depends": ["@depends 1"], "note": ["> because"]}.get(role, [])
    return [*lines, *(f"@extra {text}\n> wrong" for text in distractors)]


@st.composite
def draw_sentence(draw, pieces):
    items, distractors, lines = draw(draw_key(pieces))

    def format_line(texts):
        first = texts[0] if texts[0].isupper() else texts[0].capitalize()
        line = " / ".join([first, *texts[1:]]).replace("1/2", "1\\/2")
        return f"¿{line.removesuffix(',')}\\,?" if line.endswith(",") else f"¿{line}?"

    lines += draw(st.sampled_from([[], ["@capital keep"], ["@capital lower"], ["@ignore-case on"]]))
    lines += ["@kind sentence", format_line(items), "> a note"]
    if draw(st.booleans()):
        lines.append(f"= {format_line(draw(st.permutations(items)))}")
    return [*lines, *(f"@extra {text}" for text in distractors)]


@st.composite
def draw_code(draw, pieces):
    items, distractors, lines = draw(draw_key(pieces))
    comments = ["", "", *(draw(st.sampled_from(["", "  #depends 1"])) for _ in items[2:])]
    comments += [draw(st.sampled_from(["  #paired: why", "  #distractor"])) for _ in distractors]
    indent_unit = draw(st.sampled_from(["  ", "    "]))
    blocks = []
    for block, comment in zip([*items, *distractors], comments, strict=True):
        indent = indent_unit * draw(st.integers(0, 8))
        blocks.append(indent + block.replace("\n", f"\n{indent}") + comment)
    return [*lines, "@indent on", "```", "\n=====\n".join(blocks), "```"]


@st.composite
def draw_test_pair(draw):
    """Return two tests that have the same pieces, and independently drawn keys."""
    texts = [["# Test", "@test on"], ["# Test", "@homework on", "@test on", "@ask-class off"]]
    for draw_question, choices in (
        (draw_list, WORDS),
        (draw_sentence, WORDS[:-2]),
        (draw_code, BLOCKS),
    ):
        pieces = draw(st.lists(st.sampled_from(choices), min_size=2, max_size=6, unique=True))
        for lines in texts:
            lines += ["", "## Question", *draw(draw_question(pieces))]
    return [parse("\n".join(lines)) for lines in texts]


@given(draw_test_pair())
def test_tests_that_differ_only_in_their_key_have_the_same_link(documents):
    first, second = documents
    assert link.encode(first) == link.encode(second)
    keyless = link.decode(link.encode(first))
    assert keyless == second.without_key()
    assert link.encode(keyless) == link.encode(first)
    assert result_code.compute_quiz_id(keyless) == result_code.compute_quiz_id(first)


def answer_question(keyless, keyed):
    """Return the result of a pupil who places the pieces of `keyless` as `keyed` has them."""
    controller = KeylessController(keyless, lambda: 0.0, Random(1), homework=True)
    rules = controller.rules
    texts = keyed.get_keyless_texts()
    for slot, level in enumerate(keyed.indent_levels):
        bank = rules.get_bank_pieces(controller.game.state)
        piece = next(piece for piece in bank if keyless.items[piece].text == texts[slot])
        controller.play_move(rules.create_transfer_move(controller.game.state, piece))
        if level:
            controller.play_move(rules.create_indent_move(controller.game.state, slot, slot, level))
    status = controller.get_status()
    assert (status.outcome, status.score) == ("playing", None)
    assert not status.correct_pieces | status.incorrect_pieces
    assert "check" not in status.enabled_actions
    return controller.get_result()


@given(draw_test_pair())
def test_teachers_copy_gives_full_marks_to_a_correct_keyless_answer(documents):
    keyed = documents[0]
    keyless = link.decode(link.encode(keyed))
    results = list(map(answer_question, keyless.questions, keyed.questions, strict=True))
    code = result_code.write(result_code.create_submission(keyless, Pupil("Emi"), 0, 0, results))
    [graded] = finish(grade_submissions(keyed, [code])).submissions
    assert graded.scores == graded.first_scores == (1, 1, 1)


@pytest.mark.parametrize(
    ("sentence", "expected_pieces"),
    [
        ("Yesterday I saw Tom at NASA.", ["I", "NASA", "at", "saw", "Tom", "yesterday"]),
        ("Tom's aunt left Tokyo.", ["aunt", "left", "Tokyo", "Tom's"]),
        ("Zebras / live in / New York / Zoo.", ["live in", "New York", "zebras", "zoo"]),
        ("Eu gosto de um tom.", ["de", "eu", "gosto", "tom", "um"]),
        ("The dog saw the cat.", ["cat", "dog", "saw", "the", "the"]),
        ("I ragazzi sono qui.", ["i", "qui", "ragazzi", "sono"]),
        ("@math on\n$X$ is / Odd.", ["$X$ is", "odd"]),
    ],
)
def test_only_a_known_name_is_displayed_with_an_initial_capital(sentence, expected_pieces):
    [question] = parse(f"@test on\n@kind sentence\n{sentence}").without_key().questions
    assert [card.text for card in question.cards] == expected_pieces
    assert question.fixed_suffix == "."


def test_capitals_of_names_change_neither_the_pupils_copy_nor_its_grading():
    keyed = parse("@test on\n@kind sentence\nTom lives in Tokyo.")
    keyless = link.decode(link.encode(keyed))
    assert write(keyless).endswith("\n….\nin\nlives\ntokyo\ntom")
    results = [answer_question(keyless.questions[0], keyed.questions[0])]
    code = result_code.write(result_code.create_submission(keyless, Pupil("Emi"), 0, 0, results))
    assert (
        code == "NARABE2X48LMMJPBPR76O000000G299LKE0I0RNRZ"
    )  # as written before names had capitals
    assert finish(grade_submissions(keyed, [code])).submissions[0].scores == (1,)


@pytest.mark.parametrize(
    ("body", "expected"),
    [("b\na\nc", True), ("a\n= b\nc", True), ("a\n> note\nb\nc", False), ("x\ny", False)],
)
def test_only_a_change_of_the_answers_is_another_key(body, expected):
    assert homework.has_other_key(parse("# T\na\nb\nc"), parse(f"# T\n{body}")) == expected


@pytest.mark.parametrize(
    ("body", "error_code"),
    [
        ("@kind tiles\n1 2\n0 3", "test_kind"),
        ("@pick 2\na\nb\nc", "test_pick"),
        ("@kind sentence\nWe study English.\n@extra english", "test_case"),
    ],
)
def test_question_that_cannot_be_keyless_is_refused(body, error_code):
    with pytest.raises(PuzzleError, match=error_code) as caught:
        link.encode(parse(f"# Set\n@test on\n## One\na\nb\n## Two\n{body}"))
    assert caught.value.question_number == 2


@pytest.mark.parametrize("body", ["a\n= b\nc", "a\nb\n@extra c", "@kind sentence\nWe ran."])
def test_keyless_text_with_parts_of_a_key_is_refused(body):
    with pytest.raises(PuzzleError, match="keyless_has_key"):
        parse(f"@keyless on\n{body}")


@pytest.mark.parametrize(
    "use_key",
    [
        lambda document: document.questions[0].create_rules((0, 1, 2)).compute_score((0, 1, 2)),
        lambda document: build_handout(document.questions[0]),
        lambda document: document.questions[0].summarize_body(),
        lambda document: homework.build_answers_url(document, ""),
        lambda document: write(Document(document.questions)),
        homework.to_practice,
        homework.to_self_grading,
    ],
)
def test_keyless_document_refuses_every_use_of_its_order(use_key):
    with pytest.raises(PuzzleError, match="no_answer_key"):
        use_key(parse("@test on\nb\na").without_key())


def test_keyless_document_opens_in_the_editor_as_unordered_with_the_same_quiz_id():
    keyed = parse("# Set\n@test on\n## A\nb\na\n@extra c\n## B\n@kind sentence\n¿Cómo estás, Ana?")
    keyless = keyed.without_key()
    assert lists.read(write(keyless)).puzzle == keyless
    draft = Draft.from_document(keyless)
    assert [question.error.code for question in draft.questions] == ["order_unconfirmed"] * 2
    assert (draft.is_test, "keyless" in draft.settings) == (True, False)
    restored = keyless.with_written_order_as_key()
    assert [question.puzzle for question in draft.questions] == list(restored.questions)
    assert link.encode(restored) == link.encode(keyed)


@pytest.mark.parametrize(
    ("is_scorm", "expected_text"),
    [
        (False, "@homework on\n@test on\n@keyless on\na\nb\n"),
        (True, "@homework on\n@tries 1\nb\na\n"),
    ],
)
def test_only_the_scorm_package_has_the_key(is_scorm, expected_text):
    files = {package.PlayerFile("index", "index.html", "index.html"): b"<body >"}
    task = package.build_package(parse("@test on\nb\na"), files, get_english_translator(), is_scorm)
    assert ZipFile(io.BytesIO(finish(task))).read("puzzle.txt").decode() == expected_text


def test_answers_link_has_the_key_and_no_setting_that_hides_it():
    document = parse("@test on\n@feedback check\n@tries 2\n@help off\nb\n> note\na")
    url = homework.build_answers_url(document, "https://example.org/")
    assert write(link.decode(url.removeprefix("https://example.org/#answers/"))) == "b\n> note\na"


def test_class_names_are_split_at_commas_and_survive_a_link():
    document = parse("@homework on\n@classes 2-1，2年2組、 Year  7, 2-1,\na\nb")
    assert link.decode(link.encode(document)).class_names == ("2-1", "2年2組", "Year 7")
    for text in (",", "x" * 41, ",".join(map(str, range(101)))):
        with pytest.raises(PuzzleError, match="class_list"):
            parse(f"@classes {text}\na\nb")


def test_commands_give_pupils_no_key_and_name_the_exports_that_have_it(tmp_path, capsys):
    source = tmp_path / "quiz.txt"
    source.write_text("# Life\n@test on\nEgg\nTadpole\n> Swims\nFrog\n@extra Cat", "utf-8")
    expected_text = "# Life\n@homework on\n@test on\n@keyless on\nCat\nEgg\nFrog\nTadpole"
    assert main(["link", str(source), "--base", "https://example.org/"]) == 0
    assert write(link.decode(capsys.readouterr().out.partition("#")[2])) == expected_text
    [entry] = collect_puzzles([tmp_path], []).entries
    assert entry["texts"] == {"": expected_text}
    export_arguments = ["export", str(source), "--to", "gift", "-o", str(tmp_path / "out")]
    assert main(export_arguments) == 0
    assert "holds the answers" in capsys.readouterr().err
    source.write_text(expected_text, "utf-8")
    for arguments in (export_arguments, ["show", str(source)], ["solve", str(source)]):
        assert main(arguments) == 2
        assert "holds no answers" in capsys.readouterr().err


def test_saved_page_is_decoded_and_any_other_page_is_not():
    document = parse("# <A & B>\n@homework on\na\nb")
    url = link.build_url(document, "https://example.org/?a&b")
    assert link.decode_redirect_page(homework.build_redirect_page(url, "#", "", "en")) == document
    assert link.decode_redirect_page(f'<a href="{url}">') is None


def test_set_of_several_sources_is_a_test_if_one_of_them_is():
    sources = [lists.Source("One", "@test on\nb\na"), lists.Source("Two", "d\nc")]
    assert lists.as_set(sources, list(map(lists.read, sources))).puzzle.is_test
