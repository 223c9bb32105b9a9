"""Sample puzzles and helpers for the tests that play through a `Controller`."""

from random import Random

from puzzle.core.controller import Controller
from puzzle.core.plan import Plan
from puzzle.core.search import finish
from puzzle.core.status import Status
from puzzle.kinds.cards import solver
from tests.support import FakeClock, parse_question

FIVE_ITEMS = "a\nb\nc\nd\ne"
TWO_MOVES_FROM_SOLVED = "@kind tiles\n1 2 3/4 5 6/0 7 8"
CHECKED_LIST = "# Checked\n@feedback check\n@mode insert\na\nb\n= c\nd"
LIMITED_LIST = "# Limited\n@tries 2\n@pick 3\na\nb\nc\nd"


class ControllerDriver:
    """A controller whose clock advances by one second before each move."""

    def __init__(self, puzzle_text, seed=3, homework=False):
        self.clock = FakeClock()
        self.controller = Controller(
            parse_question(puzzle_text), self.clock, Random(seed), homework
        )

    def play_moves(self, *moves) -> Status:
        for move in moves:
            self.clock.now += 1000
            self.controller.play_move(move)
        return self.controller.get_status()

    def find_solution(self):
        controller = self.controller
        return finish(solver.search(controller.rules, controller.game.state, {})).moves

    def play_solution(self) -> Status:
        return self.play_moves(*self.find_solution())


def compute_plan(controller: Controller) -> None:
    rules = controller.rules
    state = controller.game.state
    controller.plan = controller.plan or Plan(rules, state, solver.search(rules, state, {}))
    while not controller.plan.solution:
        controller.plan.runner.run_step()
