"""The helpers that compose tasks."""

from puzzle.core.search import finish
from puzzle.core.tasks import map_in_steps


def test_map_in_steps_yields_after_each_group_and_keeps_the_order():
    assert len(list(map_in_steps(str, range(7), items_per_step=3))) == 2
    assert finish(map_in_steps(str, range(4), items_per_step=3)) == ["0", "1", "2", "3"]
