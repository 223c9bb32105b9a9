"""Instrumentation that the browser benchmarks inject into a page."""

from math import ceil

import psutil
from playwright.sync_api import Browser

from tests.browser.player_page import PlayerPage

# A task posted from a requestAnimationFrame callback runs after that frame is painted. With a
# priority below user-blocking, it could be delayed by several more frames of an animation.
PROBE_SCRIPT = """
window.probe = {latencies: [], frames: [], tasks: [], tasksWithoutProgress: [], ready: [], inputTime: 0};
const afterPaint = (callback) => requestAnimationFrame(() => scheduler.postTask(callback, {priority: "user-blocking"}));
probe.waitForPaint = () => new Promise(afterPaint);
for (const name of ["pointerup", "keydown"]) addEventListener(name, (event) => {
  probe.inputTime = event.timeStamp;
  afterPaint(() => probe.latencies.push(performance.now() - event.timeStamp));
}, true);
addEventListener("narabe:ready", () => afterPaint(() => probe.ready.push(performance.now())));
// The time after each paint since `watchProgress`, and whether that frame had a progress bar.
const paints = [];
probe.watchProgress = () => requestAnimationFrame(() => {
  const hasProgress = [...document.querySelectorAll("progress")].some((bar) => bar.checkVisibility());
  scheduler.postTask(() => paints.push([performance.now(), hasProgress]), {priority: "user-blocking"});
  probe.watchProgress();
});
new PerformanceObserver((list) => list.getEntries().forEach(({startTime, duration}) => {
  probe.tasks.push(duration);
  if (!paints.findLast(([time]) => time <= startTime)?.[1]) probe.tasksWithoutProgress.push(duration);
})).observe({type: "longtask"});
probe.countFrames = () => requestAnimationFrame((time) => {
  if (!probe.frames) return;
  probe.frames.push(time);
  probe.countFrames();
});
probe.waitForSelector = (root, selector) => new Promise((resolve, reject) => {
  setTimeout(() => reject(new Error(`timeout waiting for ${selector}`)), 20000);
  const observer = new MutationObserver(() => {
    if (!root.querySelector(selector)) return;
    observer.disconnect();
    afterPaint(() => resolve(performance.now() - probe.inputTime));
  });
  observer.observe(root, {subtree: true, attributes: true, childList: true});
});
"""


def get_percentile(values: list[float], fraction: float) -> float:
    """Return the nearest-rank percentile of `values`. `fraction` is in (0, 1]."""
    return sorted(values)[ceil(len(values) * fraction) - 1]


def drain_samples(player: PlayerPage, name: str) -> list[float]:
    """Wait for the next paint, then return and clear the page's list `probe[name]`."""
    return player.page.evaluate(
        "name => probe.waitForPaint().then(() => probe[name].splice(0))", name
    )


def start_task_watch(player: PlayerPage) -> None:
    """Discard the long tasks so far, and begin to record which frames show a progress bar."""
    drain_longest_tasks(player)
    player.page.evaluate("probe.watchProgress()")


def drain_longest_tasks(player: PlayerPage) -> list[float]:
    """Return the ms of the longest task, and of the longest with no progress bar on the screen.

    A browser reports only tasks of 50 ms or more, so 0 means less than that.
    """
    names = ("tasks", "tasksWithoutProgress")
    return [max(drain_samples(player, name), default=0) for name in names]


def throttle_cpu(player: PlayerPage, rate: int) -> None:
    player.devtools.send("Emulation.setCPUThrottlingRate", {"rate": rate})


def measure_tab_megabytes(browser: Browser, player: PlayerPage) -> float:
    """Return the largest renderer's private memory, as a browser's task manager reports it."""
    player.devtools.send("HeapProfiler.collectGarbage")
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderer_ids = [process["id"] for process in processes if process["type"] == "renderer"]
    memory_usages = [psutil.Process(process_id).memory_info() for process_id in renderer_ids]
    return max(usage.rss - usage.shared for usage in memory_usages) / 1e6
