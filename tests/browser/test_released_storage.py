"""A device that last used release b7d8b10 keeps all of its data."""

from playwright.sync_api import expect

from puzzle.formats import link
from tests import released_data
from tests.browser.hosting import SiteServer
from tests.browser.player_page import PlayerPage


def test_released_local_storage_restores_games_drafts_and_results(
    player: PlayerPage, site: SiteServer
):
    page = player.page
    site.extra_files["seed.html"] = "<!doctype html><title>Seed</title>"
    page.goto(site.url + "seed.html")
    page.evaluate(
        "entries => { Object.assign(localStorage, entries) }", released_data.LOCAL_STORAGE
    )
    page.goto("about:blank")

    for name in ("list", "sentence", "code", "set", "tiles", "blocks", "swap"):
        expected = released_data.DISPLAYED_GAMES[name]
        player.open_route("#" + released_data.LINKS[name]["link"])
        player.expect_state(expected["state"])
        player.expect_moves(expected["moves"])
        if "answer" in expected:
            expect(player.root.locator("[data-zone=answer] .words")).to_have_text(
                expected["answer"]
            )
        else:
            positions = {str(piece): list(cell) for piece, cell in player.get_positions().items()}
            assert positions == expected["positions"]
        if "fewest" in expected:
            expect(player.get_stat("fewest")).to_have_text(expected["fewest"])

    daily_result = (
        player.open_route("#daily/2027-01-04").click_copy_button("Copy my result").splitlines()[0]
    )
    assert daily_result == released_data.DISPLAYED_GAMES["daily"]["result"]

    submission = released_data.SUBMISSIONS[-1]
    # A new visit asks for the pupil's name before it displays a submitted homework.
    player.open_route("#" + released_data.LINKS["homework"]["link"])
    page.fill("input[name=pupil]", submission["name"])
    player.click_action("start")
    player.click_action("choose-save")
    expect(player.root.locator("[data-result-code]")).to_have_text(submission["code"])
    expect(player.root.locator("[data-score]")).to_have_text(submission["summary_score"])

    player.open_route("#mine")
    expect(page.locator(".drafts h2")).to_have_text(list(reversed(released_data.DRAFT_LINKS)))
    expect(page.locator(".unsafe")).to_have_count(0)
    for title, expected_link in released_data.DRAFT_LINKS.items():
        copied_link = (
            player.reload_page().click_copy_button(f"Copy link: {title}").partition("#")[2]
        )
        assert link.decode(copied_link) == link.decode(expected_link)

    page.goto(site.url + "#results")
    page.locator(".results").get_by_role("link", name="Unit 3").click()
    rows = page.locator(".scores tbody tr")
    expect(rows).to_have_count(len(released_data.SCORE_TABLE))
    for row, expected_cells in zip(rows.all(), released_data.SCORE_TABLE, strict=True):
        expect(row.locator("th, td")).to_have_text(expected_cells)
    expect(page.locator("[data-people=missing]")).to_have_text("3 Di")
