"""Benchmarks play in a real browser: `python -m bench.play [PART...]`, after `make site`."""

import html
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import cycle, islice, product
from random import Random
from statistics import median
from typing import NamedTuple

from playwright.sync_api import Browser, sync_playwright

from bench.measurements import (
    format_longest_task,
    get_gesture_points,
    measure_bank_drop_latencies,
    measure_button_press,
    measure_check_latencies,
    measure_drag_frame_rate,
    measure_drop_latencies,
    measure_move_cost,
    measure_tap_latencies,
    measure_time_since_python_start,
)
from bench.probes import (
    PROBE_SCRIPT,
    drain_samples,
    get_percentile,
    measure_tab_megabytes,
    throttle_cpu,
)
from bench.scoring import create_dependency_text, create_sentence_text
from scripts import browser as chromium
from tests.browser.hosting import SiteServer, serve_site
from tests.browser.player_page import DESKTOP, PlayerPage, create_numbered_list
from tests.support import ROOT

CPU_SLOWDOWN = 4
PARTS = ("drops", "input", "sets", "checks", "hints", "sizes", "endurance")


def create_crowded_board(height: int, width: int) -> str:
    """Return a board of 1×1 pieces with only the second cell empty, and a distant goal."""
    rows = [[row * width + column + 1 for column in range(width)] for row in range(height)]
    rows[0][1] = 0
    goals = [["*"] * width for _ in rows]
    goals[-1][-1] = "1"
    return "\n".join(
        " ".join(map(str, [*row, "|", *goal])) for row, goal in zip(rows, goals, strict=True)
    )


PUZZLES = {
    "list of 15": create_numbered_list(15),
    "list of 1,000": create_numbered_list(1000),
    "list of 1,000, insert": "@mode insert\n" + create_numbered_list(1000),
    "tiles 3×3": "@kind tiles\n@size 3x3",
    "tiles 20×20": "@kind tiles\n@size 20x20",
    "picture 3×3": "@kind tiles\n@size 3x3\n@picture narabe:koi",
    "picture 20×20": "@kind tiles\n@size 20x20\n@picture narabe:koi",
    "swap 3×3": "@kind swap\n@size 3x3\n@picture narabe:koi",
    "swap 20×20": "@kind swap\n@size 20x20\n@picture narabe:koi",
    "blocks 5×4": create_crowded_board(5, 4),
    "blocks 16×16": create_crowded_board(16, 16),
}


def create_sentence_set(count: int) -> str:
    lines = (
        f"# Question {number}\nWe walked to station number {number} in the rain."
        for number in range(count)
    )
    return "# Set\n@kind sentence\n@feedback check\n" + "\n".join(lines)


LARGE_PUZZLES = {
    "a set of 1": create_sentence_set(1),
    "a set of 100": create_sentence_set(100),
    "1,000 items": create_numbered_list(1000),
    "1,000 items of 50 readings": "\n".join(
        f"{number}" + "漢《かん》" * 50 for number in range(1000)
    ),
    "a prompt of 2,000 readings": f"@prompt {'漢《かん》' * 2000}\na\nb",
}

# The SortableJS baseline uses the site's styles and markup, so that only the script differs.
_SORTABLE_PAGE = """<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="{styles}">
<body class="theme"><main><div class="player">{board}</div></main>
<script src="sortable.js"></script><script>
for (const list of document.querySelectorAll("[data-zone], .list:not(.banked)"))
  new Sortable(list, {{group: "cards", forceFallback: true, swap: {swap}, animation: 150, onEnd: (drop) => window.moved = drop.from != drop.to || drop.oldIndex != drop.newIndex}})
</script>"""
_SORTABLE_ITEM = (
    '<div class="item" {slot}><span class="words">{text}</span><span class="grip"></span></div>'
)


class DropScenario(NamedTuple):
    name: str
    settings: str
    layout: str
    item_counts: tuple[int, ...]
    has_bank: bool = False

    def create_text(self, item_count: int) -> str:
        items = create_numbered_list(item_count)
        if "@kind sentence" in self.settings:
            items = items.replace("\n", " / ")
        return f"{self.settings}\n{items}"

    def create_sortable_board(self, item_count: int) -> str:
        slot = 'data-slot="1"' if self.layout == "column" and not self.has_bank else ""
        texts = create_numbered_list(item_count).splitlines()
        content = "".join(_SORTABLE_ITEM.format(slot=slot, text=text) for text in texts)
        classes = self.layout
        if self.has_bank:
            classes += " banked"
            content = f'<div data-zone="answer"></div><div data-zone="bank">{content}</div>'
        elif self.layout == "row":  # A row's direct children are sections, which have no box.
            classes += " banked"
            content = f'<div data-zone="answer">{content}</div>'
        return f'<div class="list {classes}" style="--count:15">{content}</div>'


DROP_SCENARIOS = (
    DropScenario("insert", "@mode insert", "column", (15, 1000)),
    DropScenario("swap", "@mode swap", "column", (15, 1000)),
    DropScenario("row", "@mode insert\n@layout row", "row", (15, 200)),
    DropScenario("sentence bank", "@kind sentence", "row", (15,), has_bank=True),
    DropScenario("code bank", "@kind code", "column", (15,), has_bank=True),
)


class PlayBenchmark:
    def __init__(
        self, browser: Browser, site: SiteServer, blog: SiteServer, drop_slowdowns: list[int]
    ) -> None:
        self.drop_slowdowns = drop_slowdowns
        self.browser = browser
        self.site = site
        self.blog = blog

    @contextmanager
    def open_player(self) -> Iterator[PlayerPage]:
        """Yield an instrumented page in a new context, then assert that it logged no errors."""
        context = self.browser.new_context(locale="en", service_workers="block", **DESKTOP)
        context.add_init_script(PROBE_SCRIPT)
        player = PlayerPage(context.new_page(), self.site.url)
        yield player
        context.close()
        assert not player.errors, player.errors

    def open_embed(self, player: PlayerPage, text: str, copy_count: int = 1) -> None:
        boards = f'<div class="narabe" style="width:700px">{html.escape(text)}</div>' * copy_count
        script = f'<script type="module" src="{self.site.url}embed.js"></script>'
        self.blog.extra_files["index.html"] = (
            f'<!doctype html><meta charset="utf-8">{boards}{script}'
        )
        player.page.goto(f"{self.blog.url}?{len(self.blog.requests)}")
        player.page.wait_for_function("n => probe.ready.length == n", arg=copy_count)

    def measure_input(self) -> None:
        print(
            f"input to paint in ms, CPU slowed {CPU_SLOWDOWN}×: median, p95, drag fps; then p95 unslowed"
        )
        print(f"{'':26}{'site':>24}{'embed':>24}")
        for name, text in PUZZLES.items():
            cells = []
            for open_puzzle in (PlayerPage.open_puzzle, self.open_embed):
                with self.open_player() as player:
                    open_puzzle(player, text)
                    player.page.wait_for_timeout(700)
                    tap_points, drag_points = get_gesture_points(player)
                    throttle_cpu(player, CPU_SLOWDOWN)
                    throttled = measure_tap_latencies(player, tap_points, 40)
                    throttle_cpu(player, 1)
                    unthrottled = measure_tap_latencies(player, tap_points, 20)
                    throttle_cpu(player, CPU_SLOWDOWN)
                    cells += [
                        median(throttled),
                        get_percentile(throttled, 0.95),
                        measure_drag_frame_rate(player, drag_points),
                    ]
                    cells.append(get_percentile(unthrottled, 0.95))
            print(f"{name:<26}" + "".join(f"{cell:6.0f}" for cell in cells), flush=True)

    def measure_drops(self) -> None:
        """Interleave the three pages over three rounds, so that drift affects them equally."""
        print("drop to paint in ms: median and p95 of 21")
        print(f"{'':36}{'SortableJS':>12}{'site':>12}{'embed':>12}")
        for scenario, rate in product(DROP_SCENARIOS, self.drop_slowdowns):
            for item_count in scenario.item_counts:
                cells = "".join(
                    f"{median(samples):6.1f}{get_percentile(samples, 0.95):6.1f}"
                    for samples in self._sample_drops(scenario, item_count, rate)
                )
                label = f"{scenario.name}, {item_count:,} items, CPU ÷{rate}"
                print(f"{label:<36}{cells}", flush=True)

    def _sample_drops(
        self, scenario: DropScenario, item_count: int, rate: int
    ) -> list[list[float]]:
        """Return the drop latencies of SortableJS, the site and an embed at CPU slowdown `rate`."""
        text = scenario.create_text(item_count)
        openers = (
            partial(self._open_sortable, scenario=scenario, item_count=item_count),
            partial(PlayerPage.open_puzzle, text=text),
            partial(self.open_embed, text=text),
        )
        measure_latencies = (
            measure_bank_drop_latencies if scenario.has_bank else measure_drop_latencies
        )
        times: list[list[float]] = [[] for _ in openers]
        for _, (open_puzzle, samples) in product(range(3), zip(openers, times, strict=True)):
            with self.open_player() as player:
                open_puzzle(player)
                player.page.wait_for_timeout(1500)
                throttle_cpu(player, rate)
                samples += measure_latencies(player, 7)
                assert (
                    player.page.evaluate("window.moved")
                    or player.get_stat("moves").inner_text() != "0"
                )
        return times

    def _open_sortable(self, player: PlayerPage, scenario: DropScenario, item_count: int) -> None:
        [styles] = (ROOT / "_site").glob("assets/*/site.css")
        self.blog.extra_files["index.html"] = _SORTABLE_PAGE.format(
            styles=self.site.url + styles.relative_to(ROOT / "_site").as_posix(),
            swap=str("@mode swap" in scenario.settings).lower(),
            board=scenario.create_sortable_board(item_count),
        )
        self.blog.extra_files["sortable.js"] = (
            ROOT / "node_modules/sortablejs/Sortable.min.js"
        ).read_bytes()
        player.page.goto(f"{self.blog.url}?{len(self.blog.requests)}")

    def measure_sets(self) -> None:
        print(f"{'input to paint, median ms':<30}{'a tap':>8}{'Check':>8}{'Next':>8}")
        for count, (host_name, open_puzzle) in product(
            (20, 100), {"site": PlayerPage.open_puzzle, "embed": self.open_embed}.items()
        ):
            with self.open_player() as player:
                open_puzzle(player, create_sentence_set(count))
                player.page.wait_for_timeout(1500)
                for _ in range(15):
                    for target in (
                        "[data-zone=bank] .item",
                        "[data-action=check]",
                        "[data-action=next]",
                    ):
                        player.root.locator(target).first.click()
                        player.page.wait_for_timeout(250)
                times = drain_samples(player, "latencies")
                cells = "".join(f"{median(times[step::3]):8.1f}" for step in range(3))
                print(f"{f'a set of {count}, {host_name}':<30}{cells}", flush=True)

    def measure_checks(self) -> None:
        """Time Check on a full answer in dealt order. Each Check follows a move, so it grades."""
        texts = {
            f"{count} blocks with dependencies": create_dependency_text(count, Random(1))
            for count in (20, 200)
        }
        texts["100 pieces with 50 alternatives"] = create_sentence_text(100, Random(1))
        print(f"{'Check to paint, median ms':<36}{'site':>8}{'embed':>8}")
        for name, text in texts.items():
            cells = []
            for open_puzzle in (PlayerPage.open_puzzle, self.open_embed):
                with self.open_player() as player:
                    open_puzzle(player, "@feedback check\n" + text)
                    cells.append(median(measure_check_latencies(player, 7)))
            print(f"{name:<36}" + "".join(f"{cell:8.1f}" for cell in cells), flush=True)

    def measure_hints(self) -> None:
        print(f"first hint, median of 3 pages {'ms':>6}{'longest task':>14}")
        sizes = ("3x3", "4x4", "5x5", "6x6", "10x10", "20x20", "2x20", "20x4")
        built_in = ("shoguns", "huarong-dao", "dads-puzzler", "century", "ladder/30")
        for address in [
            *(f"play/{name}" for name in built_in),
            *(f"tiles/{size}" for size in sizes),
        ]:
            times = []
            tasks = []
            for _ in range(3):
                with self.open_player() as player:
                    player.open_route(f"#{address}").page.wait_for_timeout(700)
                    times.append(measure_button_press(player, "Hint", "[data-hint]"))
                    tasks += drain_samples(player, "tasks")
            print(f"{address:<30}{median(times):6.0f}{format_longest_task(tasks):>14}", flush=True)
        with self.open_player() as player:
            player.open_route("#blocks").page.get_by_label("Difficulty").select_option("hard")
            times = [
                measure_button_press(player, "New puzzle", ".play-page:not([data-old])")
                for _ in range(10)
            ]
            print(
                f"{'New puzzle, hard: worst of 10':<30}{max(times):6.0f}{format_longest_task(drain_samples(player, 'tasks')):>14}"
            )

    def measure_sizes(self) -> None:
        print(f"{'painted after Python is up':<34}{'ms':>6}{'tab MB':>8}")
        for name, text in LARGE_PUZZLES.items():
            times = []
            for _ in range(3):
                with self.open_player() as player:
                    times.append(measure_time_since_python_start(player.open_puzzle(text)))
                    megabytes = measure_tab_megabytes(self.browser, player)
            print(f"{name:<34}{median(times):6.0f}{megabytes:8.0f}", flush=True)
        costs = {}
        for copy_count in (1, 20):
            with self.open_player() as player:
                self.open_embed(
                    player,
                    (ROOT / "tests/fixtures/puzzles/30-hakoiri-musume.ja.txt").read_text("utf-8"),
                    copy_count,
                )
                ready = measure_time_since_python_start(player)
                player.page.wait_for_timeout(2000)
                costs[copy_count] = ready, measure_tab_megabytes(self.browser, player)
        added_ms = costs[20][0] - costs[1][0]
        added_megabytes = costs[20][1] - costs[1][1]
        print(f"twenty embedded boards add {added_ms:.0f} ms and {added_megabytes:.1f} MB over one")

    def measure_endurance(self) -> None:
        print(f"{'after':<28}{'tab MB':>8}{'listeners':>11}{'ms a move':>11}")
        with self.open_player() as player:

            def print_row(name: str) -> None:
                player.open_route("#tiles/4x4")
                cost = measure_move_cost(player)
                print(
                    f"{name:<28}{measure_tab_megabytes(self.browser, player):8.0f}{player.get_listener_count():11}{cost:11.2f}",
                    flush=True,
                )

            def change_puzzles(count: int) -> None:
                for address in islice(
                    cycle(("", "picture", "blocks", "tiles/10x10", "edit")), count
                ):
                    player.page.evaluate(
                        "hash => { location.hash = hash; return probe.waitForPaint().then(probe.waitForPaint) }",
                        address,
                    )

            player.open_route()
            change_puzzles(10)
            print_row("warming up")
            while int(player.get_stat("moves").inner_text()) < 5000:
                measure_move_cost(player)
            print_row("5,000 moves")
            for total in (200, 400):
                change_puzzles(200)
                print_row(f"{total} changes of puzzle")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS)
    parser.add_argument("--drop-slowdowns", type=int, nargs="+", default=[1], help="CPU divisors")
    options = parser.parse_args()
    with serve_site(ROOT / "_site") as site, serve_site() as blog, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium.find_executable(), args=chromium.LAUNCH_ARGUMENTS
        )
        benchmark = PlayBenchmark(browser, site, blog, options.drop_slowdowns)
        for part in options.parts or PARTS:
            getattr(benchmark, f"measure_{part}")()
            print()


if __name__ == "__main__":
    main()
