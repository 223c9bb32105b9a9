"""The site's entry point and router. The URL fragment determines the page."""

import gc
from asyncio import iscoroutine
from typing import NamedTuple

import js

from puzzle.storage import keys
from puzzle.web.browser import packs
from puzzle.web.browser.context import Context, get_translator
from puzzle.web.browser.dom import Js, create_button, create_element, focus_element
from puzzle.web.browser.scope import Scope
from puzzle.web.browser.store import Store
from puzzle.web.error_panel import build_error_panel
from puzzle.web.frame_height import report_frame_height
from puzzle.web.homework import visit
from puzzle.web.pages import header
from puzzle.web.pages.built_in import read_index
from puzzle.web.pages.play_page import PlayPage

# A longer link may take over 200 ms to open, so a progress bar is painted first.
_MAX_INSTANT_LINK_LENGTH = 2000


class LazyPage(NamedTuple):
    module: str
    header_section: str


# The routes whose code is loaded on demand. The build reads this, so that a visit to one of them
# downloads its packs with those of play.
LAZY_PAGES = {
    "edit": LazyPage("puzzle.web.editor.page", "make"),
    "design": LazyPage("puzzle.web.editor.page", "make"),
    "daily": LazyPage("puzzle.web.kinds.blocks.daily", "blocks"),
    "answers": LazyPage("puzzle.web.classroom.answers_page", "quiz"),
    "learn": LazyPage("puzzle.web.learning.page", "review"),
    "review": LazyPage("puzzle.web.learning.page", "review"),
    "mine": LazyPage("puzzle.web.editor.my_puzzles", "mine"),
    "results": LazyPage("puzzle.web.results.page", "results"),
    "gradebook": LazyPage("puzzle.web.gradebook.page", "gradebook"),
}


class App:
    def __init__(self, loader: Js) -> None:
        self._context = Context(loader, Store(), get_translator(loader.language))
        self._built_in_puzzles = read_index(loader.puzzles)
        self._header = js.document.querySelector("header")
        self._main = js.document.querySelector("main")
        self._banner = create_element("div.banner", hidden=True)
        self._main.before(self._banner)
        self._scope = Scope(self._show_banner)
        self._page_scope = self._scope.create_child()
        self._navigation_scope = self._scope.create_child()
        self._scope.add_listener(js.window, "hashchange", self._on_hash_change)
        self._scope.bind_actions(self._header, {"language": self._switch_language})
        self._scope.bind_actions(
            self._banner, {"reload": lambda: js.location.reload(), "dismiss": self._hide_banner}
        )
        self._render_navigation()
        self._show_page(take_focus=False)
        report_frame_height(self._scope)

    def _render_navigation(self) -> None:
        """Rebuild the header's links and the footer in the current language."""
        js.document.documentElement.lang = self._context.translate.language
        self._navigation_scope.close()
        self._navigation_scope = scope = self._scope.create_child()
        header_elements = header.build_header_elements(scope, self._context)
        footer = header.build_footer(self._context)
        self._header.append(*header_elements)
        self._main.after(footer)
        for element in (*header_elements, footer):
            scope.add_cleanup(element.remove)

    def _switch_language(self, language: str) -> None:
        self._context.store.set_preference(keys.LANGUAGE, language)
        self._context = self._context._replace(translate=get_translator(language))
        self._render_navigation()
        self._show_page(take_focus=False)
        focus_element(self._header.querySelector("[data-action=language]"))

    def _on_hash_change(self, _: Js) -> None:
        visit.end_visit()
        js.scrollTo(0, 0)
        self._show_page(take_focus=True)

    def _set_page_title(self, title: str, section: str) -> None:
        """Set the document title, and mark `section` as current in the header."""
        js.document.title = f"{title} – {self._context.loader.name}"
        header.set_current_section(self._header, section)

    def _show_page(self, take_focus: bool) -> None:
        self._page_scope.close()
        self._page_scope = self._scope.create_child()
        self._hide_banner()
        fragment = js.location.hash.removeprefix("#")
        route, _, subpath = fragment.partition("/")
        is_slow = len(fragment) > _MAX_INSTANT_LINK_LENGTH
        shows_progress = self._main.querySelector(".waiting")
        if route in LAZY_PAGES:
            self._show_progress()
            self._page_scope.create_task(self._load_page(route, subpath))
        elif is_slow and not shows_progress:
            self._show_progress()
            timer = self._page_scope.create_timer(lambda: self._open_puzzle(fragment, take_focus))
            timer.schedule_after_paint()
        else:
            self._open_puzzle(fragment, take_focus)

    def _show_progress(self) -> None:
        progress = create_element("progress", aria_label=self._context.translate("boot.loading"))
        self._main.replaceChildren(create_element("div.waiting", progress))

    def _open_puzzle(self, fragment: str, take_focus: bool) -> None:
        page = PlayPage(
            self._page_scope,
            self._context,
            self._built_in_puzzles,
            self._main,
            self._set_page_title,
        )
        try:
            page.open(fragment)
        except Exception as error:
            self._show_error_page(error)
            return
        # With the player's root focused, the arrow keys move tiles and Tab goes to the board.
        if take_focus or js.top == js.window:
            focus_element(page.player.root)

    async def _load_page(self, route: str, subpath: str) -> None:
        module_name, section = LAZY_PAGES[route]
        try:
            module = await packs.load_module(self._context.loader, module_name)
            element = module.open_page(self._page_scope, self._context, route, subpath)
            if iscoroutine(element):
                element = await element
        except Exception as error:
            self._show_error_page(error)
            return
        self._main.replaceChildren(element)
        heading = element.querySelector("h1")
        self._set_page_title(heading.textContent, section)
        focus_element(heading)

    def _show_error_page(self, error: Exception) -> None:
        translate = self._context.translate
        self._scope.log_error(error)
        buttons = create_element(
            "div.buttons",
            create_element("a.button.primary", translate("home"), href="#"),
            create_button(translate("reload"), "reload"),
        )
        self._main.replaceChildren(build_error_panel(self._context, error, "h1", buttons))
        self._page_scope.bind_actions(buttons, {"reload": lambda: js.location.reload()})
        self._set_page_title(translate("cannot_open"), "")

    def _show_banner(self, error: Exception) -> None:
        translate = self._context.translate
        message = create_element("p", self._context.format_error(error), role="alert")
        self._banner.replaceChildren(
            message,
            create_button(translate("reload"), "reload"),
            create_button(translate("close"), "dismiss"),
        )
        self._banner.hidden = False

    def _hide_banner(self) -> None:
        self._banner.hidden = True


def start(loader: Js) -> None:
    gc.freeze()  # Exclude the imported modules from later collections.
    gc.enable()
    App(loader)
    loader.started()
