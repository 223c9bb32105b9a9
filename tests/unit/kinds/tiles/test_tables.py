"""The committed pattern databases and distance tables."""

import zlib
from collections import deque
from itertools import islice

import pytest

from puzzle.kinds.tiles.solver import exact, patterns
from puzzle.kinds.tiles.solver.board import Dimensions, get_move_sources
from scripts import make_tables
from tests.support import ROOT


def read_committed_table(name):
    return zlib.decompress((ROOT / "static/tables" / name).read_bytes())


def iter_group_distances(shape, group):
    """Yield (cells, distance) by 0-1 breadth-first search, counting only moves of `group`."""
    queue = deque([(0, tuple(group), shape.cell_count - 1)])
    visited = set()
    yielded = set()
    while queue:
        distance, tile_cells, gap = queue.popleft()
        if (tile_cells, gap) in visited:
            continue
        visited.add((tile_cells, gap))
        if tile_cells not in yielded:
            yielded.add(tile_cells)
            yield tile_cells, distance
        for cell in get_move_sources(shape, gap).values():
            if cell in tile_cells:
                new_cells = tuple(
                    gap if tile_cell == cell else tile_cell for tile_cell in tile_cells
                )
                queue.append((distance + 1, new_cells, cell))
            else:
                queue.appendleft((distance, tile_cells, cell))


@pytest.mark.parametrize("shape", patterns.PARTITIONS, ids=str)
def test_pattern_tables_match_breadth_first_search(shape):
    table = read_committed_table(patterns.get_table_name(shape))
    offset = 0
    # Check every placement on 4x3, and only those nearest the goal on other boards.
    max_count = None if shape == Dimensions(4, 3) else 1000
    for group in patterns.get_groups(shape):
        for tile_cells, distance in islice(iter_group_distances(shape, group), max_count):
            index = sum(cell * shape.cell_count**digit for digit, cell in enumerate(tile_cells))
            assert table[offset + index] == distance - sum(
                map(shape.get_distance, tile_cells, group, strict=False)
            )
        offset += shape.cell_count ** len(group)
    assert offset == len(table)


@pytest.mark.parametrize("shape", patterns.PARTITIONS, ids=str)
def test_groups_partition_the_tiles(shape):
    tiles = [tile for group in patterns.get_groups(shape) for tile in group]
    assert sorted(tiles) == list(range(shape.cell_count - 1))


@pytest.mark.parametrize(
    "shape", [shape for shape in patterns.PARTITIONS if shape.cell_count < 16], ids=str
)
def test_script_reproduces_committed_pattern_tables(shape):
    assert make_tables.build_pattern_tables(shape) == read_committed_table(
        patterns.get_table_name(shape)
    )


def test_script_reproduces_committed_exact_tables():
    for shape, gap_goal in make_tables.list_exact_goals():
        if shape.cell_count < exact.MAX_CELL_COUNT:
            generated = make_tables.build_exact_table(shape, gap_goal)
            assert generated == read_committed_table(exact.get_table_name(shape, gap_goal))
