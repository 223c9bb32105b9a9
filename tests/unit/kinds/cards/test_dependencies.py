"""Grading under `@depends` and `@indent`, compared with enumerating every correct order."""

from itertools import islice, permutations
from random import Random

import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

from puzzle.core.body import DISTRACTOR_MARKER, Entry
from puzzle.core.search import finish
from puzzle.errors import IllegalMoveError, PuzzleError
from puzzle.formats.text import build_question
from puzzle.kinds.cards import solver
from puzzle.kinds.cards.code import Code
from puzzle.kinds.cards.spec import Cards
from tests.support import PARSONS_TEXT, deal_question, parse_question, replay_moves

PASTA = "Boil water\nCook pasta\nChop onions\n@depends none\nFry onions\n@depends 3\nServe"


@st.composite
def draw_question(draw, kind, settings):
    """Draw a question of 2 to 6 items with dependencies, repeated texts and maybe a distractor."""
    letters = st.sampled_from("abcdef"[: draw(st.integers(2, 6))])
    entries = []
    for index in range(draw(st.integers(2, 6))):
        earlier = st.sets(st.integers(1, index), max_size=2).map(tuple) if index else st.just(())
        depends = draw(st.none() | earlier) if index else ()
        indent = "  " * draw(st.integers(0, 1)) if "indent" in settings else ""
        entries.append(Entry(indent + draw(letters), verbatim=kind.VERBATIM, depends=depends))
    if kind.VERBATIM and draw(st.booleans()):
        entries.append(Entry(draw(letters), DISTRACTOR_MARKER, verbatim=True))
    try:
        return build_question(kind, "", settings, entries, {})
    except PuzzleError:
        reject()


def enumerate_correct_answers(question):
    """Return each correct sequence of (text, level), by testing every permutation."""
    required = [
        range(piece) if item.depends is None else [number - 1 for number in item.depends]
        for piece, item in enumerate(question.items)
    ]
    return {
        tuple((question.cards[piece].text, question.indent_levels[piece]) for piece in order)
        for order in permutations(range(len(required)))
        if all(set(required[piece]) <= set(order[:slot]) for slot, piece in enumerate(order))
    }


def measure_common_subsequence(first, second):
    lengths = [0] * (len(second) + 1)
    for element in first:
        previous = lengths[:]
        for index, other in enumerate(second):
            extended = previous[index] + (element == other)
            lengths[index + 1] = max(extended, lengths[index], previous[index + 1])
    return lengths[-1]


@pytest.mark.parametrize(
    ("kind", "settings"),
    [(Cards, {}), (Cards, {"mode": "insert"}), (Code, {}), (Code, {"indent": "on"})],
)
@given(data=st.data())
def test_score_crosses_and_hints_follow_the_nearest_correct_order(kind, settings, data):
    question = data.draw(draw_question(kind, settings))
    correct_answers = enumerate_correct_answers(question)
    random = Random(data.draw(st.integers(0, 1000)))
    rules = question.create_deal(random)
    assert not rules.is_solved(rules.start)
    pieces, levels = question.split_state(rules.start)
    for _ in range(10):
        levels = tuple(random.randrange(2) for _ in levels)
        state = question.join_state(tuple(random.sample(pieces, len(pieces))), levels)
        placed = rules.get_answer_pieces(state)
        answer = tuple((question.cards[p].text, levels[p] if levels else 0) for p in placed)
        length = max(measure_common_subsequence(answer, other) for other in correct_answers)
        is_correct = answer in correct_answers
        assert rules.is_solved(state) == (rules.compute_score(state).fraction == 1) == is_correct
        assert rules.compute_score(state).earned == (length if length > 1 else 0)
        assert len(rules.get_misplaced_pieces(state)) == len(placed) - length
        if any(answer == other[: len(answer)] for other in correct_answers):
            assert rules.get_correct_pieces(state) == set(placed)
        assert rules.is_solved(rules.get_solution_state(state))
        moves = finish(solver.search(rules, state, {})).moves
        solved_state = replay_moves(rules, moves, state)
        assert rules.is_solved(solved_state)
        assert replay_moves(rules, map(rules.reverse_move, moves[::-1]), solved_state) == state


@given(draw_question(Cards, {}))
def test_exactly_the_correct_orders_are_accepted_and_enumerated(question):
    def describe_order(order):
        return tuple((question.items[piece].text, 0) for piece in order)

    pieces = tuple(range(len(question.items)))
    rules = question.create_rules(pieces)
    accepted = {describe_order(order) for order in permutations(pieces) if rules.is_solved(order)}
    orders = list(question.iterate_correct_orders())
    assert orders[0] == pieces
    assert sorted(map(describe_order, orders)) == sorted(accepted)
    assert accepted == enumerate_correct_answers(question)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a\nb\nc", [[], [1], [2]]),
        ("a\nb\n= c\nd", [[], [1], [1], [2, 3]]),
        (PASTA, [[], [1], [], [3], [2, 4]]),
        ("a\nb\n@extra x\nc\n@depends ２、1", [[], [1], [2]]),
        ("a\nb\nc\n@depends 1\n= d", [[], [1], [1], [1]]),
    ],
)
def test_direct_dependencies_are_the_transitive_reduction(text, expected):
    assert parse_question(text).direct_dependencies == expected


def test_picked_items_keep_their_indirect_dependencies():
    rules = parse_question(f"@pick 3\n{PASTA}").create_rules((0, 2, 4))
    assert {order for order in permutations((0, 2, 4)) if rules.is_solved(order)} == {
        (0, 2, 4),
        (2, 0, 4),
    }


@pytest.mark.parametrize("setting", ["", "@pick 2\n"])
def test_deal_is_incorrect_even_if_almost_every_order_is_correct(setting):
    rules = deal_question(setting + "a\nb\n" + "a\n@depends none\nb\n@depends none\n" * 30)
    assert not rules.is_solved(rules.start)


def test_first_orders_of_a_wide_graph_need_no_full_enumeration():
    lines = "".join(f"item {index}\n@depends none\n" for index in range(300))
    assert len(list(islice(parse_question(f"{lines}end").iterate_correct_orders(), 3))) == 3


def test_too_many_independent_repeats_are_rejected():
    chains = "".join(f"f{n}() {{  #depends none\n}}  #depends {2 * n + 1}\n" for n in range(9))
    with pytest.raises(PuzzleError, match="depends_repeats"):
        parse_question(f"```\n{chains}```")


@pytest.mark.parametrize("text", ["2\n= 3\n@extra 4", "2\n3\n@depends none\n@extra 4"])
def test_any_order_is_allowed_if_the_items_must_be_chosen(text):
    rules = deal_question(text)
    assert [rules.is_solved(state) for state in [(1, 0, 3, 2), (1, 0, 2, 3)]] == [True, False]


def test_single_item_among_distractors_scores_fully():
    assert deal_question("@score next\n2\n@extra 4").compute_score((0, 2, 1)).fraction == 1


def test_paired_distractor_is_dealt_on_either_side_of_its_block():
    question = parse_question(PARSONS_TEXT)
    assert question.choice_groups == ((3, 4),)
    deals = [question.create_deal(Random(seed)).start for seed in range(20)]
    assert {deal.index(4) - deal.index(3) for deal in deals} == {-1, 1}


def test_incorrect_indent_costs_only_that_block():
    question = parse_question(PARSONS_TEXT)
    assert [card.text for card in question.cards[3:]] == ["total += x\ncount += 1", "total = x"]
    state = question.join_state((1, 0, 2, 3, 5, 4), ())
    rules = question.create_rules(state)
    assert rules.compute_score(state) == rules.compute_piece_score(state) == (3, 4)
    assert rules.get_misplaced_pieces(state) == rules.get_misindented_pieces(state) == {3}
    assert rules.get_used_distractors(state) == set()
    assert finish(solver.search(rules, state, {})).moves == ["3>3+1"]
    assert rules.is_solved(rules.apply_move(state, "3>3+1"))


def test_repeated_lines_with_exchanged_levels_are_misindented():
    question = parse_question("@indent on\n```\na {\n\tb {\n\t\tc\n\t}\n}\n```")
    state = question.join_state((0, 1, 2, 3, 4, 5), (0, 1, 2, 1, 1))
    assert question.create_rules(state).get_misindented_pieces(state) == {4}


def test_indent_moves_stay_in_range_and_reset_in_the_bank():
    question = parse_question(PARSONS_TEXT)
    start = question.join_state((5, 0, 1, 2, 3, 4), ())
    rules = question.create_rules(start)
    state = rules.apply_move(start, rules.create_indent_move(start, 4, 0, 2))
    assert (rules.get_answer_pieces(state), rules.get_indent(state, 3)) == ((3,), 2)
    assert rules.is_valid_state(state)
    assert rules.apply_move(state, rules.create_transfer_move(state, 3)) == start
    for level in (-1, 2, rules.max_indent + 1):
        assert rules.create_indent_move(state, 0, 0, level) is None
    for move in ("0>0-3", "2>2+1", "1>1+1", "0>7", "7>0+1", "0>0+99"):
        with pytest.raises(IllegalMoveError):
            rules.apply_move(state, move)
    with pytest.raises(IllegalMoveError):
        deal_question("```\na\nb\n```").apply_move((0, 1, 2), "0>1+1")


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("  a\n    b\n      c", (0, 1, 2)),
        ("a\n   b\n        c", (0, 1, 2)),
        ("def f():\n    for x in y:\n=====\n        z", (0, 2)),
        ("a\nb", (0, 0)),
    ],
)
def test_levels_come_from_the_written_indentation(code, expected):
    assert parse_question(f"@indent on\n```\n{code}\n```").indent_levels == expected
