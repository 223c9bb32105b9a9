"""Restoring a controller from a snapshot or a result, and merging two tabs' snapshots."""

import json
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzle.errors import PuzzleError
from puzzle.formats import text
from puzzle.storage import save_format
from tests.support import (
    FakeClock,
    MemoryStore,
    choose_random_move,
    open_saved_set,
)
from tests.unit.core.controller_driver import (
    CHECKED_LIST,
    FIVE_ITEMS,
    LIMITED_LIST,
    TWO_MOVES_FROM_SOLVED,
    ControllerDriver,
)


def test_game_is_restored_from_result_alone():
    puzzle_text = "@kind sentence\n@tries 3\na b c d\n@extra x"
    original = ControllerDriver(puzzle_text).controller
    restored = ControllerDriver(puzzle_text, seed=9).controller
    original.play_move(original.rules.create_transfer_move(original.game.state, 4))
    original.check_answer()
    restored.restore_result(original.get_result())
    assert restored.get_result() == original.get_result()
    assert (restored.get_status().incorrect_pieces, restored.get_status().remaining_attempts) == (
        {4},
        2,
    )


@pytest.mark.parametrize(
    "stored_fields",
    [
        {"log": ["U", "?"]},
        {"undone": ["UUUUU"]},
        {"start": [1, 2]},
        {"events": ["1 right 0 0 1 7"]},
        {"events": ["1 won"]},
    ],
)
def test_invalid_snapshot_raises_and_has_no_effect(stored_fields):
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    before = driver.play_moves("L")
    controller = driver.controller
    stored = json.loads(save_format.serialize_game(controller.create_snapshot())) | stored_fields
    with pytest.raises(PuzzleError):
        controller.merge_snapshot(
            save_format.parse_game(json.dumps(stored | {"revision": 99}), controller.puzzle)
        )
    assert driver.controller.get_status() == before


@pytest.mark.parametrize(
    "stored_text", ["[]", "{", "[" * 100_000, '{"version":1}', '{"version":9}']
)
def test_malformed_stored_snapshot_is_ignored(stored_text):
    document = text.parse(FIVE_ITEMS)
    store = MemoryStore()
    open_saved_set(document, store).questions.get_controller(0)
    store.get = lambda key: stored_text
    assert open_saved_set(document, store).questions.get_controller(0).get_status().move_count == 0


def test_stale_tab_does_not_overwrite_moves_or_time():
    document = text.parse("@kind tiles")
    store = MemoryStore()
    clock = FakeClock()

    def open_tab(move_count):
        saved_set = open_saved_set(document, store, clock)
        saved_set.questions.set_visible(True)
        controller = saved_set.questions.get_controller(0)
        for _ in range(move_count):
            controller.play_move(
                choose_random_move(controller.rules, controller.game.state, Random(0))[0]
            )
        saved_set.write()
        return saved_set

    stale = open_tab(1)
    active = open_tab(20)
    clock.now = 500
    assert stale.write()
    stale.questions.set_visible(False)
    clock.now = 4000
    active.write()
    stale.read()
    stale.write()
    status = open_tab(0).questions.get_controller(0).get_status()
    assert (status.move_count, status.elapsed_milliseconds) == (21, 4000)


@given(
    document_text=st.sampled_from([CHECKED_LIST, LIMITED_LIST]),
    steps=st.lists(
        st.tuples(
            st.integers(0, 1),
            st.sampled_from(["move", "check", "restart", "undo", "write"]),
            st.integers(0, 99),
        ),
        max_size=25,
    ),
)
def test_tabs_that_miss_storage_events_converge_and_lose_no_event(document_text, steps):
    document = text.parse(document_text)
    store = MemoryStore()
    tabs = [open_saved_set(document, store, seed=seed) for seed in (0, 1)]
    controllers = []
    for tab in tabs:
        controllers.append(tab.questions.get_controller(0))
        tab.write()
    events = set()
    for tab_index, action, seed in steps:
        controller = controllers[tab_index]
        if action in ("move", "check"):
            game = controller.game
            controller.play_move(choose_random_move(game.rules, game.state, Random(seed)))
        commands = {
            "check": controller.check_answer,
            "restart": controller.restart_game,
            "undo": controller.undo,
            "write": tabs[tab_index].write,
        }
        if action in commands:
            commands[action]()
        events.update(controller.log.events)
    for tab in (*tabs, *tabs):
        tab.read()
        tab.write()
    first, second = controllers
    assert first.create_snapshot() == second.create_snapshot()
    assert first.log.events == sorted(events)
    assert first.get_result().attempt_count <= (first.puzzle.attempt_limit or len(events))
