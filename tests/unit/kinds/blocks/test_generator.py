"""The board generator, the pool search and the farthest start."""

from random import Random

import pytest

from puzzle.core.document import Document
from puzzle.core.search import finish
from puzzle.formats.text import write
from puzzle.kinds.blocks import solver
from puzzle.kinds.blocks.board_pool import BOARD_POOL_PATH
from puzzle.kinds.blocks.solver import farthest
from puzzle.kinds.blocks.solver.generator import PARS, generate
from scripts import find_boards
from tests.support import ROOT, iter_layers, parse_question

BOARD_POOL = (ROOT / "static" / BOARD_POOL_PATH).read_text().splitlines()


def verify_par(board):
    rules = board.create_deal()
    solution = finish(solver.search(rules, rules.start))
    assert solution.optimal
    assert len(solution.moves) == board.par
    return board.par


@pytest.mark.parametrize("difficulty", PARS)
def test_new_boards_differ_and_have_proven_pars_in_their_range(difficulty):
    boards = [finish(generate(difficulty, Random(seed), BOARD_POOL)) for seed in range(8)]
    for board in boards:
        assert parse_question(write(Document.from_question(board))) == board
        assert verify_par(board) in PARS[difficulty]
    assert len(set(map(find_boards.get_piece_set, boards))) >= 7


def test_pool_search_finds_boards_with_proven_pars(monkeypatch):
    monkeypatch.setattr(find_boards, "ATTEMPT_COUNT", 150)
    found_boards = [board for boards in find_boards.search_boards(Random(0)) for board in boards]
    assert [verify_par(board) for board in found_boards]


@pytest.mark.parametrize(
    "text",
    [
        "@label 2 Two\n1 2 3 | 1 * *\n4 4 0 | * * *\n0 0 5 | * * *",
        "1 2 | 2 1\n0 0 | * *",
        "1 0 1 0 | * * * *\n2 3 0 x | * * 0 *\n0 3 0 0 | * 1 * 1",
        "@rails on\n1 1 2 0 | * * 1 1\n0 0 2 0 | * * * *\n0 3 3 0 | * * * *\n0 0 0 0 | * * * *",
        "2 2 1 0 0 | * * 1 * *",  # symmetric, but its mirror image is unreachable
    ],
)
def test_the_hardest_start_matches_breadth_first_search(text):
    board = parse_question(text)
    rules = board.create_deal()
    hardest_board = finish(farthest.hardest(board))
    reachable = set().union(*iter_layers(rules, [rules.start]))
    layers = list(iter_layers(rules, filter(rules.is_solved, reachable)))
    assert verify_par(hardest_board) == len(layers) - 1
    assert hardest_board.create_deal().start in layers[-1]
    assert (hardest_board.goal, hardest_board.labels) == (board.goal, board.labels)
    assert hardest_board.create_deal().shapes == rules.shapes
    assert finish(farthest.hardest(hardest_board)) == hardest_board


def test_hardest_returns_none_if_unsolvable_or_over_budget(monkeypatch):
    assert finish(farthest.hardest(parse_question("1 2 0 | * * 1"))) is None
    monkeypatch.setattr(farthest, "_WORK_BUDGET", 10)
    assert finish(farthest.hardest(parse_question("1 2 | 2 1\n0 0 | * *"))) is None
