"""Downloads and their failures, the Content Security Policy, the service worker and deploys."""

import shutil
import threading
import time

import pytest
from playwright.sync_api import expect

from tests.browser.hosting import (
    SiteServer,
    create_response_fault,
    send_unavailable,
    serve_site,
    stall_response,
)
from tests.browser.player_page import (
    PlayerFactory,
    PlayerPage,
    create_numbered_list,
    encode_fragment,
)
from tests.support import FIXTURES, ROOT, build_site_with_puzzles

TIMEOUT_SECONDS = 60
WEB_FILTER_FAULT = create_response_fault(b"<!doctype html><h1>Blocked by your school</h1>")

_CORRUPT_CACHE_SCRIPT = """async suffix => {
  for (const cache of await Promise.all((await caches.keys()).map(name => caches.open(name))))
    for (const key of await cache.keys())
      if (key.url.endsWith(suffix)) await cache.put(key, new Response("<h1>Blocked</h1>"));
}"""
_WAIT_FOR_CACHE_REPAIR_SCRIPT = """async () => {
  const cache = await caches.open((await caches.keys())[0]);
  const deadline = Date.now() + 60_000;
  for (const key of await cache.keys())
    while ((await (await cache.match(key)).text()) === "<h1>Blocked</h1>")
      if (Date.now() > deadline) throw Error(`${key.url} was never repaired`);
}"""


def wait_until_cached(player: PlayerPage):
    player.page.wait_for_function("() => navigator.serviceWorker.controller", timeout=60_000)


def go_offline(player: PlayerPage, site: SiteServer):
    """Make `site` drop every connection, and clear the browser's HTTP cache."""

    def drop_connection(handler):
        handler.close_connection = True

    site.faults[""] = drop_connection
    player.devtools.send("Network.clearBrowserCache")


def test_progress_tracks_bytes_and_truncated_download_offers_retry(
    player: PlayerPage, site: SiteServer, site_directory
):
    wasm = next(site_directory.glob("assets/*/primary.wasm")).read_bytes()
    should_disconnect = threading.Event()

    def send_half_of_wasm(handler):
        handler.send_response(200)
        handler.send_header("Content-Type", "application/wasm")
        handler.send_header("Content-Length", str(len(wasm)))
        handler.end_headers()
        handler.wfile.write(wasm[: len(wasm) // 2])
        should_disconnect.wait(20)
        handler.close_connection = True

    site.faults["primary.wasm"] = send_half_of_wasm
    player.page.goto(site.url)
    # Half of the wasm is 44% of the total. The packs, which may also have loaded, are 12%.
    player.page.wait_for_function(
        "() => Math.abs(document.querySelector('progress').value - 0.5) < 0.1"
    )
    should_disconnect.set()
    expect(player.page.get_by_role("status")).to_contain_text("could not be loaded")
    site.faults.clear()
    player.errors.clear()
    player.click_button("Try again")
    player.expect_state("playing")


def test_old_browser_disabled_javascript_and_unbuilt_checkout_show_cause(
    create_player: PlayerFactory, site: SiteServer
):
    for remove_feature_script in (
        "delete window.WebAssembly",
        "CSS.supports = (condition) => !condition.includes(':has')",
    ):
        old_browser = create_player(locale="ja-JP")
        old_browser.page.add_init_script(remove_feature_script)
        old_browser.page.goto(site.url)
        expect(old_browser.page.get_by_role("status")).to_contain_text("古いため")
    no_script_page = create_player(java_script_enabled=False).page
    no_script_page.goto(site.url)
    assert "needs JavaScript" in no_script_page.inner_text("main")
    with serve_site(ROOT) as checkout_server:
        unbuilt_page = create_player().page
        unbuilt_page.goto(checkout_server.url)
        expect(unbuilt_page.locator("main")).to_contain_text("make run")
        assert not checkout_server.get_requests(("}}", ".js"))


def test_csp_blocks_eval_inline_scripts_and_other_hosts(
    player: PlayerPage, third_party_server: SiteServer
):
    policies = (
        player.open_route()
        .page.locator("meta[http-equiv]")
        .evaluate_all("elements => elements.map(meta => meta.content)")
    )
    assert "'unsafe-" not in " ".join(policies)
    third_party_server.extra_files["other.js"] = "ran = 1"
    player.page.evaluate(
        """src => new Promise(onerror => [{text: 'ran = 1'}, {src, onerror}].forEach(
             properties => document.head.append(Object.assign(document.createElement('script'), properties))))""",
        third_party_server.url + "other.js",
    )
    assert (player.page.evaluate("window.ran"), third_party_server.requests) == (None, [])
    assert all("Content Security Policy" in error for error in player.errors)
    player.errors.clear()


def test_unexpected_error_is_reported_and_game_continues(player: PlayerPage):
    player.open_route().swap_by_clicks(0, 1)
    player.page.evaluate(
        "document.querySelectorAll('.item')[3].replaceWith = () => { throw Error('bug') }; 0"
    )
    player.swap_by_clicks(2, 3)
    expect(player.message).to_contain_text("Something went wrong")
    assert "Traceback" in player.errors.pop()
    player.swap_by_clicks(4, 5)
    player.expect_moves(3)


@pytest.mark.parametrize("fault", [WEB_FILTER_FAULT, send_unavailable])
def test_failed_lazy_download_is_reported_and_retried(player: PlayerPage, site: SiteServer, fault):
    site.faults[".zlib"] = fault
    player.open_puzzle("@kind tiles\n1 2 3/4 5 6/0 7 8").click_button("Hint")
    expect(player.message).to_contain_text("could not be downloaded")
    site.faults.clear()
    player.click_button("Hint")
    expect(player.root.locator("[data-hint]")).to_be_visible()


@pytest.mark.parametrize(
    "file_name", ["primary.wasm", "stdlib.pack", "interpreter.js", "puzzles.json"]
)
def test_corrupt_download_is_not_reused_from_http_cache(
    player: PlayerPage, site: SiteServer, file_name
):
    site.faults[file_name] = WEB_FILTER_FAULT
    player.page.goto(site.url)
    expect(player.page.get_by_role("status")).to_contain_text("could not be loaded")
    site.faults.clear()
    player.click_button("Try again")
    player.expect_state("playing")
    player.errors.clear()


@pytest.mark.parametrize("file_name", ["interpreter.js", "puzzles.json", "editor.page.pack"])
def test_stalled_download_times_out(player: PlayerPage, site: SiteServer, file_name):
    site.faults[file_name] = stall_response
    player.page.clock.install()
    player.page.goto(site.url + "#edit", wait_until="commit")
    error_message = player.page.get_by_text("could not be")
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (site.get_requests(file_name) and error_message.count()):
        assert time.monotonic() < deadline, f"no error was displayed for the stalled {file_name}"
        # Skip past the download timeout only when no other download can be affected.
        player.page.clock.fast_forward(31_000 if site.is_only_pending_request(file_name) else 1)
    player.errors.clear()


def test_long_link_shows_progress_before_it_opens(player: PlayerPage):
    player.page.clock.install()
    player.open_route()
    player.page.clock.pause_at(time.time() + 60)  # No frame is painted until the clock resumes.
    player.page.goto(player.base_url + encode_fragment(create_numbered_list(1000)))
    expect(player.page.get_by_role("progressbar")).to_be_visible()
    player.page.clock.resume()
    expect(player.pieces).to_have_count(1000)
    expect(player.root).to_be_focused()


def test_navigation_leaks_no_listeners(player: PlayerPage):
    def open_all_tabs():
        for name in ("Tiles", "Picture", "Blocks", "Make", "Quiz"):
            tab = player.page.get_by_role("link", name=name, exact=True)
            tab.click()
            expect(tab).to_have_attribute("aria-current", "page")
        return player.get_listener_count()

    player.open_route()
    assert open_all_tabs() == open_all_tabs() == open_all_tabs()


def test_site_works_offline_after_one_visit_and_shuffles_stay_random(
    create_player: PlayerFactory, site: SiteServer
):
    player = create_player(service_workers="allow").open_route()
    wait_until_cached(player)
    assert player.devtools.send("Page.getAppManifest")["errors"] == []
    go_offline(player, site)
    deals = set()
    for _ in range(2):
        tab = player.open_new_tab().open_route()
        tab.click_button("Shuffle")
        deals.add(tuple(tab.get_item_texts()))
    assert len(deals) == 2
    tab = player.open_new_tab().open_route(
        encode_fragment("@kind tiles\n@size 5x5\n@picture narabe:koi")
    )
    tab.click_button("Hint")
    expect(tab.root.locator("[data-picture=shown] [data-hint]")).to_be_visible()
    tab.click_button("Share")
    expect(tab.page.get_by_alt_text("QR code")).to_be_visible()
    file_input = tab.open_route("#edit").page.locator("input[type=file]").first
    file_input.set_input_files(
        {"name": "a.txt", "mimeType": "", "buffer": "奈良\n平安".encode("cp932")}
    )
    expect(tab.page.locator(".editor")).to_contain_text("奈良")
    tab.page.locator("footer a[href='example.html']").click()
    expect(tab.page.locator("[data-state=playing]").first).to_be_visible()


def test_service_worker_rejects_corrupt_downloads_and_repairs_cache(
    create_player: PlayerFactory, site: SiteServer
):
    site.faults["editor.page.pack"] = WEB_FILTER_FAULT
    player = create_player(service_workers="allow").open_route()
    player.swap_by_clicks(0, 1)
    player.page.wait_for_function("async () => (await caches.keys()).length")
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not site.get_requests("editor.page.pack"):
        assert time.monotonic() < deadline, "editor.page.pack was never requested"
        player.page.evaluate("new Promise(requestAnimationFrame)")
    site.faults.clear()
    wait_until_cached(player.reload_page())

    for suffix in ("", ".pack"):
        player.page.evaluate(_CORRUPT_CACHE_SCRIPT, suffix)
        player.reload_page().expect_moves(1)
        player.page.evaluate(_WAIT_FOR_CACHE_REPAIR_SCRIPT)
        player.errors.clear()
    go_offline(player, site)
    player.reload_page().open_route("#edit")


def test_ipad_compiles_no_wasm_gc_modules(create_player: PlayerFactory):
    player = create_player(
        user_agent="Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Version/18.0 Safari/605"
    )
    player.page.add_init_script(
        """Object.defineProperties(navigator, {platform: {value: "MacIntel"}, maxTouchPoints: {value: 5}});
        window.compiled = [];
        const {Module, compile} = WebAssembly;
        WebAssembly.Module = new Proxy(Module, {construct: (_, [bytes]) => (compiled.push([...bytes]), new Module(bytes))});
        WebAssembly.compile = (bytes) => (compiled.push([...new Uint8Array(bytes)]), compile(bytes));"""
    )
    player.open_puzzle("A\nB").swap_by_clicks(0, 1)
    player.expect_state("solved")
    modules = [bytes(module) for module in player.page.evaluate("compiled")]
    assert modules
    assert not any(b"trampoline" in module or b"JsvError" in module for module in modules)


def test_new_deploy_activates_on_next_visit_and_never_during_game(
    create_player: PlayerFactory, site: SiteServer, tmp_path
):
    player = create_player(service_workers="allow").open_route()
    wait_until_cached(player)
    player.swap_by_clicks(0, 1)
    puzzle_directory = shutil.copytree(FIXTURES / "puzzles", tmp_path / "puzzles")
    edited_path = puzzle_directory / "01-shoguns.en.txt"
    edited_path.write_text(edited_path.read_text("utf-8").replace("Ieyasu", "Founder"), "utf-8")
    site.root = build_site_with_puzzles(tmp_path / "site", puzzle_directory)
    player.devtools.send("Network.clearBrowserCache")
    site.requests.clear()

    new_tab = player.open_new_tab().open_route()
    assert "Founder" in new_tab.get_item_texts()
    wait_for_update_script = """async timeout => {
      const registration = await navigator.serviceWorker.ready;
      const deadline = Date.now() + timeout;
      while (!registration.waiting) {
        if (Date.now() > deadline) throw Error("the new service worker was never installed");
        await new Promise(requestAnimationFrame);
      }
    }"""
    new_tab.page.evaluate(wait_for_update_script, TIMEOUT_SECONDS * 1000)
    assert "Ieyasu" in player.get_item_texts()
    player.expect_moves(1)
    new_tab.page.close()

    player.page.add_init_script(
        "navigator.serviceWorker.oncontrollerchange = () => window.upgraded = true"
    )
    player.reload_page().page.wait_for_function("() => window.upgraded")
    fetched_names = {request["path"].rpartition("/")[2] for request in site.requests}
    assert fetched_names <= {"", "index.html", "sw.js", "puzzles.json"}
    go_offline(player, site)
    assert "Founder" in player.reload_page().get_item_texts()


def test_custom_puzzle_is_default_with_its_picture_and_site_name(
    create_player: PlayerFactory, site: SiteServer, tmp_path
):
    puzzle_directory = shutil.copytree(FIXTURES / "puzzles", tmp_path / "puzzles")
    shutil.copyfile(ROOT / "static/pictures/koi.svg", puzzle_directory / "池 1.svg")
    (puzzle_directory / "00-pond.txt").write_text("# Pond\n![Carp](池 1.svg)\nFrog", "utf-8")
    (puzzle_directory / "site.toml").write_text(
        'name = "さくら市立第三中学校 3年B組 英語の並べ替え"', "utf-8"
    )
    site.root = build_site_with_puzzles(tmp_path / "site", puzzle_directory)
    player = create_player(phone=True, service_workers="allow").open_route()
    wait_until_cached(player)
    go_offline(player, site)
    player.reload_page().page.wait_for_function(
        "() => document.querySelector('[alt=Carp]').naturalWidth"
    )
    assert player.page.title().startswith("Pond – さくら市立")
    assert player.page.evaluate("document.documentElement.scrollWidth") == 375
