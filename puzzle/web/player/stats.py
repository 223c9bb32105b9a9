"""The statistics beside a board: moves, time, par and records."""

from puzzle.core.puzzle import Puzzle
from puzzle.core.rules import to_percent
from puzzle.core.status import Par, Status
from puzzle.messages import Translator
from puzzle.web.browser.dom import create_element

NO_VALUE = "–"
AVERAGE_WINDOW_SIZES = (5, 12)
RECORD_STAT_NAMES = {"time": "best", "moves": "fewest"}


def format_time(milliseconds: int | None, with_hundredths: bool = False) -> str:
    """Return `M:SS` or `H:MM:SS`, or NO_VALUE if `milliseconds` is None."""
    if milliseconds is None:
        return NO_VALUE
    seconds, hundredths = divmod(milliseconds // 10, 100)
    minutes, seconds = divmod(seconds, 60)
    hours, minutes = divmod(minutes, 60)
    text = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    return f"{text}.{hundredths:02}" if with_hundredths else text


def format_stats(puzzle: Puzzle, status: Status) -> dict[str, str]:
    """Return the statistics of a game, keyed by the suffix of their `stat.*` message keys.

    They are in the order in which they first get a value.
    """
    traits = puzzle.TRAITS
    record = status.record
    best_values = {
        "time": format_time(record.best_milliseconds or None, traits.is_timed),
        "moves": str(record.fewest_moves or NO_VALUE),
    }
    stats = {"moves": str(status.move_count), "time": format_time(status.elapsed_milliseconds)}
    if status.remaining_attempts is not None:
        stats["tries"] = str(status.remaining_attempts)
    if puzzle.is_graded_on_check and not puzzle.is_keyless:
        score = status.last_score
        stats["last_check"] = f"{to_percent(score.fraction)}%" if score else NO_VALUE
    if traits.is_timed:
        has_pace = status.move_count > 1 and status.elapsed_milliseconds
        stats["pace"] = (
            f"{status.move_count * 1000 / status.elapsed_milliseconds:.1f}"
            if has_pace
            else NO_VALUE
        )
    stats |= {RECORD_STAT_NAMES[measure]: best_values[measure] for measure in traits.record_metrics}
    if traits.is_timed and puzzle.site_section != "picture":
        for size in AVERAGE_WINDOW_SIZES:
            stats[f"average{size}"] = format_time(
                record.compute_average(size), with_hundredths=True
            )
    return stats


class StatsPanel:
    """A cell without a value has `data-empty`. The stylesheet hides it without moving a button."""

    def __init__(self, translate: Translator, puzzle: Puzzle) -> None:
        self._translate = translate
        self._puzzle = puzzle
        stat_names = format_stats(puzzle, Status((), remaining_attempts=puzzle.attempt_limit))
        self._rendered_values = dict.fromkeys(stat_names, "")
        self._value_elements = {name: create_element("dd") for name in stat_names}
        cells = [
            create_element(
                "div", create_element("dt", translate(f"stat.{name}")), element, data_stat=name
            )
            for name, element in self._value_elements.items()
        ]
        self._par_label = create_element("dt")
        self._par_button = create_element("button.par", type="button", data_action="par")
        self._par_cell = create_element(
            "div", self._par_label, create_element("dd", self._par_button), data_stat="par"
        )
        self._rendered_par: tuple[Par | None, bool, bool] | None = None
        cells.insert(len(cells) if puzzle.TRAITS.is_quiz else 2, self._par_cell)
        self.element = create_element("dl.stats", *cells)

    def render(self, status: Status) -> None:
        """Update only the elements whose values have changed."""
        for name, value in format_stats(self._puzzle, status).items():
            if value != self._rendered_values[name]:
                self._rendered_values[name] = value
                element = self._value_elements[name]
                element.textContent = value
                element.parentNode.toggleAttribute("data-empty", value == NO_VALUE)
        is_par_withheld = self._puzzle.TRAITS.is_quiz and not (
            status.par and status.outcome == "solved"
        )
        par_state = (status.par, status.shows_par, is_par_withheld)
        if par_state != self._rendered_par:
            self._rendered_par = par_state
            self._par_cell.hidden = not status.shows_par
            self._par_cell.toggleAttribute("data-empty", is_par_withheld)
            self._render_par(status.par)

    def _render_par(self, par: Par | None) -> None:
        """Render `par` as a button that starts a search, disabled once `par` is proven optimal."""
        is_optimal = bool(par and par.is_optimal)
        self._par_label.textContent = self._translate("stat.shortest" if is_optimal else "stat.par")
        self._par_button.textContent = par.move_count if par else self._translate("par.find_button")
        self._par_button.toggleAttribute("data-unknown", not par)
        self._par_button.disabled = is_optimal
        tooltip = "" if is_optimal else self._translate("par.improve" if par else "par.find")
        self._par_button.title = tooltip
