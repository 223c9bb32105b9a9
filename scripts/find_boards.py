"""Search for good block boards, and print whole weeks of them in the board pool's format.

`python -m scripts.find_boards` generated static/tables/block-boards.txt. That file determines every
date's board, so never regenerate it. Pass a seed to generate a different pool.
"""

import sys
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from random import Random

from puzzle.core.grid import EMPTY, flatten_grid, to_grid
from puzzle.core.search import finish
from puzzle.kinds.blocks.board_pool import (
    SYMMETRY_COUNT,
    TARGET_PIECE,
    apply_symmetry,
    serialize_board,
)
from puzzle.kinds.blocks.daily import WEEK_COUNT, WEEKDAY_PAR_RANGES
from puzzle.kinds.blocks.rules import WALL, WILDCARD
from puzzle.kinds.blocks.solver.farthest import find_distant_layer
from puzzle.kinds.blocks.solver.generator import choose_start, get_target_distance
from puzzle.kinds.blocks.solver.solver import create_search
from puzzle.kinds.blocks.spec import Blocks

ATTEMPT_COUNT = 24_000
# Work limit, by weekday, for enumerating a board's positions. It keeps hints fast.
BUDGETS = (20_000, 25_000, 60_000, 60_000, 120_000, 200_000, 200_000)

MAX_SINGLE_CELL_PIECES = 5  # More one-cell pieces make a solution longer but not harder.

SIZES = [(4, 4), (4, 4), (5, 4), (5, 4), (5, 4), (5, 5), (6, 4), (6, 3)]
TARGET_SHAPES = "##/## ##/## ##/## ##/#. ##/#. #./## ## #/# ### .#./### ###/###"
PIECE_SHAPES = "# # ## ## ## ## ## #/# #/# #/# #/# #/# ##/#. ##/.# #./## .#/## ### #/#/# ##/##"
RAIL_SHAPES = "## ## ## #/# #/# #/# ### #/#/#"


def get_shape_cells(shape: str, first: int, width: int) -> list[int]:
    """Return the cells of `shape` with its first cell at `first`. Out-of-row cells are -1."""
    left = first % width - shape.index("#")
    return [
        (first // width + down) * width + left + right if 0 <= left + right < width else -1
        for down, row in enumerate(shape.split("/"))
        for right, symbol in enumerate(row)
        if symbol == "#"
    ]


def add_piece(
    cells: list[int], width: int, shapes: str, first_cells: list[int], random: Random
) -> None:
    """Add one of `shapes` to `cells` at the first of `first_cells` where it fits, if any."""
    free = {cell for cell, number in enumerate(cells) if number == EMPTY}
    for first in first_cells:
        for shape in random.choices(shapes.split(), k=2):
            if free.issuperset(covered := get_shape_cells(shape, first, width)):
                number = max(cells) + 1
                for cell in covered:
                    cells[cell] = number
                return


def fill_board(cells: list[int], width: int, rails: bool, gap_count: int, random: Random) -> Blocks:
    """Fill `cells` with pieces, leaving at least `gap_count` empty. Piece 1 marks the goal."""
    for shapes in (RAIL_SHAPES, RAIL_SHAPES) if rails else (PIECE_SHAPES, PIECE_SHAPES, "#"):
        for first in random.sample(range(len(cells)), len(cells)):
            if cells[first] == EMPTY:
                candidate = cells.copy()
                add_piece(candidate, width, shapes, [first], random)
                if candidate.count(EMPTY) >= gap_count:
                    cells = candidate
    goal = tuple(TARGET_PIECE if cell == TARGET_PIECE else WILDCARD for cell in cells)
    return Blocks(rails=rails, rows=to_grid(tuple(cells), width), goal=to_grid(goal, width))


def create_random_board(random: Random) -> Blocks:
    if random.random() < 0.25:
        side = random.choice([5, 5, 6])
        cells = [EMPTY] * side**2
        end = random.randint(2, side - 1) * side
        cells[end - 2 : end] = TARGET_PIECE, TARGET_PIECE
        return fill_board(cells, side, True, random.randint(side, side + 4), random)
    height, width = random.choice(SIZES)
    cells = [EMPTY] * (height * width)
    add_piece(cells, width, TARGET_SHAPES, random.sample(range(len(cells)), len(cells)), random)
    free = [cell for cell, number in enumerate(cells) if number == EMPTY]
    wall_count = random.choice([0, 0, 1, 2])
    if len(cells) > 20:
        wall_count += 2
    for cell in random.sample(free, wall_count):
        cells[cell] = WALL
    return fill_board(cells, width, False, random.choice([2, 2, 3, 3, 4]), random)


def mutate_board(board: Blocks, random: Random) -> Blocks:
    """Return the solved `board` with a few pieces or walls removed and the space refilled."""
    cells = list(flatten_grid(board.rows))
    width = len(board.rows[0])
    gap_count = max(2, cells.count(EMPTY) + random.choice([-1, 0, 0, 0, 1]))
    others = sorted(set(cells) - {EMPTY, TARGET_PIECE})
    removed = random.sample(others, min(len(others), random.randint(2, 4)))
    cells = [EMPTY if number in removed else number for number in cells]
    if random.random() < 0.1:
        cells[random.choice([cell for cell, number in enumerate(cells) if number == EMPTY])] = WALL
    return fill_board(cells, width, board.rails, gap_count, random)


def scramble_board(solved: Blocks, day: int, random: Random) -> Blocks | None:
    """Return `solved` with a distant start, whose par is within the limit for weekday `day`.

    Return None if the result fails a quality check.
    """
    rules = solved.create_deal()
    if sum(len(shape.cells) == 1 for shape in rules.shapes.values()) > MAX_SINGLE_CELL_PIECES:
        return None
    reachable = finish(create_search(rules, rules.start))
    layer = finish(
        find_distant_layer(reachable, BUDGETS[day], random.choice(WEEKDAY_PAR_RANGES[day][-4:]))
    )
    if not layer or layer.par < WEEKDAY_PAR_RANGES[0].start:
        return None
    layout = reachable.table.layout
    start = choose_start(layer, random)
    board = replace(solved.with_start_state(layout.to_state(start, rules.start)), par=layer.par)
    path = layer.bfs.reconstruct_path(start)
    moves = {(new & ~old).bit_length() for old, new in pairwise(path)}
    # Cells that no move of the solution changes add nothing to the puzzle.
    unused_cells = layout.playable_cells
    for old, new in pairwise(path):
        unused_cells &= ~(old ^ new)
    has_varied_moves = len(moves) >= min(layer.par, len(rules.pieces)) * 2 // 3
    uses_enough_cells = unused_cells.bit_count() <= layout.playable_cells.bit_count() * (
        0.5 if layer.par < 14 else 0.25
    )
    has_enough_positions = reachable.visited_count >= 5 * layer.par
    is_within_budget = reachable.visited_count <= BUDGETS[get_weekday(layer.par)] // 12
    if (
        has_varied_moves
        and uses_enough_cells
        and has_enough_positions
        and is_within_budget
        and get_target_distance(layout, start) > 1
    ):
        return board
    return None


def get_weekday(par: int | None) -> int:
    return next(day for day, par_range in enumerate(WEEKDAY_PAR_RANGES) if par in par_range)


def get_piece_set(board: Blocks) -> object:
    """Return a key for the piece shapes of `board` that is invariant under symmetry."""
    variants = (apply_symmetry(board, symmetry).create_deal() for symmetry in range(SYMMETRY_COUNT))
    return min(
        tuple(sorted(shape.cells for shape in variant.shapes.values())) for variant in variants
    )


def get_frame(board: Blocks) -> object:
    """Return a key for the walls, goal and rails of `board` that is invariant under symmetry."""
    variants = (apply_symmetry(board, symmetry) for symmetry in range(SYMMETRY_COUNT))
    return min(
        (variant.goal, tuple(variant.create_deal().walls), variant.rails) for variant in variants
    )


def search_boards(random: Random) -> list[list[Blocks]]:
    """Return a list of boards for each weekday. No two have the same piece set and frame."""
    boards_by_weekday: list[list[Blocks]] = [[] for _ in WEEKDAY_PAR_RANGES]
    parents: dict[object, Blocks] = {}  # the latest high-par board for each frame
    seen: set[object] = set()
    for _ in range(ATTEMPT_COUNT):
        should_mutate = len(parents) > 10 and random.random() < 0.75
        solved = (
            mutate_board(random.choice([*parents.values()]), random)
            if should_mutate
            else create_random_board(random)
        )
        board = scramble_board(solved, random.choice([0, 6, 6, 6, 6, 6]), random)
        if not board:
            continue
        key = get_frame(board), get_piece_set(board)
        if key not in seen:
            seen.add(key)
            boards_by_weekday[get_weekday(board.par)].append(board)
            if get_weekday(board.par) >= 4:
                parents[key[0]] = solved
    return boards_by_weekday


def select_boards(boards_by_weekday: list[list[Blocks]], random: Random) -> list[Blocks]:
    """For each day, select the board whose piece set and frame have been used least."""
    pools = [
        [(get_piece_set(board), get_frame(board), board) for board in boards]
        for boards in boards_by_weekday
    ]
    piece_set_counts: Counter[object] = Counter()
    frame_counts: Counter[object] = Counter()
    selected: list[Blocks] = []
    for _ in range(WEEK_COUNT):
        week = []
        for pool in reversed(pools):  # Hard boards are scarce, so select them first.
            best = min(
                pool,
                key=lambda candidate: (
                    3 * piece_set_counts[candidate[0]] + frame_counts[candidate[1]]
                ),
            )
            pool.remove(best)
            piece_set_counts[best[0]] += 1
            frame_counts[best[1]] += 1
            week.append(apply_symmetry(best[2], random.randrange(4)))
        selected += reversed(week)
    return selected


def main() -> None:
    random = Random(sys.argv[1] if sys.argv[1:] else "narabe")
    boards_by_weekday = search_boards(random)
    print("Boards for each weekday:", *map(len, boards_by_weekday), file=sys.stderr)
    print(*map(serialize_board, select_boards(boards_by_weekday, random)), sep="\n")


if __name__ == "__main__":
    main()
