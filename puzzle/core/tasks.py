"""Incremental work. A task is a generator that yields its progress and returns its result.

Each step is short, so that a page can handle input, show progress and cancel between steps.
"""

from collections.abc import Callable, Generator, Iterable

# A task that yields the completed fraction, from 0 to 1, every few milliseconds.
type Task[ResultT] = Generator[float, None, ResultT]


class TaskRunner[ProgressT, ResultT]:
    """Advances a task one step at a time, and holds its latest progress and its result."""

    def __init__(self, task: Generator[ProgressT, None, ResultT]) -> None:
        self._task = task
        self.progress: ProgressT | None = None  # the last value yielded
        self.is_done = False
        self.result: ResultT  # set once `is_done` is True

    def run_step(self) -> None:
        """Run the task until it next yields or returns. Its exceptions propagate."""
        try:
            self.progress = next(self._task)
        except StopIteration as stop:
            self.result = stop.value
            self.is_done = True


def run_time_slice(
    run_step: Callable[[], object],
    should_stop: Callable[[], object],
    clock: Callable[[], float],
    duration: float,
) -> None:
    """Call `run_step` until `should_stop()` is true or `duration` has elapsed on `clock`.

    `duration` is in the unit of `clock`. The last step may overrun it.
    """
    deadline = clock() + duration
    while not should_stop() and clock() < deadline:
        run_step()


def map_in_steps[ItemT, ResultT](
    function: Callable[[ItemT], ResultT], items: Iterable[ItemT], items_per_step: int = 20
) -> Task[list[ResultT]]:
    """Return `list(map(function, items))`. The progress that it yields is always 0."""
    results = []
    for item in items:
        results.append(function(item))
        if len(results) % items_per_step == 0:
            yield 0
    return results


def scale_progress[ResultT](task: Task[ResultT], start: float, end: float) -> Task[ResultT]:
    """Run `task` as a part of a longer one, mapping its progress from 0..1 to `start`..`end`."""
    try:
        while True:
            yield start + next(task) * (end - start)
    except StopIteration as stop:
        result: ResultT = stop.value
        return result
