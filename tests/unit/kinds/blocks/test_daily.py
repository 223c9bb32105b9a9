"""Daily boards, their records and streaks, and star ratings."""

import hashlib
import json
from datetime import date

import pytest

from puzzle.core.search import finish
from puzzle.core.status import Status
from puzzle.kinds.blocks import daily, solver
from puzzle.kinds.blocks.board_pool import (
    BOARD_POOL_PATH,
    SYMMETRY_COUNT,
    parse_board,
    serialize_board,
)
from puzzle.kinds.blocks.daily import DAY, FIRST_MONDAY, DayRecord, get_daily_board
from puzzle.kinds.blocks.levels import count_stars, find_current_level
from puzzle.storage import serialization
from scripts.find_boards import get_frame, get_piece_set
from tests.support import FIXTURES, ROOT, translate_english

BOARD_POOL = (ROOT / "static" / BOARD_POOL_PATH).read_text().splitlines()
CYCLE_DAYS = 7 * daily.WEEK_COUNT


def test_daily_boards_match_the_released_fixtures():
    assert hashlib.sha256("\n".join(BOARD_POOL).encode()).hexdigest().startswith("47f6f0a2955f5262")
    for day, released in json.loads((FIXTURES / "blocks/dailies.json").read_text()).items():
        board = get_daily_board(date.fromisoformat(day), BOARD_POOL)
        rows = [entry.text for entry in board.to_body()]
        assert {"par": board.par, "rails": board.rails, "rows": rows} == released


def test_every_board_has_an_optimal_par_in_its_weekday_range():
    assert len(BOARD_POOL) == CYCLE_DAYS
    for day_index in range(CYCLE_DAYS):
        # Take each week from a different cycle, so that every symmetry is verified too.
        day = FIRST_MONDAY + (day_index + CYCLE_DAYS * (day_index // 7 % SYMMETRY_COUNT)) * DAY
        board = get_daily_board(day, BOARD_POOL)
        rules = board.create_deal()
        solution = finish(solver.search(rules, rules.start))
        assert (solution.optimal, len(solution.moves)) == (True, board.par), day
        assert board.par in daily.WEEKDAY_PAR_RANGES[day.weekday()]


def test_no_two_boards_have_the_same_piece_set_and_frame():
    boards = [parse_board(line) for line in BOARD_POOL]
    assert [serialize_board(board) for board in boards] == BOARD_POOL
    assert len({(get_piece_set(board), get_frame(board)) for board in boards}) == CYCLE_DAYS


def record_games(*games):
    """Return (`moves`, `helped`, `on_time`) of the record after `games`."""
    record = DayRecord()
    for outcome, move_count, hint_count, on_time in games:
        record = record.with_status(
            Status((), outcome, move_count=move_count, hint_count=hint_count), on_time
        )
    return record[:3]


def test_record_keeps_the_fewest_moves_and_the_on_time_flag():
    games = ("solved", 9, 0, True), ("solved", 7, 0, False), ("solved", 8, 0, False)
    assert record_games(*games) == (7, False, True)
    assert record_games(("solved", 9, 0, False)) == (9, False, False)
    assert record_games(("playing", 3, 0, True)) == DayRecord()[:3]


def test_hints_mark_only_later_solves_as_helped():
    assert record_games(("shown", 7, 7, True)) == (0, True, False)
    assert record_games(("shown", 7, 7, True), ("solved", 7, 0, True)) == (7, True, True)
    assert record_games(("solved", 9, 0, True), ("solved", 7, 1, True)) == (9, False, True)
    assert DayRecord(7, helped=True).get_star_count(7) == 0


def test_released_record_deserializes():
    released = '{"version":2,"moves":9,"helped":false,"on_time":true}'
    assert serialization.parse_record(DayRecord, released) == DayRecord(9, False, True)


@pytest.mark.parametrize(
    ("history", "current", "longest"),
    [("", 0, 0), ("ooo", 3, 3), ("oo-", 2, 2), ("oo--", 0, 2), ("oooLo", 1, 3)],
)
def test_a_streak_counts_days_solved_on_time(history, current, longest):
    """`history` has one symbol per day, ending today: o is on time, L is late, - is unsolved."""
    today = date(2028, 3, 1)
    symbols = {today - days_ago * DAY: symbol for days_ago, symbol in enumerate(reversed(history))}
    records = {
        day: DayRecord(9, on_time=symbol == "o") for day, symbol in symbols.items() if symbol != "-"
    }
    assert daily.get_current_streak(records, today) == current
    assert daily.get_longest_streak(records) == longest


def test_result_line_shows_stars_moves_par_and_streak():
    def format_line(record, streak_length):
        return daily.format_result_line(translate_english, FIRST_MONDAY, record, 7, streak_length)

    assert (
        format_line(DayRecord(9), 3)
        == "Narabe daily 2027-01-04 ★★☆ · 9 moves, par 7 · 3-day streak"
    )
    assert (
        format_line(DayRecord(7, True), 1) == "Narabe daily 2027-01-04 with help · 7 moves, par 7"
    )


@pytest.mark.parametrize("text", ["", "today", "2027-02-30", "0001-01-01", "2027-01-04/x"])
def test_invalid_date_parses_to_none(text):
    assert daily.parse_date(text) is None


def test_calendar_weeks_are_padded_with_none():
    weeks = daily.get_calendar_weeks(date(2027, 5, 17))
    assert [[day and day.day for day in week] for week in (weeks[0], weeks[-1])] == [
        [None] * 5 + [1, 2],
        [31] + [None] * 6,
    ]
    assert len(daily.get_calendar_weeks(date(2027, 2, 1))) == 4


def test_star_count_depends_on_moves_relative_to_par():
    assert [count_stars(move_count, 7) for move_count in (7, 8, 11, 12, 500)] == [3, 2, 2, 1, 1]


def test_current_level_is_the_next_unsolved_level():
    assert find_current_level([True, False, False], 2) == 2
    assert find_current_level([False, True, False], 1) == 2
    assert find_current_level([False, True, True], 1) == 0
    assert find_current_level([True, True, True], 1) == 1


def test_hint_after_a_solve_blocks_better_stars_even_if_the_game_is_deleted():
    games = ("solved", 9, 0, True), ("playing", 0, 1, True), ("solved", 7, 0, True)
    assert record_games(*games) == (9, False, True)


def test_records_merge_to_the_best_unassisted_solve():
    unassisted = DayRecord(9)
    assisted = DayRecord(7, helped=True, on_time=True)
    expected = DayRecord(9, on_time=True, hinted=True)
    assert unassisted.merge_with(assisted) == assisted.merge_with(unassisted) == expected
    assert expected.merge_with(assisted) == expected


@pytest.mark.parametrize(
    ("hour", "yesterday_record", "day_offset"),
    [
        (0, DayRecord(started=True), -1),
        (4, DayRecord(started=True), 0),
        (0, DayRecord(9, started=True), 0),
        (0, DayRecord(), 0),
    ],
)
def test_unsolved_game_carries_over_midnight(hour, yesterday_record, day_offset):
    day = daily.choose_default_day(FIRST_MONDAY, hour, yesterday_record)
    assert day == FIRST_MONDAY + day_offset * DAY
