from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzle.formats.text import parse
from puzzle.kinds.cards.answers import PlacedAnswer
from puzzle.kinds.cards.key_correction import KeyLosses, find_losses, replace_key

PASTA = "boil\ncook\nchop\n@depends none\nserve"
SENTENCE = "@kind sentence\nWe ran home today.\n= Today we ran home.\n= We ran home."


def parse_question(text):
    [question] = parse(text).questions
    return question


def list_correct_orders(question):
    orders = question.iterate_correct_orders()
    return {" ".join(question.cards[piece].text for piece in order) for order in orders}


@pytest.mark.parametrize(
    ("text", "pieces", "expected_orders", "expected_losses"),
    [
        (
            PASTA,
            (2, 0, 1, 3),
            {"chop boil cook serve", "boil chop cook serve", "boil cook chop serve"},
            KeyLosses(),
        ),
        (
            PASTA,
            (1, 0, 2, 3),
            {"chop cook boil serve", "cook chop boil serve", "cook boil chop serve"},
            KeyLosses(reversed_pair=(1, 0)),
        ),
        (PASTA, (0, 1, 3, 2), {"boil cook serve chop"}, KeyLosses((3, 2), (0, 2))),
        (PASTA, (0, 2, 3), {"boil chop serve", "chop boil serve"}, KeyLosses()),
        ("a\nb\n= c\nd", (2, 1, 0, 3), {"b c a d", "c b a d"}, KeyLosses()),
        ("a\nb\n= c\nd", (1, 0, 2, 3), {"b a c d"}, KeyLosses(constrained_pair=(1, 2))),
        (
            SENTENCE,
            (0, 1, 3, 2),
            {"we ran today home", "today we ran home", "we ran home"},
            KeyLosses(),
        ),
        (SENTENCE, (3, 0, 1, 2), {"today we ran home", "we ran home"}, KeyLosses()),
        (SENTENCE, (2, 0, 1), {"home we ran", "we ran home"}, KeyLosses(alternative_count=1)),
    ],
)
def test_corrected_key_keeps_what_fits_and_reports_the_rest(
    text, pieces, expected_orders, expected_losses
):
    question = parse_question(text)
    assert list_correct_orders(replace_key(question, PlacedAnswer(pieces))) == expected_orders
    assert find_losses(question, PlacedAnswer(pieces)) == expected_losses


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.integers(1, 4)), min_size=3, max_size=3), st.data())
def test_key_is_unchanged_exactly_when_nothing_is_reported_lost(dependencies, data):
    text = "a\nb"
    for index, numbers in enumerate(dependencies):
        earlier_numbers = " ".join(str(number) for number in numbers if number <= index + 2)
        text += f"\n{'cde'[index]}\n@depends {earlier_numbers or 'none'}"
    question = parse_question(text)
    candidates = st.sampled_from(list(question.iterate_correct_orders()))
    answer = PlacedAnswer(data.draw(candidates | st.sampled_from(list(permutations(range(5))))))
    orders = list_correct_orders(replace_key(question, answer))
    assert " ".join("abcde"[piece] for piece in answer.pieces) in orders
    is_unchanged = orders == list_correct_orders(question)
    assert is_unchanged == (find_losses(question, answer) == KeyLosses())


def test_paired_distractor_follows_its_item():
    question = parse_question("```\na\nb\nx  #paired\nc\n```")
    corrected = replace_key(question, PlacedAnswer((1, 2, 0)))
    assert [
        [corrected.cards[piece].text for piece in group] for group in corrected.choice_groups
    ] == [["b", "x"]]
