"""A controller's commands: moves, Check, hints, restart, Undo and replay."""

import pytest

from puzzle.core.controller import Controller
from puzzle.core.records import Record
from tests.unit.core.controller_driver import (
    FIVE_ITEMS,
    TWO_MOVES_FROM_SOLVED,
    ControllerDriver,
    compute_plan,
)


def test_clock_runs_from_first_to_last_move_except_while_paused():
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    driver.play_moves("L")
    for now, paused in [(1200, True), (5000, False)]:
        driver.clock.now = now
        driver.controller.set_paused(paused)
    status = driver.play_moves("L")
    driver.clock.now += 9000
    assert (status.outcome, driver.controller.get_status().elapsed_milliseconds) == ("solved", 1200)


def test_check_requires_a_move_and_repeating_it_is_one_attempt():
    driver = ControllerDriver(f"@feedback check\n{FIVE_ITEMS}")
    controller = driver.controller
    controller.check_answer()
    assert (controller.get_status().attempt_count, controller.get_status().score) == (0, None)
    driver.play_moves("0-1")
    controller.check_answer()
    controller.check_answer()
    assert driver.play_solution()[1:3] == ("playing", False)
    controller.check_answer()
    assert (controller.outcome, controller.get_status().attempt_count) == ("solved", 2)
    assert controller.get_result().compute_first_score(controller.puzzle) < 1
    assert controller.record == Record()


@pytest.mark.parametrize("mode", ["swap", "insert"])
def test_crosses_persist_on_unmoved_pieces(mode):
    controller = ControllerDriver(f"@feedback check\n@mode {mode}\n{FIVE_ITEMS}\nf\ng").controller
    controller.play_move(controller.rules.create_move(0, 1))
    controller.check_answer()
    crossed = controller.get_status().incorrect_pieces
    state = controller.game.state
    source = state.index(min(crossed))
    target = (source + 1) % 7
    controller.play_move(controller.rules.create_move(source, target))
    moved = {state[source], state[target]} if mode == "swap" else {state[source]}
    assert controller.get_status().incorrect_pieces == crossed - moved != set()
    assert controller.get_status().correct_pieces == set()


def test_attempts_persist_across_restart():
    driver = ControllerDriver(f"@feedback check\n{FIVE_ITEMS}")
    driver.play_moves("0-1")
    driver.controller.check_answer()
    first = driver.controller.get_result().first_answer
    driver.controller.restart_game()
    driver.play_solution()
    driver.controller.check_answer()
    result = driver.controller.get_result()
    assert (result.attempt_count, result.first_answer, driver.controller.record) == (
        2,
        first,
        Record(),
    )


def test_shown_solution_stays_shown_after_undo_and_redo():
    controller = ControllerDriver(FIVE_ITEMS).controller
    compute_plan(controller)
    while controller.play_solution_move():
        pass
    controller.undo()
    controller.redo()
    status = controller.get_status()
    assert (status.outcome, status.score, status.record) == ("shown", None, Record())
    assert controller.get_result().compute_score(controller.puzzle) == 0


@pytest.mark.parametrize(
    "actions",
    [
        [Controller.restart_game],
        [Controller.shuffle_pieces],
        [Controller.shuffle_pieces, Controller.shuffle_pieces, Controller.restart_game],
    ],
)
def test_undo_restores_game_ended_by_restart_or_shuffle(actions):
    driver = ControllerDriver(FIVE_ITEMS)
    before = driver.play_moves("0-1", "1-2")
    for action in actions:
        action(driver.controller)
    assert driver.controller.get_status().move_count == 0
    driver.controller.undo()
    assert driver.controller.get_status() == before


def test_last_attempt_shows_solution_and_locks_question():
    driver = ControllerDriver(f"@tries 2\n{FIVE_ITEMS}")
    controller = driver.controller
    for remaining in (1, 0):
        driver.play_moves("0-1" if remaining else "2-3")
        controller.check_answer()
        assert (
            "shuffle" in controller.enabled_actions,
            controller.get_status().remaining_attempts,
        ) == (
            not remaining,
            remaining,
        )
    status = controller.get_status()
    assert (status.outcome, status.state, status.enabled_actions) == (
        "shown",
        (0, 1, 2, 3, 4),
        {"shuffle"},
    )
    assert controller.get_result().last_answer == controller.game.state != status.state
    assert status.incorrect_pieces == controller.rules.get_misplaced_pieces(controller.game.state)
    assert not controller.game.is_clock_running


def test_undo_does_not_restore_attempts():
    driver = ControllerDriver(f"@tries 2\n{FIVE_ITEMS}")
    for action in (driver.controller.shuffle_pieces, driver.controller.check_answer):
        driver.play_moves("0-1")
        action()
    driver.controller.undo()
    driver.controller.undo()
    assert driver.controller.get_status().remaining_attempts == 1


@pytest.mark.parametrize("seed", range(20))
def test_undoing_shuffle_that_dealt_same_order_preserves_answer(seed):
    controller = ControllerDriver("@feedback check\n@kind sentence\nWe like tea.", seed).controller
    controller.play_move(controller.rules.create_transfer_move(controller.game.state, 1))
    controller.check_answer()
    before = controller.get_status()
    controller.shuffle_pieces()
    controller.undo()
    assert controller.get_status() == before


@pytest.mark.parametrize(
    "puzzle_text", [FIVE_ITEMS, f"@feedback check\n{FIVE_ITEMS}", "@kind swap\n2 1\n4 3"]
)
def test_solved_question_retains_score_and_attempt_count(puzzle_text):
    driver = ControllerDriver(puzzle_text)
    controller = driver.controller
    driver.play_solution()
    controller.check_answer()
    controller.undo()
    controller.redo()
    controller.check_answer()
    controller.restart_game()
    driver.play_moves("0-2")
    controller.submit_answer()
    assert (
        controller.get_result().compute_score(controller.puzzle),
        controller.get_result().attempt_count,
    ) == (1, 1)


def test_distractor_with_live_feedback_counts_as_incorrect_attempt():
    driver = ControllerDriver("@kind sentence\nthe dog runs\n@extra the")
    controller = driver.controller
    for piece in (0, 3):
        status = driver.play_moves(
            controller.rules.create_transfer_move(controller.game.state, piece)
        )
    assert status.incorrect_pieces == {3}
    assert (driver.play_solution().attempt_count, controller.record) == (2, Record())
    assert controller.get_result().compute_first_score(controller.puzzle) < 1


def test_homework_has_no_hint_solution_or_shuffle():
    assert ControllerDriver(TWO_MOVES_FROM_SOLVED, homework=True).controller.available_actions == (
        "undo",
        "redo",
        "restart",
    )


def test_replay_changes_only_displayed_state():
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    controller = driver.controller
    end = driver.play_moves("L", "L")
    snapshot = controller.create_snapshot()
    controller.start_replay()
    assert (controller.get_status().state, controller.outcome) == (controller.rules.start, "solved")
    assert list(iter(controller.advance_replay, None)) == ["L", "L"]
    assert (controller.get_status(), controller.create_snapshot()) == (end, snapshot)
