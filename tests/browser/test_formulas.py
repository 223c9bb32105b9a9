"""The layout of formulas."""

from playwright.sync_api import expect

from tests.browser.player_page import PlayerFactory

LONG_FORMULAS = r"""@math on
$(a+b)^5 = a^5 + 5a^4b + 10a^3b^2 + 10a^2b^3 + 5ab^4 + b^5$
$\ce{CH4 + 2O2 -> CO2 + 2H2O}$"""


def test_long_formula_wraps_on_a_phone_instead_of_being_clipped(create_player: PlayerFactory):
    player = create_player(phone=True, viewport={"width": 320, "height": 640})
    formulas = player.open_puzzle(LONG_FORMULAS).root.locator(".item .formula")
    expect(formulas.locator("math")).to_have_count(2)
    overflows = formulas.evaluate_all("nodes => nodes.map(n => n.scrollWidth - n.clientWidth)")
    assert overflows == [0, 0]
