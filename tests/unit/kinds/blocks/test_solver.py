"""The block solver, compared with a reference breadth-first search."""

from random import Random

import pytest

from puzzle.core.grid import EMPTY, to_grid
from puzzle.core.search import finish
from puzzle.kinds.blocks.rules import WALL, WILDCARD
from puzzle.kinds.blocks.solver import breadth_first, move_table, solver
from puzzle.kinds.blocks.solver.iterative_deepening import search_iterative_deepening
from puzzle.kinds.blocks.solver.layout import build_layout
from puzzle.kinds.blocks.spec import Blocks
from tests.support import deal_question, iter_layers, replay_moves

KNOWN_SOLUTION_LENGTHS = {
    "1 0 3 | * * *\n0 0 3 | * * *\n2 2 0 | * * 1": 5,
    "1 1 5 5 | * * * *\n0 1 0 0 | * * * *\n4 0 6 6 | * * * *\n4 3 3 2 | * * * 1": 8,
    "2 0 0 3 | 1 * * *\n0 3 0 0 | * * * *\n0 2 2 1 | * * * *": 4,
    "1 x 0 | * * 1\n0 0 0 | * * *": 1,
    "1 2 | 2 1\n0 0 | * *": 3,
    "1 2 0 | 0 * *": 2,
    "1 2 0 | * * 1": None,
    "1 0 | 1 *": 0,
    "2 1 1 3|* * * *\n2 1 1 3|* * * *\n4 5 5 6|* * * *\n4 7 8 6|* 1 1 *\n9 0 0 10|* 1 1 *": 81,
}


def get_solution_length(rules):
    solution = finish(solver.search(rules, rules.start))
    if solution.status == "unsolvable":
        return None
    assert solution.optimal
    assert rules.is_solved(replay_moves(rules, solution.moves))
    return len(solution.moves)


def get_reference_length(rules):
    layers = enumerate(iter_layers(rules, [rules.start]))
    return next((depth for depth, layer in layers if any(map(rules.is_solved, layer))), None)


def create_rules(cells, goal, width, rails=False):
    goal_grid = to_grid(tuple(goal.get(cell, WILDCARD) for cell in range(len(cells))), width)
    return Blocks(rails=rails, rows=to_grid(tuple(cells), width), goal=goal_grid).create_deal()


def create_random_rules(random):
    """Return a board that may have disconnected pieces. Most goals come from a random walk."""
    height, width = random.choice([(2, 3), (3, 3), (2, 4), (4, 2), (3, 3), (1, 5)])
    pool = [1, EMPTY, *random.choices([EMPTY] * 5 + [WALL, 1, 2, 2, 3, 3, 4], k=height * width - 2)]
    cells = random.sample(pool, len(pool))
    rails = random.choice([True, False, False])
    rules = create_rules(cells, {}, width, rails)
    state = rules.start
    for piece in random.choices(rules.pieces, k=30):
        if moves := list(rules.get_legal_moves(state, piece).values()):
            state = rules.apply_move(state, random.choice(moves))
    final_cells = (
        rules.get_cell_contents(state)
        if random.random() < 0.8
        else random.sample(cells, len(cells))
    )
    playable_cells = [
        cell for cell in range(len(cells)) if WALL not in (cells[cell], final_cells[cell])
    ]
    goal_cells = random.sample(playable_cells, min(len(playable_cells), random.randint(1, 4)))
    return create_rules(cells, {cell: final_cells[cell] for cell in goal_cells}, width, rails)


def create_sparse_cells():
    return [cell + 1 if cell // 16 % 2 == cell % 2 == 0 else EMPTY for cell in range(256)]


@pytest.mark.parametrize(("text", "expected_length"), KNOWN_SOLUTION_LENGTHS.items())
def test_known_boards_have_the_expected_solution_length(text, expected_length):
    assert get_solution_length(deal_question(text)) == expected_length


@pytest.mark.parametrize(
    "overrides", [{}, {"_PRECOMPUTE_BUDGET": 0, "_MAX_CACHED_MOVE_WORK": 1}, {"_MAX_ENTRIES": 10}]
)
def test_random_boards_match_breadth_first_search(monkeypatch, overrides):
    for name, value in overrides.items():
        monkeypatch.setattr(move_table, name, value)
    for seed in range(400):
        rules = create_random_rules(Random(seed))
        expected_length = get_reference_length(rules)
        assert get_solution_length(rules) == expected_length, seed
        if expected_length and (
            path := finish(search_iterative_deepening(*finish(build_layout(rules, rules.start))))
        ):
            assert len(path) - 1 == expected_length, seed


def test_a_sparse_board_with_a_short_solution_is_solved():
    cells = create_sparse_cells()
    cells[1] = 2
    cells[16] = 17
    assert get_solution_length(create_rules(cells, {255: 1}, 16)) == 2
    assert (
        get_solution_length(create_rules(create_sparse_cells(), {34: 1, 36: EMPTY, 200: 3}, 16))
        == 5
    )


@pytest.mark.parametrize(
    "limit", [(breadth_first, "_MEMORY_LIMIT_BYTES"), (solver, "_BREADTH_FIRST_BUDGET")]
)
def test_search_gives_up_at_the_memory_or_work_limit(monkeypatch, limit):
    monkeypatch.setattr(*limit, 20_000)
    monkeypatch.setattr(solver, "_DEEPENING_BUDGET", 20_000)
    rules = deal_question(max(KNOWN_SOLUTION_LENGTHS, key=len))
    assert finish(solver.search(rules, rules.start)).status == "gave_up"


def test_goal_enclosed_by_walls_is_unsolvable_on_a_sparse_board():
    cells = create_sparse_cells()
    cells[254] = cells[239] = WALL
    assert get_solution_length(create_rules(cells, {255: 1}, 16)) is None
