"""Optimal solutions for boards of up to nine cells, from a table with one bit per position.

A move changes the distance `d` to the goal by exactly one, and `d - 1` and `d + 1` always differ in
their second-lowest bit. That bit therefore identifies the moves that reduce the distance.
"""

from math import factorial

from puzzle.kinds.tiles.solver.board import Board, Dimensions, get_move_sources, get_swap_table
from puzzle.kinds.tiles.solver.tasks import SolverTask, TableFiles, decompress_table

MAX_CELL_COUNT = 9


def get_table_name(shape: Dimensions, gap_goal: int) -> str:
    return f"exact-{shape.height}x{shape.width}-gap{gap_goal}.zlib"


def get_table_size(shape: Dimensions) -> int:
    """Return the table's size in bytes. Half of all permutations are reachable."""
    return (factorial(shape.cell_count) // 2 + 7) // 8


def rank_position(tiles: bytes, gap: int) -> int:
    """Return the index of `tiles`, whose gap is in cell `gap`, among the reachable positions."""
    permutation = tiles[:gap] + tiles[gap + 1 :]
    unused_tiles = sorted(permutation)
    position_index = gap
    for tile in permutation[:-2]:  # parity determines the order of the last two
        position_index = position_index * len(unused_tiles) + unused_tiles.index(tile)
        unused_tiles.remove(tile)
    return position_index


def solve_from_table(board: Board, files: TableFiles) -> SolverTask[str]:
    """Return an optimal solution of `board` by descending the distance table in `files`."""
    shape = board.shape
    gap = board.gap
    gap_goal = board.gap_goal
    table = yield from decompress_table(
        get_table_name(shape, gap_goal), files, get_table_size(shape)
    )

    def get_distance_bit(tiles: bytes, gap: int) -> int:
        position_index = rank_position(tiles, gap)
        return table[position_index >> 3] >> (position_index & 7) & 1

    tiles = bytes(board.tiles)
    goal = bytes(range(shape.cell_count))
    distance = 2 * get_distance_bit(tiles, gap) + shape.get_distance(gap, gap_goal) % 2  # modulo 4
    path = ""
    previous_gap = None
    while tiles != goal:
        distance = (distance - 1) % 4
        for letter, cell in get_move_sources(shape, gap).items():
            new_tiles = tiles.translate(get_swap_table(gap_goal, tiles[cell]))
            if cell != previous_gap and get_distance_bit(new_tiles, cell) == distance >> 1:
                tiles = new_tiles
                previous_gap = gap
                gap = cell
                path += letter
                break
    yield len(path)
    return path
