"""The tile solver, compared with a reference breadth-first search."""

from itertools import pairwise, product
from random import Random
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from puzzle.core.grid import DIRECTIONS, reverse_path
from puzzle.core.search import finish
from puzzle.kinds.tiles.rules import TileRules
from puzzle.kinds.tiles.solver import (
    beam,
    path_builder,
    routing,
    search,
    solver,
    tables_needed,
    tasks,
)
from puzzle.limits import TILE_SIDE_RANGE
from tests.support import ROOT, deal_question

TABLES = {file.name: file.read_bytes() for file in (ROOT / "static/tables").glob("*.zlib")}
SMALL_SIZES = [(2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3)]

seeds = st.integers(0, 1 << 32)


def deal_board(size, seed=0, gap="random"):
    return deal_question(f"@kind tiles\n@size {size}\n@gap {gap}", seed)


def create_solved_board(height, width, gap_goal):
    goal = tuple(0 if cell == gap_goal else cell + 1 for cell in range(height * width))
    return TileRules(goal, height, width, "random")


@st.composite
def solved_boards(draw, sides):
    height = draw(sides)
    width = draw(sides)
    return create_solved_board(height, width, draw(st.integers(0, height * width - 1)))


def get_legal_moves(rules, state):
    return [
        letter for letter in DIRECTIONS if rules.get_source_cell(state.index(0), letter) is not None
    ]


def create_random_walk_state(rules, move_count, random):
    state = rules.goal
    last_move = ""
    for _ in range(move_count):
        last_move = random.choice(
            [move for move in get_legal_moves(rules, state) if move != reverse_path(last_move)]
        )
        state = rules.apply_move(state, last_move)
    return state


def iter_layers(rules, start):
    """Yield the layers of a reference breadth-first search from `start`."""
    previous = set()
    layer = {start}
    while layer:
        yield layer
        reached = {
            rules.apply_move(state, move)
            for state in layer
            for move in get_legal_moves(rules, state)
        }
        next_layer = reached - previous
        previous = layer
        layer = next_layer


def get_goal_distance(rules, state):
    """Return the distance from `state` to the goal, by bidirectional breadth-first search."""
    previous_backward = set()
    layer_pairs = zip(iter_layers(rules, state), iter_layers(rules, rules.goal), strict=False)
    for depth, (forward, backward) in enumerate(layer_pairs):
        if forward & previous_backward:
            return 2 * depth - 1
        if forward & backward:
            return 2 * depth
        previous_backward = backward
    raise AssertionError("the forward and backward searches did not meet")


def start_search(rules, state, effort=1):
    return search(rules, state, {name: TABLES[name] for name in tables_needed(rules)}, effort)


def solve_and_verify(rules, state=None, effort=1):
    """Return the solution of `state`, after asserting the invariants of every search."""
    state = state or rules.start
    progress_reports = []

    def record_progress(task):
        try:
            while True:
                progress_reports.append(next(task))
                yield progress_reports[-1]
        except StopIteration as stop:
            return stop.value

    solution = finish(record_progress(start_search(rules, state, effort)))
    moves = solution.moves
    assert solution.status == "solved"
    assert set(moves) <= set(DIRECTIONS)
    assert rules.is_solved(rules.apply_move(state, "".join(moves)) if moves else state)
    assert all(second != reverse_path(first) for first, second in pairwise(moves))
    for previous, current in pairwise(progress_reports):
        assert 0 <= current.node_count - previous.node_count <= tasks.POSITIONS_PER_SLICE
        if current.committed_moves is not previous.committed_moves:
            assert len(previous.committed_moves) <= len(current.committed_moves)
            assert current.committed_moves == moves[: len(current.committed_moves)]
    return solution


@pytest.mark.parametrize(("height", "width"), [(2, 2), (2, 3), (3, 2)])
def test_every_position_up_to_six_cells_is_solved_optimally(height, width):
    for gap_goal in range(height * width):
        rules = create_solved_board(height, width, gap_goal)
        for distance, layer in enumerate(iter_layers(rules, rules.goal)):
            for state in layer:
                solution = solve_and_verify(rules, state)
                assert (len(solution.moves), solution.optimal) == (distance, True)


@pytest.mark.parametrize(("height", "width"), [(2, 4), (4, 2), (3, 3)])
def test_exact_solver_matches_breadth_first_search_for_every_gap_goal(height, width):
    random = Random(1)
    for gap_goal, move_count in product(range(height * width), (30, 101, 200)):
        rules = create_solved_board(height, width, gap_goal)
        state = create_random_walk_state(rules, move_count, random)
        solution = solve_and_verify(rules, state)
        assert (len(solution.moves), solution.optimal) == (get_goal_distance(rules, state), True)


def test_the_hardest_3x3_takes_31_moves():
    assert len(solve_and_verify(deal_question("@kind tiles\n8 6 7/2 5 4/3 0 1")).moves) == 31


@given(solved_boards(st.sampled_from(TILE_SIDE_RANGE)), st.integers(0, 11), seeds)
def test_boards_near_the_goal_are_solved_optimally(rules, move_count, seed):
    state = create_random_walk_state(rules, move_count, Random(seed))
    solution = solve_and_verify(rules, state)
    assert (len(solution.moves), solution.optimal) == (get_goal_distance(rules, state), True)


@settings(max_examples=40)
@given(solved_boards(st.integers(2, 5)), st.integers(10, 18), seeds)
def test_pattern_database_proofs_match_breadth_first_search(rules, move_count, seed):
    state = create_random_walk_state(rules, move_count, Random(seed))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "INITIAL_SEARCH_BUDGET", 0)
        patch.setattr(solver, "CORE_BEAM_WIDTH", 5)
        solution = solve_and_verify(rules, state)
    assert (len(solution.moves), solution.optimal) == (get_goal_distance(rules, state), True)


@given(st.integers(2, 8), st.integers(2, 8), st.sampled_from(["last", "first", "random"]), seeds)
def test_any_shuffle_is_solved(height, width, gap, seed):
    solve_and_verify(deal_board(f"{height}x{width}", seed, gap))


@pytest.mark.parametrize("size", ["2x20", "20x2", "3x20", "20x4", "7x13", "20x20"])
def test_the_largest_boards_are_solved(size):
    assert not solve_and_verify(deal_board(size)).optimal


def test_every_size_needs_one_table_and_every_table_is_needed():
    boards = [
        create_solved_board(height, width, 0)
        for height, width in product(TILE_SIDE_RANGE, repeat=2)
    ]
    boards += [
        create_solved_board(*size, gap) for size in SMALL_SIZES for gap in range(size[0] * size[1])
    ]
    assert {tables_needed(rules) for rules in boards} == {(name,) for name in TABLES}


@pytest.mark.parametrize(
    ("size", "count", "max_mean_length"), [("4x4", 30, 54.6), ("5x5", 15, 118), ("10x10", 4, 1600)]
)
def test_mean_solution_length_is_within_target(size, count, max_mean_length):
    solutions = [solve_and_verify(deal_board(size, seed, "last")) for seed in range(count)]
    assert mean(len(solution.moves) for solution in solutions) <= max_mean_length


def test_higher_effort_finds_a_shorter_optimal_solution():
    rules = deal_board("4x4", seed=56, gap="last")
    low_effort = solve_and_verify(rules)
    high_effort = solve_and_verify(rules, effort=8)
    assert len(high_effort.moves) < len(low_effort.moves)
    assert (low_effort.optimal, high_effort.optimal) == (False, True)


def test_a_large_board_commits_its_first_moves_early():
    rules = deal_board("20x20")
    first_commit = next(
        progress for progress in start_search(rules, rules.start) if progress.committed_moves
    )
    assert first_commit.node_count < 8_000


def test_fallbacks_solve_the_board_when_beam_searches_fail(monkeypatch):
    monkeypatch.setattr(routing, "MAX_MOVES_PER_LINE", 1)
    monkeypatch.setattr(solver, "ROW_BEAM_WIDTH", 1)
    monkeypatch.setattr(solver, "CORE_BEAM_WIDTH", 1)
    for seed, size in product(range(4), ["2x9", "7x3", "3x4"]):
        solve_and_verify(deal_board(size, seed))


@pytest.mark.parametrize("gap_goal", range(9))
def test_path_builder_never_reverses_a_committed_move(gap_goal):
    rules = create_solved_board(3, 3, gap_goal)
    for move in get_legal_moves(rules, rules.goal):
        builder = path_builder.PathBuilder(rules, gap_goal)
        builder.append_path(move)
        builder.committed_moves = (move,)
        builder.append_path(reverse_path(move))
        assert builder.moves[0] == move
        assert all(second != reverse_path(first) for first, second in pairwise(builder.moves))
        assert rules.is_solved(rules.apply_move(rules.goal, "".join(builder.moves)))


def test_search_abandoned_during_setup_leaves_caches_valid(monkeypatch):
    rules = deal_board("3x4")
    expected = solve_and_verify(rules)
    monkeypatch.setattr(solver, "INITIAL_SEARCH_BUDGET", 0)
    monkeypatch.setattr(tasks, "BYTES_PER_SLICE", 20_000)
    for step_count in range(1, 32, 4):
        monkeypatch.setattr(tasks, "_table_cache", {})
        monkeypatch.setattr(beam, "_transition_cache", {})
        abandoned = start_search(rules, rules.start)
        for _ in range(step_count):
            next(abandoned)
        assert solve_and_verify(rules) == expected


def test_truncated_table_raises_value_error(monkeypatch):
    monkeypatch.setattr(tasks, "_table_cache", {})
    rules = deal_board("3x3")
    with pytest.raises(ValueError, match="corrupt"):
        finish(search(rules, rules.start, {name: TABLES[name][:-9] for name in TABLES}))


def test_a_position_with_two_tiles_swapped_is_unsolvable():
    rules = create_solved_board(4, 4, 15)
    assert finish(start_search(rules, (2, 1, *rules.goal[2:]))).status == "unsolvable"
