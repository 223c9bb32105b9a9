"""`@help off`: no command of a controller reveals the solution."""

import pytest

from puzzle.formats import link, text
from tests.unit.core.controller_driver import FIVE_ITEMS, ControllerDriver, compute_plan


@pytest.mark.parametrize(
    "source",
    [
        FIVE_ITEMS,
        "@kind sentence\nI am a cat.",
        "@kind code\n```\na = 1\nb = 2\nc = 3\n```",
        "@kind tiles\n@size 3x3",
        "@kind swap\n@size 3x3\n@picture narabe:fuji",
        "1 0 | * 1",
    ],
)
def test_setting_needs_version_3_and_removes_help_actions(source):
    document = text.parse(f"@help off\n{source}")
    fragment = link.encode(document)
    assert fragment.startswith("v3.")
    assert link.decode(fragment) == document
    controller = ControllerDriver(f"@help off\n{source}").controller
    assert {"hint", "solution"}.isdisjoint(controller.available_actions)


def test_hint_commands_have_no_effect_even_with_a_plan():
    driver = ControllerDriver(f"@help off\n{FIVE_ITEMS}")
    controller = driver.controller
    compute_plan(controller)
    expected = controller.get_status()
    assert controller.plan.next_move
    assert controller.request_hint() is None
    assert controller.play_solution_move() is None
    assert controller.get_status() == expected
    assert driver.play_solution().outcome == "solved"


@pytest.mark.parametrize(("value", "is_withheld"), [("on", False), ("off", True)])
def test_last_attempt_reveals_solution_only_with_help(value, is_withheld):
    driver = ControllerDriver(f"@help {value}\n@feedback check\n@tries 1\n{FIVE_ITEMS}\nf\ng\nh")
    controller = driver.controller
    driver.play_moves(driver.find_solution()[0])
    controller.check_answer()
    status = controller.get_status()
    assert status.is_locked
    assert status.is_solution_withheld == is_withheld
    assert controller.rules.is_solved(status.state) != is_withheld
