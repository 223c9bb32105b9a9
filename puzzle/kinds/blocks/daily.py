"""The board for each date, and the player's daily records and streaks."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta
from typing import Annotated, NamedTuple

from puzzle.core.status import Status
from puzzle.kinds.blocks.board_pool import SYMMETRY_COUNT, apply_symmetry, parse_board
from puzzle.kinds.blocks.levels import count_stars, format_stars
from puzzle.kinds.blocks.spec import Blocks
from puzzle.messages import Translator

# The pool covers WEEK_COUNT weeks from this date. Changing either changes every date's board.
FIRST_MONDAY = date(2027, 1, 4)
WEEK_COUNT = 104
# Indexed by `date.weekday()`, so Monday is first.
WEEKDAY_PAR_RANGES = (
    range(5, 9), range(9, 14), range(14, 20), range(20, 27),
    range(27, 36), range(36, 48), range(48, 111),
)  # fmt: skip

DAY = timedelta(days=1)
MIN_DATE = date(1970, 1, 1)
# Until this hour, `#daily` continues an unsolved game that was started on the day before.
CARRY_OVER_END_HOUR = 4


def get_daily_board(day: date, board_pool: Sequence[str]) -> Blocks:
    """Return the board for `day`. Each cycle through `board_pool` applies the next symmetry."""
    cycle, index = divmod((day - FIRST_MONDAY).days, 7 * WEEK_COUNT)
    return apply_symmetry(parse_board(board_pool[index]), cycle % SYMMETRY_COUNT)


class DayRecord(NamedTuple):
    """The player's result on one date's board."""

    moves: Annotated[int, "moves"] = 0  # the fewest moves in a solve, or 0 if unsolved
    # Whether a hint was used before that solve, or so far if the board is unsolved.
    helped: Annotated[bool, "helped"] = False
    on_time: Annotated[bool, "on_time"] = False  # whether it was solved on its own date
    hinted: Annotated[bool, "hinted"] = False  # whether a hint was ever used, even after a solve
    started: Annotated[bool, "started"] = False  # whether a game was started on its own date

    def with_status(self, status: Status, on_time: bool) -> DayRecord:
        """Return this record updated with the game `status`.

        A hint marks every later solve as `helped`, but does not affect an earlier solve.
        """
        hinted = self.hinted or self.helped or bool(status.hint_count)
        is_solved = status.outcome == "solved"
        move_count = status.move_count if is_solved else 0
        return self.merge_with(DayRecord(move_count, hinted, on_time and is_solved, hinted))

    def merge_with(self, other: DayRecord) -> DayRecord:
        """Return the better solve of `self` and `other`, with the flags of both.

        A solve without hints is better than any with hints. Otherwise fewer moves are better.
        """
        hinted = self.hinted or self.helped or other.hinted or other.helped
        solves = [(record.helped, record.moves) for record in (self, other) if record.moves]
        helped, moves = min(solves, default=(hinted, 0))
        on_time = self.on_time or other.on_time
        return DayRecord(moves, helped, on_time, hinted, self.started or other.started)

    def get_star_count(self, par: int) -> int:
        return count_stars(self.moves, par) if self.moves and not self.helped else 0


def choose_default_day(today: date, hour: int, yesterday_record: DayRecord) -> date:
    """Return the date that `#daily` opens at the local `hour` of `today`."""
    is_in_progress = yesterday_record.started and not yesterday_record.moves
    return today - DAY if is_in_progress and hour < CARRY_OVER_END_HOUR else today


def parse_date(text: str) -> date | None:
    """Parse an ISO date from a URL or storage key. Return None if it is invalid or before 1970."""
    with suppress(ValueError):
        if (day := date.fromisoformat(text)) >= MIN_DATE:
            return day
    return None


def format_result_line(
    translate: Translator, day: date, record: DayRecord, par: int, streak_length: int
) -> str:
    """Return the shareable result text. It reveals nothing about the board except `par`."""
    rating = (
        translate("daily.helped") if record.helped else format_stars(record.get_star_count(par))
    )
    line = translate("daily.line", day=day, standing=rating, count=record.moves, par=par)
    if streak_length > 1:
        line += translate("daily.line.streak", count=streak_length)
    return line


def get_current_streak(records: Mapping[date, DayRecord], today: date) -> int:
    """Return the number of consecutive days solved on time, ending `today` or the day before."""
    on_time_days = {day for day, record in records.items() if record.on_time}
    return _count_consecutive_days(on_time_days, today if today in on_time_days else today - DAY)


def get_longest_streak(records: Mapping[date, DayRecord]) -> int:
    on_time_days = {day for day, record in records.items() if record.on_time}
    return max(
        (
            _count_consecutive_days(on_time_days, day)
            for day in on_time_days
            if day + DAY not in on_time_days
        ),
        default=0,
    )


def _count_consecutive_days(on_time_days: set[date], last_day: date) -> int:
    day_count = 0
    while last_day - day_count * DAY in on_time_days:
        day_count += 1
    return day_count


def get_calendar_weeks(month: date) -> list[list[date | None]]:
    """Return the weeks of `month`, Monday first, with None for the days of other months."""
    first_day = month.replace(day=1)
    days = (first_day + (index - first_day.weekday()) * DAY for index in range(42))
    cells = [day if day.month == first_day.month else None for day in days]
    weeks = (cells[start : start + 7] for start in range(0, 42, 7))
    return [week for week in weeks if any(week)]
