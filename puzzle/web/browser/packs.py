"""On-demand loading of code packs and data files."""

import asyncio
import json
from importlib import import_module
from types import ModuleType

from pack_importer import mount_pack, mounted_packs, read_data_file
from pyodide.ffi import JsException

from puzzle.errors import PuzzleError
from puzzle.web.browser.dom import Js

_messages_by_language: dict[str, dict[str, str]] = {}


async def fetch_asset(loader: Js, name: str) -> bytes:
    """Download the asset `name` and verify its hash. Raises PuzzleError."""
    return bytes((await _await_download(loader.download(name))).to_bytes())


async def load_module(loader: Js, module: str) -> ModuleType:
    """Download and import `module`, with its dependencies and all messages. Raises PuzzleError.

    The build creates packs for each module whose full name is a string literal in the code.
    """
    packs_by_module, primary_modules = json.loads(read_data_file("packs.json"))
    missing_packs = [pack for pack in packs_by_module[module] if pack not in mounted_packs]
    # The primary wasm module is built to cover our own code. Libraries need the deferred module.
    deferred_wasm = [] if module in primary_modules else [loader.linkDeferred()]
    downloads = [*(loader.unpack(f"{pack}.pack") for pack in missing_packs), *deferred_wasm]
    archives = await asyncio.gather(*map(_await_download, downloads))
    for pack, archive in zip(missing_packs, archives, strict=False):
        if pack not in mounted_packs:
            mount_pack(pack, archive.to_bytes())
    if "messages" in missing_packs:
        _update_messages()
    return import_module(module)


def get_messages(language: str) -> dict[str, str]:
    """Return the messages of `language` that play needs.

    The first call of `load_module` adds the remaining messages to the same dictionary.
    """
    if language not in _messages_by_language:
        _messages_by_language[language] = {}
        _update_messages()
    return _messages_by_language[language]


async def _await_download(download: Js) -> Js:
    try:
        return await download
    except JsException as error:
        raise PuzzleError("download") from error


def _update_messages() -> None:
    for pack in {"play", "messages"}.intersection(mounted_packs):
        for language, entries in _messages_by_language.items():
            entries.update(json.loads(read_data_file(f"{pack}.{language}.json")))
