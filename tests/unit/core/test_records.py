"""Personal records: which solves set one, and how times are averaged."""

import pytest

from puzzle.core.records import Record
from tests.unit.core.controller_driver import (
    FIVE_ITEMS,
    TWO_MOVES_FROM_SOLVED,
    ControllerDriver,
    compute_plan,
)


def test_hints_persist_across_restart_and_block_records_until_new_deal():
    driver = ControllerDriver(FIVE_ITEMS)
    controller = driver.controller
    solution = driver.find_solution()
    compute_plan(controller)
    assert controller.request_hint() == controller.request_hint() == solution[0]
    driver.play_moves(solution[0])
    controller.restart_game()
    assert driver.play_moves(*solution).hint_count == 1
    assert (controller.outcome, controller.record) == ("solved", Record())
    controller.shuffle_pieces()
    driver.play_moves("0-1")
    assert driver.play_solution().record.recent_times != ()


def test_repeated_deal_updates_best_but_not_average():
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    driver.play_moves("D", "U", "L", "L")
    driver.controller.restart_game()
    driver.play_moves("L")
    driver.clock.now += 60_000
    status = driver.play_moves("L")
    assert (status.record, status.improved_metrics) == (Record(2, 3000, (3000,)), ("moves",))
    driver.controller.clear_records()
    assert driver.controller.record == Record()


def test_solving_again_after_undo_adds_no_second_record():
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    record = driver.play_moves("L", "L").record
    driver.controller.undo()
    assert driver.play_moves("L").record == record == Record(2, 1000, (1000,))


@pytest.mark.parametrize("moves", [["LL"], ["L"]])
def test_solve_by_one_gesture_sets_no_record(moves):
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED if moves == ["LL"] else "@kind tiles\n1 2/0 3")
    assert (driver.play_moves(*moves).outcome, driver.controller.record) == ("solved", Record())


def test_zero_best_time_from_version_1_is_treated_as_unset():
    assert Record(1, 0, (0,)).with_solve(9, 5000, True).best_milliseconds == 5000


def test_average_excludes_best_and_worst_of_recent_times():
    record = Record()
    for moves, milliseconds in enumerate([1, 900, 10, 20, 30, 5], start=7):
        record = record.with_solve(moves, milliseconds, include_in_average=True)
    assert (record[:2], record.compute_average(5), record.compute_average(12)) == ((7, 1), 20, None)
