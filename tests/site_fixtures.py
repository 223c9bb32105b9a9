"""The fixtures that serve the built site, for the tests of every browser."""

import pytest

from tests.browser.hosting import serve_site
from tests.support import FIXTURES, build_site_with_puzzles


@pytest.fixture(scope="session")
def site_directory(tmp_path_factory):
    """The site built with fixture puzzles, so that editing static/puzzles/ never fails a test."""
    return build_site_with_puzzles(tmp_path_factory.mktemp("site"), FIXTURES / "puzzles")


@pytest.fixture
def site(site_directory):
    """A server on a new port, which is a new origin with empty storage."""
    with serve_site(site_directory) as server:
        yield server
