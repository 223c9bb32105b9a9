"""Benchmarks the `#results` page: `python -m bench.results`, after `make site`."""

from random import Random
from statistics import median

from playwright.sync_api import Browser, Page, expect, sync_playwright

from bench.probes import PROBE_SCRIPT, drain_longest_tasks, measure_tab_megabytes, start_task_watch
from puzzle.formats import link
from puzzle.formats.text import parse
from scripts import browser as chromium
from tests.browser.hosting import serve_site
from tests.browser.player_page import DESKTOP, PlayerPage
from tests.classwork import create_result_code
from tests.support import ROOT

RUN_COUNT = 3
QUIZ = "# Bench\n" + "\n".join(
    f"## Question {question}\n" + "\n".join(f"item {question}.{item}" for item in range(6))
    for question in range(20)
)

_TIME_PASTE_SCRIPT = """async (text) => {
  const textArea = document.querySelector('.results textarea');
  const start = performance.now();
  textArea.value = text;
  textArea.dispatchEvent(new InputEvent('input', {inputType: 'insertFromPaste'}));
  while (!document.querySelector('.scores tbody tr')) await new Promise(requestAnimationFrame);
  await new Promise((resolve) => scheduler.postTask(resolve, {priority: 'user-blocking'}));
  return performance.now() - start;
}"""

# Resolves after the paint of the frame in which the table's last row, the averages, is replaced.
_WATCH_EDIT_SCRIPT = """() => {
  window.editTime = new Promise((resolve) => {
    const observer = new MutationObserver(async () => {
      observer.disconnect();
      await probe.waitForPaint();
      resolve(performance.now() - probe.inputTime);
    });
    observer.observe(document.querySelector('.scores tfoot'), {childList: true});
  });
}"""
_IDLE_SCRIPT = "() => new Promise((resolve) => setTimeout(() => requestIdleCallback(resolve), 500))"


def create_result_codes(count: int) -> str:
    """Return `count` result codes. First answers are random, so grading has few cache hits."""
    random = Random(0)

    def create_answers() -> list[str]:
        return ["".join(random.sample("012345", 6)) + " 012345" for _ in range(20)]

    return "\n".join(
        create_result_code(f"生徒 {number}/2-A/{number}", *create_answers(), text=QUIZ)
        for number in range(count)
    )


def measure_edit(page: Page, dialog_action: str, edit_action: str) -> float:
    """Open a dialog and click its button. Return the ms from `pointerup` to the painted table."""
    page.locator(f"[data-action={dialog_action}]").first.click()
    button = page.locator(f"dialog[open] [data-action={edit_action}]").first
    button.hover()
    page.evaluate(_IDLE_SCRIPT)
    page.evaluate(_WATCH_EDIT_SCRIPT)
    button.click()
    return page.evaluate("editTime")


def measure_paste(browser: Browser, base_url: str, text: str) -> tuple[float, ...]:
    """Paste `text`. Return the ms to paint it and two edits, the longest tasks and the tab MB."""
    with browser.new_context(locale="en", service_workers="block", **DESKTOP) as context:
        context.add_init_script(PROBE_SCRIPT)
        player = PlayerPage(context.new_page(), base_url)
        player.page.goto(f"{base_url}#results")
        player.page.locator(".results textarea").fill(link.build_url(parse(QUIZ), base_url))
        expect(player.page.locator(".quiz-results")).to_be_visible(timeout=60_000)
        start_task_watch(player)
        milliseconds = player.page.evaluate(_TIME_PASTE_SCRIPT, text)
        expect(player.page.locator("[data-section=pairs] li").first).to_be_visible(timeout=60_000)
        edit_milliseconds = (
            measure_edit(player.page, "pupil", "remove"),
            measure_edit(player.page, "review", "make_key"),
        )
        assert not player.errors, player.errors
        return (
            milliseconds,
            *edit_milliseconds,
            *drain_longest_tasks(player),
            measure_tab_megabytes(browser, player),
        )


def main() -> None:
    with serve_site(ROOT / "_site") as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium.find_executable(), args=chromium.LAUNCH_ARGUMENTS
        )
        print("| Codes for 20 questions | Paste to table | Remove one | Correct a key ", end="")
        print("| Longest task | With no progress bar | Tab |\n|---|---|---|---|---|---|---|")
        for count in (140, 2000):
            text = create_result_codes(count)
            runs = [measure_paste(browser, site.url, text) for _ in range(RUN_COUNT)]
            total, removal, correction, *tasks, megabytes = map(median, zip(*runs, strict=True))
            cells = [f"{edit:.0f} ms, {edit / total:.3f}×" for edit in (removal, correction)]
            cells += (f"{duration:.0f} ms" for duration in tasks)
            print(f"| {count:,} | {total:.0f} ms | {' | '.join(cells)} | {megabytes:.0f} MB |")


if __name__ == "__main__":
    main()
