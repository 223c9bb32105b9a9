"""Additive pattern databases: lower bounds for boards whose goal has the gap in the last cell.

The tiles are partitioned into groups. For each placement of a group, a table stores its *detour*:
the number of moves, beyond their Manhattan distance, that its tiles need. A square board and
its transpose are equally far from the goal, so the same tables give a second bound.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from puzzle.kinds.tiles.solver.board import Board, Dimensions
from puzzle.kinds.tiles.solver.tasks import SolverTask, TableFiles, decompress_table

# The group of each tile, by goal cell. Groups along the edges guide the beam search best.
PARTITIONS: Mapping[Dimensions, str] = {
    Dimensions(5, 2): "aa aa bb bb b.",
    Dimensions(6, 2): "aa aa bb bb cc c.",
    Dimensions(4, 3): "aaa bac bbc bc.",
    Dimensions(5, 3): "aaa abb cbb cdd cd.",
    Dimensions(4, 4): "aaaa bacc bbcc bbc.",
    Dimensions(5, 4): "aaaa bccd bccd beed bee.",
    Dimensions(5, 5): "aaaab ccddb ccddb eeffb eeff.",
}


def get_groups(shape: Dimensions) -> list[list[int]]:
    """Return the tiles of each group in the partition for `shape`."""
    partition = PARTITIONS[shape].replace(" ", "")
    names = sorted(set(partition) - {"."})
    return [[tile for tile, group in enumerate(partition) if group == name] for name in names]


def get_table_name(shape: Dimensions) -> str:
    return f"patterns-{shape.height}x{shape.width}.zlib"


class Orientation(NamedTuple):
    """Index tables for a board or its transpose.

    A group's index has one digit per tile, in base `cell_count`: the cell of that tile.
    """

    group_by_tile: Mapping[int, int]
    index_terms: Mapping[int, Sequence[int]]  # by tile and cell: the term in the group's index


class PatternDatabase(NamedTuple):
    detours: bytearray  # the tables of all groups, concatenated
    offsets: Sequence[int]  # each table's offset: the direct groups, then the transposed groups
    direct: Orientation
    transposed: Orientation

    def get_indices(self, board: Board) -> list[int]:
        """Return each group's index into `detours` for `board`."""
        indices = list(self.offsets)
        for orientation in self.direct, self.transposed:
            for cell, tile in enumerate(board.tiles):
                if tile != board.gap_goal:
                    indices[orientation.group_by_tile[tile]] += orientation.index_terms[tile][cell]
        return indices


def _build_orientation(shape: Dimensions, cell_map: Sequence[int], first_group: int) -> Orientation:
    group_by_tile = {}
    index_terms = {}
    for group, tiles in enumerate(get_groups(shape), first_group):
        for digit, tile in enumerate(tiles):
            group_by_tile[cell_map[tile]] = group
            index_terms[cell_map[tile]] = [cell * shape.cell_count**digit for cell in cell_map]
    return Orientation(group_by_tile, index_terms)


def load_database(shape: Dimensions, files: TableFiles) -> SolverTask[PatternDatabase]:
    sizes = [shape.cell_count ** len(tiles) for tiles in get_groups(shape)]
    offsets = [sum(sizes[:group]) for group in range(len(sizes))]
    detours = yield from decompress_table(get_table_name(shape), files, sum(sizes))
    cells = range(shape.cell_count)
    direct = _build_orientation(shape, cells, 0)
    yield 0
    # Only a square board can be transposed. Otherwise both orientations are the same.
    transposed_cells = shape.get_transposed_cells() if shape.height == shape.width else cells
    return PatternDatabase(
        detours, offsets * 2, direct, _build_orientation(shape, transposed_cells, len(offsets))
    )
