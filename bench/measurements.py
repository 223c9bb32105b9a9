"""Measurements of single interactions on a page that has `PROBE_SCRIPT` installed."""

from itertools import cycle, islice, product
from statistics import median

from playwright.sync_api import expect

from bench.probes import drain_samples
from tests.browser.player_page import PlayerPage, get_point


def measure_time_since_python_start(player: PlayerPage) -> float:
    """Return the milliseconds from the start of Python to the last board's first paint."""
    start_expression = "performance.getEntriesByName('narabe:Python started')[0].startTime"
    return drain_samples(player, "ready")[-1] - player.page.evaluate(start_expression)


def _drag_with_pauses(player: PlayerPage, source: tuple, target: tuple) -> None:
    """Drag from `source` to `target`, and let animations end before and after the drop."""
    player.drag_mouse(source, (source[0], source[1] + 12), target, drop=False)
    player.page.wait_for_timeout(250)
    player.page.mouse.up()
    player.page.wait_for_timeout(250)


def measure_drop_latencies(player: PlayerPage, count: int) -> list[float]:
    """Return the latencies of `count` drops among the first items of a list."""
    items = player.page.locator(".item")
    endpoints = [get_point(items.nth(slot), x_fraction=0.4) for slot in (1, 8, 6, 2)]
    for source, target in islice(cycle((endpoints[:2], endpoints[2:])), count):
        _drag_with_pauses(player, source, target)
    return drain_samples(player, "latencies")


def measure_bank_drop_latencies(player: PlayerPage, count: int) -> list[float]:
    """Return the latencies of `count` drops from the bank at the start of the answer."""
    answer_box = player.page.locator("[data-zone=answer]").bounding_box()
    target = (answer_box["x"] + 24, answer_box["y"] + 20)
    for _ in range(count):
        source = get_point(player.page.locator("[data-zone=bank] .item").first, x_fraction=0.4)
        _drag_with_pauses(player, source, target)
    return drain_samples(player, "latencies")


def measure_check_latencies(player: PlayerPage, count: int) -> list[float]:
    """Move the whole bank to the answer. Return the latencies of `count` Checks of new answers."""
    bank_cards = player.root.locator("[data-zone=bank] .item")
    bank_cards.first.focus()
    player.press_keys(*["Enter"] * bank_cards.count())
    latencies = []
    for index in range(count):
        player.root.locator("[data-zone=answer] .item").nth(index).focus()
        player.press_keys("Space", "ArrowDown", "ArrowDown", "Space")
        player.root.locator("[data-action=check]").hover()
        player.page.wait_for_timeout(300)
        player.click_action("check")
        latencies.append(drain_samples(player, "latencies")[-1])
    return latencies


def get_gesture_points(player: PlayerPage) -> tuple[list, list]:
    """Return a sequence of tap points that plays moves, and the two endpoints of a drag."""
    kind = player.root.get_attribute("data-kind")
    if kind == "blocks":
        source = player.get_cell_center(1, 1)
        target = player.get_cell_center(1, 2)
        return [source, target, target, source], [source, target]
    if kind == "tiles":
        occupied_cells = set(player.get_positions().values())
        side = max(occupied_cells)[0]
        [(row, column)] = set(product(range(1, side + 1), repeat=2)) - occupied_cells
        row_end = player.get_cell_center(row, 1 if column > side / 2 else side)
        gap = player.get_cell_center(row, column)
        return [row_end, gap], [row_end, gap]
    points = [get_point(player.pieces.nth(slot)) for slot in (0, 7, 1, 5)]
    return points, points[:2]


def measure_tap_latencies(player: PlayerPage, points: list, count: int) -> list[float]:
    for point in islice(cycle(points), count):
        player.page.mouse.click(*point)
        player.page.wait_for_timeout(150)
    assert int(player.get_stat("moves").inner_text()) > 0
    return drain_samples(player, "latencies")


def measure_drag_frame_rate(player: PlayerPage, endpoints: list) -> float:
    player.drag_mouse(*endpoints, drop=False)
    player.page.evaluate("probe.countFrames()")
    for point in islice(cycle(endpoints), 6):
        player.page.mouse.move(*point, steps=20)
    frames = player.page.evaluate("probe.frames")
    return (len(frames) - 1) * 1000 / (frames[-1] - frames[0])


def measure_button_press(player: PlayerPage, button: str, selector: str) -> float:
    """Click `button`, and return the milliseconds until `selector` matches and is painted."""
    player.page.locator(".play-page").evaluate("page => page.dataset.old = ''")
    expect(player.page.get_by_role("button", name=button, exact=True)).to_be_visible()
    drain_samples(player, "tasks")
    player.page.evaluate(
        "selector => { window.latency = probe.waitForSelector(document, selector) }", selector
    )
    player.click_button(button)
    return player.page.evaluate("window.latency")


def format_longest_task(tasks: list[float]) -> str:
    return f"{max(tasks):.0f} ms" if tasks else "under 50 ms"


def measure_move_cost(player: PlayerPage) -> float:
    """Return the median milliseconds that the page spends handling an arrow key."""
    costs = player.page.evaluate(
        """async () => {
          const board = document.querySelector('.board');
          const costs = [];
          for (let index = 0; index < 400; index++) {
            const start = performance.now();
            const key = ['ArrowUp', 'ArrowLeft', 'ArrowDown', 'ArrowRight'][index % 4];
            board.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
            costs.push(performance.now() - start);
            if (index % 20 == 0) await probe.waitForPaint();
          }
          return costs;
        }"""
    )
    return median(costs)
