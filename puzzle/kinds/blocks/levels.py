"""Star ratings and level progression."""

from collections.abc import Sequence

MAX_STARS = 3


def count_stars(move_count: int, par: int) -> int:
    """Return 3 up to `par` moves, 2 up to 1.5 times `par` (rounded up), and otherwise 1."""
    if move_count <= par:
        return MAX_STARS
    return 2 if 2 * move_count <= 3 * par + 1 else 1


def format_stars(star_count: int) -> str:
    return "★" * star_count + "☆" * (MAX_STARS - star_count)


def find_current_level(solved_flags: Sequence[bool], last_opened_index: int) -> int:
    """Return the index of the first unsolved level, searching cyclically from `last_opened_index`.

    Return `last_opened_index` if all levels are solved.
    """
    search_order = [*range(last_opened_index, len(solved_flags)), *range(last_opened_index)]
    return next((level for level in search_order if not solved_flags[level]), last_opened_index)
