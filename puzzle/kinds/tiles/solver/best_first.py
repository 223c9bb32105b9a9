"""Best-first search that moves selected tiles to target cells and ignores the other tiles.

It is complete, so it is the fallback for the beam search in `routing`.
"""

from collections.abc import Collection, Mapping
from heapq import heappop, heappush

from puzzle.kinds.tiles.solver.board import Board, get_move_sources
from puzzle.kinds.tiles.solver.tasks import POSITIONS_PER_SLICE, SolverTask

# Maximum number of moves that route the gap around a tile and advance that tile by one cell.
MOVES_PER_STEP = 5
# Positions between yields. A position costs several times more here than in a beam search.
YIELD_INTERVAL = POSITIONS_PER_SLICE // 5


def search_best_first(
    board: Board, targets: Mapping[int, int], locked_cells: Collection[int]
) -> SolverTask[str]:
    """Return a path that moves each tile in `targets` to its cell and avoids `locked_cells`.

    A search state is the gap's cell and the cells of the tiles in `targets`.
    """
    get_distance = board.shape.get_distance
    goal = tuple(targets.values())
    start = tuple(board.tiles.index(tile) for tile in targets)
    frontier = [(0, "", board.gap, start)]
    visited = {(board.gap, start)}
    expanded_count = 0
    while True:
        _, path, gap, tile_cells = heappop(frontier)
        if tile_cells == goal:
            return path
        for letter, cell in get_move_sources(board.shape, gap).items():
            new_cells = tuple(gap if tile_cell == cell else tile_cell for tile_cell in tile_cells)
            if cell not in locked_cells and (cell, new_cells) not in visited:
                visited.add((cell, new_cells))
                tile_cost = MOVES_PER_STEP * sum(map(get_distance, new_cells, goal, strict=False))
                gap_cost = min(get_distance(cell, tile_cell) for tile_cell in new_cells)
                heappush(
                    frontier, (len(path) + tile_cost + gap_cost, path + letter, cell, new_cells)
                )
        expanded_count += 1
        if expanded_count % YIELD_INTERVAL == 0:
            yield YIELD_INTERVAL
