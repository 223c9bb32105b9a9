"""Browser tests run on the built site, under a sub-path, with real input events."""

import pytest
from playwright.sync_api import expect, sync_playwright

from scripts import browser as chromium
from tests.browser.editor import EditorComponent
from tests.browser.hosting import serve_site
from tests.browser.player_page import DESKTOP, PHONE, PlayerFactory, PlayerPage
from tests.site_fixtures import site, site_directory  # noqa: F401

expect.set_options(timeout=20_000)

# Replaces crypto.getRandomValues, Python's entropy source, with a seeded generator, so that a
# test gets the same deals in every run. The seed includes a page-load counter that is stored in a
# cookie. Cookie access throws in a sandboxed frame.
_SEED_RANDOM_SCRIPT = """{
  let state = %d;
  try { document.cookie = `loads=${(state += 1 + +(document.cookie.slice(6) || 0))}; path=/`; } catch {}
  crypto.getRandomValues = (numbers) => {
    for (const index of numbers.keys()) numbers[index] = (state = (state * 48271) %% 2147483647);
    return numbers;
  };
}"""

_DEFAULT_CONTEXT_OPTIONS = {
    "locale": "en-GB",
    "service_workers": "block",
    # Playwright clicks an animating piece at its rendered position, but a board hit-tests its
    # final position. test_motion.py covers the animations.
    "reduced_motion": "reduce",
    "permissions": ["clipboard-read", "clipboard-write"],
}


@pytest.fixture
def third_party_server():
    """A server on another origin that sends no CORS header."""
    with serve_site(cors=False) as server:
        yield server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium.find_executable(), args=chromium.LAUNCH_ARGUMENTS
        )


@pytest.fixture
def create_player(browser, site):
    """A factory of `PlayerPage`s in new browser contexts. An error on any page fails the test."""
    players = []

    def create_player_page(phone=False, **context_options):
        device_options = PHONE if phone else DESKTOP
        options = _DEFAULT_CONTEXT_OPTIONS | device_options | context_options
        context = browser.new_context(**options)
        context.add_init_script(_SEED_RANDOM_SCRIPT % (1000 * len(players)))
        player = PlayerPage(context.new_page(), site.url)
        players.append(player)
        return player

    yield create_player_page
    for player in players:
        player.page.context.close()
    assert [error for player in players for error in player.errors] == []


@pytest.fixture
def player(create_player: PlayerFactory):
    return create_player()


@pytest.fixture
def editor(player: PlayerPage):
    return EditorComponent(player.open_route("#edit"))
