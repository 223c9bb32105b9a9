"""Splitting a chemical equation so that it can wrap."""

import pytest

from puzzle.core.tex import split_reaction


def test_reaction_is_split_at_each_spaced_plus():
    assert split_reaction(r"\ce{2H+ + SO4^{2-} -> X}") == r"\ce{2H+} + \ce{SO4^{2-} -> X}"


@pytest.mark.parametrize(
    "source",
    ["a + b", r"\ce{A} + \ce{B}", r"\ce{A ->[x + y] B}", r"\ce{C_{a + b}}", r"\ce{$a + b$ C}"],
)
def test_plus_inside_a_group_or_outside_a_reaction_is_not_split(source):
    assert split_reaction(source) == source
