"""Players embedded in a third-party page. embed.js finds the host elements and mounts them."""

import asyncio
import gc
from itertools import count

import js

from puzzle.core.document import Document
from puzzle.formats import checksum, link, text
from puzzle.formats.detection import is_simple_puzzle_text
from puzzle.formats.text.lexer import normalize_newlines
from puzzle.storage import games
from puzzle.web.browser import packs
from puzzle.web.browser.context import Context, get_translator
from puzzle.web.browser.dom import Js, to_js_object
from puzzle.web.browser.scope import Scope
from puzzle.web.browser.store import Store
from puzzle.web.error_panel import build_error_panel
from puzzle.web.kinds.table import PARTS
from puzzle.web.player.options import PlayerOptions
from puzzle.web.player.player import Player


def _extract_text(host: Js) -> str:
    """Return the non-blank lines of `host`. A blog editor may have turned newlines into markup."""
    clone = host.cloneNode(True)
    for element in clone.querySelectorAll("br, p, div"):
        element.before("\n")
        element.after("\n")
    content = clone.textContent
    text.check_length(content)
    return "\n".join(filter(str.strip, normalize_newlines(content).split("\n")))


def _get_host_kind(host: Js) -> str:
    """Return the kind whose `embed_class` the element `host` has, or ""."""
    for kind, parts in PARTS.items():
        if parts.embed_class and host.classList.contains(parts.embed_class):
            return kind
    return ""


def _get_link_fragment(host: Js) -> str:
    """Return the fragment of the share link that is the only content of `host`, or ""."""
    anchor = host.querySelector("a[href]")
    if not anchor or anchor.textContent.strip() != host.textContent.strip():
        return ""
    fragment = str(anchor.hash).removeprefix("#")
    return fragment if link.is_link(fragment) else ""


async def _read_document(host: Js, loader: Js) -> Document:
    """Parse `host`, downloading the importer only for text that is not strict.

    Raises PuzzleError.
    """
    if fragment := _get_link_fragment(host):
        return link.decode(fragment)
    kind = _get_host_kind(host)
    source = _extract_text(host)
    if host.hasAttribute("data-strict"):
        return text.parse(source, kind)
    source = source.replace("\xa0", " ")
    if not host.querySelector(":not(pre, code, p, br)") and is_simple_puzzle_text(source):
        return text.parse(source, kind)
    await packs.load_module(loader, "puzzle.formats.pages")
    from puzzle.formats import pages  # noqa: PLC0415

    result = pages.read_embed(host.innerHTML, kind)
    if result.error:
        raise result.error
    assert result.puzzle
    return result.puzzle


class EmbedManager:
    def __init__(self, loader: Js) -> None:
        self._loader = loader
        self._store = Store()
        self._scopes: dict[int, Scope] = {}  # by the embed id that embed.js assigns
        self._save_ids: set[str] = set()  # of the mounted players
        self._mount_lock = asyncio.Lock()

    def mount_embed(self, embed_id: int, host: Js, language: str) -> None:
        context = Context(self._loader, self._store, get_translator(language))
        container = host.shadowRoot.firstChild

        def show_error(error: Exception) -> None:
            container.replaceChildren(build_error_panel(context, error, "h2"))

        async def load_player() -> None:
            # Mount one embed per event loop task, so that a page with many stays responsive.
            async with self._mount_lock:
                await asyncio.sleep(0)
                document = await _read_document(host, self._loader)
                self._create_player(scope, context, document, container)

        scope = Scope(show_error)
        self._scopes[embed_id] = scope
        scope.add_cleanup(container.remove)
        scope.create_task(load_player())

    def unmount_embed(self, embed_id: int) -> None:
        self._scopes.pop(embed_id).close()

    def _create_player(
        self, scope: Scope, context: Context, document: Document, container: Js
    ) -> None:
        document_key = checksum.compute_document_checksum(document)
        path = js.location.pathname
        page_digest = checksum.compute_checksum(
            path + games.remove_tracking_parameters(js.location.search)
        )
        prefix = f"{page_digest}-{document_key}"
        # Identical embeds on one page are separate games, numbered in mount order.
        instance = next(index for index in count() if f"{prefix}-{index}" not in self._save_ids)
        save_id = f"{prefix}-{instance}"
        legacy_save_id = f"{checksum.compute_checksum(path)}-{document_key}-{instance}"
        games.migrate_embed_save(self._store.progress, legacy_save_id, save_id)
        self._save_ids.add(save_id)
        scope.add_cleanup(lambda: self._save_ids.discard(save_id))
        player = Player(scope, context, document, save_id, PlayerOptions())
        container.replaceChildren(player.root)
        player.dispatch_event("ready")


def start(loader: Js) -> None:
    """The entry point that the loader calls."""
    gc.freeze()  # Exclude the imported modules from later collections.
    gc.enable()
    manager = EmbedManager(loader)
    scope = Scope(lambda _: None)
    mount = scope.create_callback_proxy(manager.mount_embed)
    unmount = scope.create_callback_proxy(manager.unmount_embed)
    loader.started(to_js_object(mount=mount, unmount=unmount))
