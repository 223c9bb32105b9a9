"""The figures that are derived from the attempt log: attempts, time, hints, stars and records."""

from puzzle.core.records import Record
from puzzle.core.status import Result
from puzzle.formats.text import parse
from tests.support import FakeClock, MemoryStore, open_saved_set
from tests.unit.core.controller_driver import (
    FIVE_ITEMS,
    TWO_MOVES_FROM_SOLVED,
    ControllerDriver,
    compute_plan,
)
from tests.unit.core.test_question_set import play_solution

FIVE_QUESTIONS = parse("# Set\n" + "# Question\na\nb\nc\nd\n" * 5)


def play_round(questions, solved_indices):
    """Solve the questions in `solved_indices`, skip the others, and stop at the summary."""
    while questions.current_index is not None:
        if questions.current_index in solved_indices:
            play_solution(questions)
        questions.advance_position(1)


def test_check_move_undo_check_is_one_attempt():
    driver = ControllerDriver(f"@tries 2\n{FIVE_ITEMS}")
    controller = driver.controller
    driver.play_moves("0-1")
    controller.check_answer()
    checked = controller.get_status()
    driver.play_moves("2-3")
    controller.undo()
    controller.check_answer()
    status = controller.get_status()
    assert (status.attempt_count, status.remaining_attempts, status.outcome) == (1, 1, "playing")
    assert status.incorrect_pieces == checked.incorrect_pieces


def test_stale_tab_keeps_other_tabs_retries_in_right_first_time():
    store = MemoryStore()
    stale = open_saved_set(FIVE_QUESTIONS, store)
    stale.questions.get_controller(0)
    stale.write()
    active = open_saved_set(FIVE_QUESTIONS, store, seed=1)
    play_round(active.questions, {0})
    active.questions.retry_missed()
    play_round(active.questions, {1, 2, 3, 4})
    active.write()
    stale.read()
    stale.questions.go_to_position(5)
    stale.write()
    for questions in (stale.questions, open_saved_set(FIVE_QUESTIONS, store).questions):
        assert (questions.mean_score, questions.first_attempt_correct_count) == (1, 1)


def test_retry_keeps_hints_time_and_score_of_earlier_round():
    clock = FakeClock()
    questions = open_saved_set(parse(f"# Set\n# One\n{FIVE_ITEMS}"), MemoryStore(), clock).questions
    questions.set_visible(True)
    controller = questions.get_controller(0)
    compute_plan(controller)
    controller.play_solution_move()
    clock.now += 17_000
    play_round(questions, {0})
    questions.retry_missed()
    result = controller.get_result()
    assert (result.hint_count, result.elapsed_milliseconds, questions.mean_score) == (1, 17_000, 1)
    status = controller.get_status()
    assert (status.hint_count, status.elapsed_milliseconds, status.attempt_count) == (0, 0, 0)


def test_quiz_figures_span_restart_and_stay_at_the_checked_answer():
    driver = ControllerDriver(f"@feedback check\n{FIVE_ITEMS}")
    controller = driver.controller
    driver.play_moves("0-1", "1-2", "2-3")
    controller.restart_game()
    driver.play_moves("0-1", "1-2")
    controller.check_answer()
    assert driver.play_moves("3-4").has_moved_since_check
    controller.load_snapshot(controller.create_snapshot())
    status = controller.get_status()
    assert (status.result_figures, status.move_count) == ((3000, 2), 3)


def test_shorter_solve_after_undo_improves_record():
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    driver.play_moves("D", "U", "L", "L")
    for _ in range(4):
        driver.controller.undo()
    status = driver.play_moves("L", "L")
    assert (status.record, status.improved_metrics) == (Record(2, 3000, (3000,)), ("moves",))


def test_one_move_solve_of_a_level_keeps_its_stars():
    controller = ControllerDriver("@par 1\n1 0 | * 1").controller
    controller.play_move(*controller.rules.get_legal_moves(controller.game.state, 1).values())
    assert controller.record == Record(fewest_moves=1)


def test_hint_on_fixed_board_blocks_records_until_clean_try():
    driver = ControllerDriver("@kind swap\n2 1\n4 3")
    controller = driver.controller
    compute_plan(controller)
    controller.request_hint()
    driver.play_solution()
    controller.restart_game()
    controller.clear_records()
    assert (driver.play_solution().hint_count, controller.record) == (1, Record())
    controller.start_clean_try()
    status = driver.play_solution()
    assert (status.hint_count, status.record) == (0, Record(2, 1000))
    assert "clean-try" not in status.enabled_actions


def test_hint_before_shuffle_returns_with_the_undone_deal():
    driver = ControllerDriver(FIVE_ITEMS)
    controller = driver.controller
    driver.play_moves("0-1")
    controller.restart_game()
    compute_plan(controller)
    controller.request_hint()
    controller.shuffle_pieces()
    controller.undo()
    assert (controller.get_status().move_count, controller.get_status().hint_count) == (1, 1)


def test_restoring_cleared_records_keeps_later_solves():
    driver = ControllerDriver(TWO_MOVES_FROM_SOLVED)
    controller = driver.controller
    driver.play_moves("D", "U", "L", "L")
    controller.clear_records()
    controller.clear_records()
    controller.restart_game()
    driver.play_moves("L", "L")
    controller.restore_records()
    assert controller.record == Record(2, 1000, (3000,))
    assert "restore-records" not in controller.enabled_actions


def test_start_again_is_undoable_until_the_next_question():
    questions = open_saved_set(FIVE_QUESTIONS, MemoryStore()).questions
    play_round(questions, {0, 3})
    results = questions.get_results()
    questions.restart_set()
    assert questions.get_results() == [Result()] * 5
    questions.undo_restart()
    assert (questions.current_index, questions.get_results()) == (None, results)
    questions.restart_set()
    questions.advance_position(1)
    assert not questions.can_undo_restart
