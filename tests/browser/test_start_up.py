"""The start-up download, and calls into the deferred wasm before it has loaded."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.editor import EditorComponent
from tests.browser.hosting import (
    SiteServer,
    create_response_fault,
    send_unavailable,
    serve_site,
)
from tests.browser.player_page import PlayerFactory, PlayerPage
from tests.browser.test_homework import hand_in
from tests.browser.test_loading import go_offline, wait_until_cached
from tests.classwork import QUIZ_TEXT, create_result_code
from tests.support import build_modified_site

MAX_QUIZ_BYTES = 2_500_000
MAX_EMBED_WITH_IMPORTER_BYTES = 2_750_000
MAX_PAGE_BYTES = 3_100_000
QUESTIONS = """
# 漢《かん》字 😀
1/3
> A third
0.5
@extra é

# Sentence
@kind sentence
I went to the library.
= To the library I went.

# Code
```
for n in scores:
    total += n
    total = n  #distractor
```

# Insert
@mode insert
@score next
A
B
B
C
"""
BOARDS = (
    "@kind tiles\n@size 5x5",
    "@kind swap\n@picture narabe:koi",
    "1 0 3 | * * *\n0 0 3 | * * *\n2 2 0 | * * 1",
)

# Defines `runPython(code)` in the page, and blocks the background instantiation of the deferred
# wasm once a board has rendered.
EXPOSE_PYTHON_SCRIPT = """
const { instantiate } = WebAssembly;
WebAssembly.instantiate = async (module, imports) => {
  if (imports?.primary && !document.querySelector(".waiting")) return new Promise(() => {});
  const instance = await instantiate(module, imports);
  const { malloc, memory, PyRun_SimpleString } = instance.exports ?? {};
  if (malloc) window.runPython = (code) => {
    const bytes = new TextEncoder().encode(code + "\\0"), address = malloc(bytes.length);
    new Uint8Array(memory.buffer).set(bytes, address);
    PyRun_SimpleString(address);
  };
  return instance;
};"""
DEFERRED_WASM_PROGRAM = """import js, math, unicodedata, _codecs_jp
kanji, _ = _codecs_jp.getcodec("cp932").decode(bytes([0xFB, 0xFC]))
js.answer = f"{kanji} {unicodedata.name('ぺ')} {math.lgamma(5):.4f}"
"""
EXPECTED_PROGRAM_OUTPUT = "髙 HIRAGANA LETTER PE 3.1781"
BLOCKING_LOAD_COUNT_SCRIPT = (
    "performance.getEntriesByName('narabe:waited for deferred wasm').length"
)
# Every on-demand page needs `messages`, and play does not.
IS_PREFETCHED_SCRIPT = """
performance.getEntriesByType("resource").find((entry) => entry.name.endsWith("/messages.pack")).startTime <
performance.getEntriesByName("narabe:Python started")[0].startTime"""


def get_blocking_load_count(player: PlayerPage):
    """Return how many times Python has blocked to load the deferred wasm."""
    return player.page.evaluate(BLOCKING_LOAD_COUNT_SCRIPT)


def count_bytes_until_ready(player: PlayerPage, site: SiteServer, url):
    player.page.add_init_script(
        "addEventListener('narabe:ready', () => window.readyAt ??= Date.now() / 1000)"
    )
    player.page.goto(url)
    ready_at = player.page.wait_for_function("() => window.readyAt").json_value()
    return sum(request["bytes"] for request in site.requests if request["at"] < ready_at)


def test_site_download_is_within_budget(player: PlayerPage, site: SiteServer):
    assert MAX_QUIZ_BYTES / 2 < count_bytes_until_ready(player, site, site.url) <= MAX_QUIZ_BYTES


def test_embed_download_is_within_budget(
    player: PlayerPage, site: SiteServer, third_party_server: SiteServer
):
    third_party_server.extra_files[
        "index.html"
    ] = f"""<!doctype html><link rel="icon" href="data:,">
        <div class="narabe">Egg<br>Larva</div>
        <script type="module" src="{site.url}embed.js"></script>"""
    byte_count = count_bytes_until_ready(player, site, third_party_server.url)
    assert MAX_QUIZ_BYTES / 2 < byte_count <= MAX_QUIZ_BYTES


@pytest.mark.parametrize("route", ["#edit", "#results", "#daily"])
def test_on_demand_page_downloads_its_packs_before_python_starts(
    player: PlayerPage, site: SiteServer, route
):
    site.faults["deferred.wasm"] = send_unavailable
    player.page.goto(site.url + route)
    expect(player.page.locator("main h1")).to_be_focused()
    assert sum(request["bytes"] for request in site.requests) <= MAX_PAGE_BYTES
    assert player.page.evaluate(IS_PREFETCHED_SCRIPT)


@pytest.mark.parametrize("locale", ["en-GB", "ja-JP"])
def test_moves_checks_and_navigation_need_no_deferred_wasm(
    create_player: PlayerFactory, site: SiteServer, locale
):
    site.faults["deferred.wasm"] = send_unavailable
    site.faults["messages.pack"] = send_unavailable
    player = create_player(locale=locale).open_puzzle("# Unit\n@homework on\n" + QUESTIONS)
    player.page.locator("input[name=pupil]").fill("髙橋 Ann")
    player.click_action("start")
    for _ in range(4):
        for piece in (0, 1, 0):
            player.pieces.nth(piece).click()
        player.press_keys("Space", "ArrowDown", "Space")
        player.click_action("check")
        player.click_action("next")
    expect(player.page.locator("[data-score]")).to_be_visible()
    assert hand_in(player).startswith("NARABE")
    player.reload_page()
    for text in BOARDS:
        player.open_puzzle(text).pieces.first.click()
        player.pieces.last.click()
        player.press_keys("ArrowLeft", "ArrowUp", "Space", "ArrowRight", "Space", "Control+z")
    player.open_route("#play/hakoiri-musume").drag_mouse(
        player.get_cell_center(4, 2), player.get_cell_center(5, 2), player.get_cell_center(5, 3)
    )
    player.expect_moves(1)
    player.open_puzzle("A\nB").swap_by_clicks(0, 1)
    player.expect_state("solved")
    assert get_blocking_load_count(player) == 0


def test_embed_import_needs_no_deferred_wasm(
    player: PlayerPage, site: SiteServer, third_party_server: SiteServer
):
    site.faults["deferred.wasm"] = send_unavailable
    embed_contents = (
        "<h2>年表</h2><ol><li>1603年 <ruby>江戸<rt>えど</rt></ruby></li><li>1868年 &amp; b</li></ol>",
        "<table><tr><th>Event</th><th>Date</th></tr><tr><td>a</td><td>7 Dec 1941</td></tr><tr><td>b</td><td>1945-08-15</td></tr></table>",
        "<p>@kind blocks<br>１ ０｜＊ １</p>",
        'Name,Year<br>"a, b",1900<br>c,1901',
    )
    boards = "".join(f'<div class="narabe">{text}</div>' for text in embed_contents)
    third_party_server.extra_files["index.html"] = f"""<!doctype html><meta charset="utf-8">{boards}
        <script type="module" src="{site.url}embed.js"></script>"""
    player.page.goto(third_party_server.url)
    expect(player.page.locator("[data-state=playing]")).to_have_count(len(embed_contents))
    assert get_blocking_load_count(player) == 0
    assert sum(request["bytes"] for request in site.requests) <= MAX_EMBED_WITH_IMPORTER_BYTES


def test_deferred_wasm_loads_synchronously_when_needed_early(player: PlayerPage):
    player.page.add_init_script(EXPOSE_PYTHON_SCRIPT)
    player.open_puzzle("A\nB").page.evaluate("code => runPython(code)", DEFERRED_WASM_PROGRAM)
    assert (player.page.evaluate("answer"), get_blocking_load_count(player)) == (
        EXPECTED_PROGRAM_OUTPUT,
        1,
    )
    player.swap_by_clicks(0, 1)
    player.expect_state("solved")


def test_offline_page_restarts_from_cache_when_deferred_wasm_is_needed(
    create_player: PlayerFactory, site: SiteServer
):
    player = create_player(service_workers="allow").open_route()
    wait_until_cached(player)
    go_offline(player, site)
    player.page.add_init_script(EXPOSE_PYTHON_SCRIPT)
    player.reload_page().swap_by_clicks(0, 1)
    with player.page.expect_navigation():
        player.page.evaluate("code => { try { runPython(code) } catch {} }", DEFERRED_WASM_PROGRAM)
    player.expect_moves(1)
    player.page.evaluate("code => runPython(code)", DEFERRED_WASM_PROGRAM)
    assert (player.page.evaluate("answer"), get_blocking_load_count(player)) == (
        EXPECTED_PROGRAM_OUTPUT,
        0,
    )
    player.errors.clear()


def test_failed_deferred_load_gives_no_wrong_result_and_keeps_game(
    player: PlayerPage, site: SiteServer
):
    site.faults["deferred.wasm"] = create_response_fault(b"<h1>Blocked</h1>")
    player.page.add_init_script(EXPOSE_PYTHON_SCRIPT)
    player.open_route().swap_by_clicks(0, 1)
    player.page.evaluate("code => { try { runPython(code) } catch {} }", DEFERRED_WASM_PROGRAM)
    assert player.page.evaluate("window.answer") is None
    expect(player.page.get_by_role("status")).to_contain_text("could not be loaded")
    site.faults.clear()
    player.click_button("Try again")
    player.expect_moves(1)
    player.errors.clear()


def test_hints_and_on_demand_pages_do_not_need_deferred_wasm(player: PlayerPage, site: SiteServer):
    site.faults["deferred.wasm"] = send_unavailable
    for text in ("A\nB\nC", "@kind tiles", "@kind tiles\n@size 10x10", BOARDS[-1]):
        player.open_puzzle(text).click_button("Hint")
        expect(player.page.locator("[data-hint]").first).to_be_visible()
    for fragment in ("#daily", "#results", "#mine", "#edit"):
        player.page.goto(site.url + fragment)
        expect(player.page.locator("main h1")).to_be_focused()
    player.page.locator("textarea[name=body]").press_sequentially("Egg\nLarva")
    expect(player.page.get_by_role("button", name="Larva")).to_be_visible()
    editor = EditorComponent(player)
    editor.paste_text("年\t出来事\n1185\t鎌倉😀\n1603\t江戸")
    expect(player.page.get_by_role("button", name="鎌倉😀")).to_be_visible()
    assert get_blocking_load_count(player) == 0


def test_results_open_a_text_file_without_deferred_wasm(player: PlayerPage, site: SiteServer):
    site.faults["deferred.wasm"] = send_unavailable
    player.page.goto(site.url + "#results")
    files = {"quiz.txt": QUIZ_TEXT, "codes.txt": create_result_code("Ann", "012", "1023")}
    EditorComponent(player).choose_files(
        "Open a file", {name: text.encode() for name, text in files.items()}
    )
    expect(player.page.locator(".scores tbody")).to_contain_text("Ann")
    assert get_blocking_load_count(player) == 0


def export_standalone_page(site_directory, output_directory):
    """Write the standalone page and a puzzle to `output_directory`, and return that directory."""
    for entry in json.loads((site_directory / "standalone.json").read_bytes()):
        (output_directory / entry["to"]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site_directory / entry["from"], output_directory / entry["to"])
    (output_directory / "puzzle.txt").write_text("@kind tiles\n1 2 3/4 5 6/0 7 8")
    return output_directory


def test_standalone_page_plays_without_wasm_mime_type(
    create_player: PlayerFactory, site_directory, tmp_path
):
    export_directory = export_standalone_page(site_directory, tmp_path)
    player = create_player(service_workers="allow")
    with serve_site(export_directory) as server:
        for wasm in export_directory.glob("assets/*/*.wasm"):
            server.faults[wasm.name] = create_response_fault(wasm.read_bytes(), "text/plain")
        player.page.goto(server.url)
        player.click_button("Hint")
        expect(player.root.locator("[data-hint]")).to_be_visible()
        assert not server.get_requests("sw.js")
    player.page.goto((export_directory / "index.html").as_uri())
    expect(player.page.get_by_role("status")).to_contain_text("web server")


@pytest.fixture
def second_build_directory(tmp_path):
    """A second build of the site, from a checkout with a modified Python module."""

    def modify_checkout(checkout):
        with (checkout / "puzzle/errors.py").open("a") as module:
            module.write("CHANGED = True\n")

    return build_modified_site(tmp_path, modify_checkout)


def test_cached_embed_script_works_after_deploy(
    player: PlayerPage, site: SiteServer, third_party_server: SiteServer, second_build_directory
):
    third_party_server.extra_files[
        "index.html"
    ] = f"""<!doctype html><link rel="icon" href="data:,">
        <div style="height: 4000px"></div><div class="narabe">@kind tiles<br>1 2/0 3</div>
        <script type="module" src="{site.url}embed.js"></script>"""
    player.page.goto(third_party_server.url)
    expect(player.page.locator(".waiting")).to_have_count(1)
    site.root = second_build_directory
    player.page.goto(third_party_server.url + "?later")
    assert len(site.get_requests("embed.js")) == 1
    player.page.locator(".narabe").scroll_into_view_if_needed()
    player.click_button("Hint")
    expect(player.root.locator("[data-hint]")).to_be_visible()
    assert len(player.get_events("ready")) == 1


def test_unsplit_build_plays_and_has_all_of_python(
    player: PlayerPage, site: SiteServer, tmp_path, monkeypatch
):
    monkeypatch.setenv("NARABE_UNSPLIT", "1")
    site.root = build_modified_site(tmp_path, lambda checkout: None)
    site.faults["deferred.wasm"] = send_unavailable
    player.page.add_init_script(EXPOSE_PYTHON_SCRIPT)
    player.open_puzzle("A\nB").page.evaluate("code => runPython(code)", DEFERRED_WASM_PROGRAM)
    assert (player.page.evaluate("answer"), get_blocking_load_count(player)) == (
        EXPECTED_PROGRAM_OUTPUT,
        0,
    )
    player.swap_by_clicks(0, 1)
    player.expect_state("solved")
