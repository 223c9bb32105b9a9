"""Times start-up beside a stock PyScript page: `python -m bench.startup`, after `make site`."""

import tempfile
import threading
import time
from argparse import ArgumentParser
from collections.abc import Callable
from math import nan
from statistics import median
from typing import NamedTuple

from playwright.sync_api import BrowserContext, Page, Playwright, sync_playwright

from scripts import browser as chromium
from tests.browser.hosting import SiteServer, serve_site
from tests.browser.player_page import create_numbered_list, encode_fragment
from tests.support import ROOT

MEGABITS = (20, 4)
ROUND_TRIP_SECONDS = 0.04
# A visit ends after this long without network traffic, when background caching has finished.
IDLE_SECONDS = 3
TARGETS = "a quiz at most 2.5 MB and 0.33 of stock; other pages 3.1 MB and 1.3 times a quiz"

HOMEWORK = "# Unit\n@homework on\n" + "".join(
    f"# 問{n}\n@kind sentence\nI went to the library {n} times.\n@extra go\n" for n in range(20)
)
FORMULAS = "@math on\n$\\frac{1}{3}$\n$\\sqrt{2}$\n$\\pi$"
# The element whose appearance makes each page ready, if it has no `narabe:ready` event.
READY_SELECTORS = {"#edit": "textarea[name=body]", "#results": "main h1", "#gradebook": "main h1"}
STOCK_PAGE = """<!doctype html><link rel="icon" href="data:,">
<script type="module" src="@pyscript/core/dist/core.js"></script>
<ol></ol>
<script type="py" config='{"interpreter": "./pyodide/pyodide.mjs"}'>
from pyscript import document, window
for number in range(15):
    document.querySelector("ol").append(document.createElement("li"))
document.dispatchEvent(window.Event.new("narabe:ready"))
</script>"""
BLOG_PAGE = """<!doctype html><link rel="icon" href="data:,">
<div class="slidingpuzzlesimple">1 0 3 | * * *<br>0 0 3 | * * *<br>2 2 0 | * * 1</div>
<script type="module" src="{}embed.js"></script>"""

# `window.ready` resolves with the time of `narabe:ready` and the loader's performance marks.
_READY_SCRIPT = """window.ready = new Promise(resolve => document.addEventListener("narabe:ready", () => resolve({
  seconds: performance.now() / 1000,
  timestamp: Date.now() / 1000,
  stages: performance.getEntriesByType("mark").map(mark => [mark.name, mark.startTime / 1000]),
}), {once: true}))"""

_SELECTOR_READY_SCRIPT = """new MutationObserver((_, observer) => {
  if (!document.querySelector("%s")) return;
  observer.disconnect();
  document.dispatchEvent(new Event("narabe:ready"));
}).observe(document, {childList: true, subtree: true})"""


class ThrottledServer(SiteServer):
    """Limits total bandwidth. The browser's throttling does not apply to the service worker."""

    megabits: float = MEGABITS[0]
    _bandwidth_lock = threading.Lock()
    _busy_until = 0.0

    @classmethod
    def get_idle_seconds(cls) -> float:
        return time.perf_counter() - cls._busy_until

    def delay_response(self) -> None:
        time.sleep(ROUND_TRIP_SECONDS)

    def write_body(self, stream, body: bytes) -> None:
        send_time = time.perf_counter()
        for start in range(0, len(body), 16384):
            chunk = body[start : start + 16384]
            with self._bandwidth_lock:
                send_time = (
                    max(send_time, ThrottledServer._busy_until) + len(chunk) * 8e-6 / self.megabits
                )
                ThrottledServer._busy_until = send_time
            time.sleep(max(0, send_time - time.perf_counter()))
            stream.write(chunk)


class VisitResult(NamedTuple):
    seconds: float
    megabytes: float
    move_seconds: float
    stages: dict[str, float]


def play_first_move(page: Page) -> float:
    """Play a keyboard move. Return the page time in seconds, including Playwright's latency.

    For homework, also press Check and Next. Assert that no step waited for the deferred download.
    """
    is_homework = page.locator("input[name=pupil]").count()
    if is_homework:
        page.locator("input[name=pupil]").fill("Ann")
        page.keyboard.press("Enter")
    page.locator("[data-piece]").first.focus()
    keys = ("Enter",) if is_homework else ("Space", "ArrowDown", "Space")
    for key in keys:
        page.keyboard.press(key)
    page.locator("[data-action=undo]:enabled").wait_for()
    move_seconds = page.evaluate("performance.now() / 1000")
    if is_homework:
        page.locator("[data-action=check]").click()
        page.locator("[data-action=next]").click()
    wait_count = page.evaluate(
        "performance.getEntriesByName('narabe:waited for deferred wasm').length"
    )
    assert not wait_count, "play waited for a download"
    return move_seconds


def measure_visit(
    profile: BrowserContext, url: str, server: SiteServer, wait_for_idle: bool
) -> VisitResult:
    page = profile.new_page()
    page.add_init_script(_READY_SCRIPT)
    if selector := READY_SELECTORS.get(url[url.find("#") :]):
        page.add_init_script(_SELECTOR_READY_SCRIPT % selector)
    server.requests.clear()
    page.goto(url, wait_until="commit")
    ready = page.evaluate("ready")
    is_playable = page.locator("[data-narabe]").count() and "#daily" not in url
    move_seconds = play_first_move(page) if is_playable else nan
    if wait_for_idle:
        page.wait_for_timeout(IDLE_SECONDS * 1000)
        while ThrottledServer.get_idle_seconds() < IDLE_SECONDS:
            page.wait_for_timeout(200)
    page.evaluate("localStorage.clear()")  # Prevent the next visit from resuming this game.
    page.close()
    byte_count = sum(
        request["bytes"] for request in server.requests if request["at"] <= ready["timestamp"]
    )
    return VisitResult(ready["seconds"], byte_count / 1e6, move_seconds, dict(ready["stages"]))


def measure_first_and_return_visit(
    playwright: Playwright, url: str, server: SiteServer
) -> tuple[VisitResult, VisitResult]:
    """Visit `url` three times in a new profile. Return the first and the third visit."""
    with tempfile.TemporaryDirectory() as profile_directory:
        profile = playwright.chromium.launch_persistent_context(
            profile_directory,
            executable_path=chromium.find_executable(),
            args=chromium.LAUNCH_ARGUMENTS,
        )
        time.sleep(2)  # Let the browser finish its own start-up work.
        first, _, third = (
            measure_visit(profile, url, server, wait_for_idle)
            for wait_for_idle in (True, True, False)
        )
        profile.close()
    return first, third


def print_report(results: dict[str, list[tuple[VisitResult, VisitResult]]]) -> None:
    def get_median(page: str, visit_index: int, get_value: Callable[[VisitResult], float]) -> float:
        return median(get_value(run[visit_index]) for run in results[page])

    def get_median_seconds(page: str, visit_index: int) -> float:
        return get_median(page, visit_index, lambda visit: visit.seconds)

    headers = ("MB", "first s", "× stock", "move s", "return s", "× stock", "move s")
    print(
        f"{f'{ThrottledServer.megabits} Mbit/s, medians':<26}",
        *(f"{header:>9}" for header in headers),
    )
    for page in results:
        row = [get_median(page, 0, lambda visit: visit.megabytes)]
        for visit_index in (0, 1):
            seconds = get_median_seconds(page, visit_index)
            row += [seconds, seconds / get_median_seconds("stock", visit_index)]
            row.append(get_median(page, visit_index, lambda visit: visit.move_seconds))
        print(f"{page:<26}", *(f"{value:9.2f}" for value in row))
    print(f"\n{'site, seconds to':<26}{'first':>10}{'return':>10}")
    for stage in results["site"][0][0].stages:
        times = (
            median(run[visit_index].stages[stage] for run in results["site"])
            for visit_index in (0, 1)
        )
        print(f"{stage.removeprefix('narabe:'):<26}", *(f"{value:9.2f}" for value in times))
    print(flush=True)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--megabits", type=float, nargs="+", default=MEGABITS)
    parser.add_argument("--pages", nargs="+", help="pages to time besides stock and the site")
    options = parser.parse_args()
    with (
        serve_site(ROOT / "_site", server_class=ThrottledServer) as site,
        serve_site(ROOT / "node_modules", server_class=ThrottledServer) as other_server,
        sync_playwright() as playwright,
    ):
        other_server.extra_files = {
            "stock.html": STOCK_PAGE,
            "blog.html": BLOG_PAGE.format(site.url),
        }
        pages = {
            "stock": (other_server.url + "stock.html", other_server),
            "site": (site.url, site),
            "shared link": (site.url + encode_fragment(create_numbered_list(30)), site),
            "homework": (site.url + encode_fragment(HOMEWORK), site),
            "embed": (other_server.url + "blog.html", site),
            "formulas": (site.url + encode_fragment(FORMULAS), site),
            "daily": (site.url + "#daily", site),
            **{fragment: (site.url + fragment, site) for fragment in READY_SELECTORS},
        }
        if options.pages:
            pages = {name: pages[name] for name in ("stock", "site", *options.pages)}
        browser = playwright.chromium.launch(
            executable_path=chromium.find_executable(), args=chromium.LAUNCH_ARGUMENTS
        )
        ThrottledServer.megabits = 1000
        for url, server in pages.values():  # Untimed warm-up: the servers compress their files.
            measure_visit(browser.new_context(), url, server, wait_for_idle=True)
        browser.close()
        for megabits in options.megabits:
            ThrottledServer.megabits = megabits
            results: dict[str, list[tuple[VisitResult, VisitResult]]] = {name: [] for name in pages}
            for _ in range(options.runs):
                for name, (url, server) in pages.items():
                    results[name].append(measure_first_and_return_visit(playwright, url, server))
            print_report(results)
    print(f"Targets: {TARGETS}.")


if __name__ == "__main__":
    main()
