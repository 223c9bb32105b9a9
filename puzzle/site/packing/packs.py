"""Builds the packs, in the format that pack_importer.py reads."""

import io
import json
import marshal
import shutil
import tempfile
from collections.abc import Collection, Set
from pathlib import Path
from typing import NamedTuple
from zipfile import ZipFile, ZipInfo

from puzzle.messages import LANGUAGES
from puzzle.site import catalogues, node
from puzzle.site.assets import dump_compact_json
from puzzle.site.packing import libraries
from puzzle.site.paths import CHECKOUT, get_cache_directory

_STARTUP_CATALOGUES = ("boot", "player", "site", "puzzle-text", "blocks")
_DIRECTORY = Path(__file__).parent
# This version has no references between objects, so equal files always give equal bytes.
_MARSHAL_VERSION = 2

Files = dict[str, bytes]


class Packs(NamedTuple):
    archives: Files
    dependencies: dict[str, list[str]]  # the packs that an entry needs besides `stdlib` and `play`
    references: dict[str, list[str]]  # the entries that an entry's code refers to
    primary_entries: list[str]  # the entries that run on the primary wasm alone
    entries_by_route: dict[str, str]  # the entry of each on-demand page of the site

    def get_reachable_packs(self, page_entry: str) -> set[str]:
        """Return every pack that the page of `page_entry` may load."""
        reached = [page_entry]
        for entry in reached:
            reached += {*self.references[entry]} - {*reached}
        return {
            "stdlib",
            "play",
            *(pack for entry in reached for pack in self.dependencies.get(entry, ())),
        }


def build_packs(page_entries: Collection[str]) -> Packs:
    """Trace and pack all entries. The `play` pack holds the first of `page_entries`."""
    cache = get_cache_directory("bytecode", _DIRECTORY / "bytecode.py")
    with tempfile.TemporaryDirectory() as temporary_directory:
        source = Path(temporary_directory, "source")
        _copy_sources(source)
        Path(temporary_directory, "starts.json").write_text(json.dumps(list(page_entries)))
        node.run_program("node", str(_DIRECTORY / "trace.mjs"), temporary_directory, str(cache))
        traced = json.loads(Path(temporary_directory, "traced.json").read_bytes())
        packs: dict[str, Files] = {}
        for pack, paths in traced["paths_by_pack"].items():
            packs[pack] = {"code": Path(temporary_directory, f"{pack}.code").read_bytes()}
            for path in paths:
                packs[pack] |= _read_package_data(source, path)
    dependencies = {
        entry: names if entry in page_entries else ["messages", *names]
        for entry, names in traced["dependencies"].items()
    }
    startup_messages, packs["messages"] = _partition_messages(set(traced["strings"]))
    packs["play"] |= {
        **startup_messages,
        "packs.json": dump_compact_json([dependencies, traced["primary_entries"]]).encode(),
    }
    archives = {pack: marshal.dumps(files, _MARSHAL_VERSION) for pack, files in packs.items()}
    # Pyodide needs its standard library as a zip.
    bootstrap_files = {
        f"{path}c": (cache / name).read_bytes() for path, name in traced["bootstrap_files"].items()
    }
    archives["stdlib"] = _build_zip({**bootstrap_files, "stdlib.pack": archives["stdlib"]})
    return Packs(
        archives,
        dependencies,
        traced["references"],
        traced["primary_entries"],
        traced["entries_by_route"],
    )


def _copy_sources(source: Path) -> None:
    shutil.copytree(
        CHECKOUT / "puzzle", source / "puzzle", ignore=shutil.ignore_patterns("__pycache__")
    )
    for file in libraries.iter_files():
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        (source / file).write_bytes(file.read_binary())


def _read_package_data(source: Path, module: str) -> Files:
    """Return the data files of the package, if `module` is its `__init__`."""
    siblings = (source / module).parent.glob("*.*") if module.endswith("__init__.py") else ()
    files = sorted(file for file in siblings if file.suffix != ".py")
    return {file.relative_to(source).as_posix(): file.read_bytes() for file in files}


def _partition_messages(strings: Set[str]) -> tuple[Files, Files]:
    """Return the start-up messages, including any key in `strings`, and the deferred messages."""
    # An f-string such as f"stat.{name}" leaves its prefix among the constants.
    computed_prefixes = tuple(text for text in strings - {"error."} if text.endswith("."))
    startup_messages = {}
    deferred_messages = {}
    for language in LANGUAGES:
        startup: dict[str, str] = {}
        deferred: dict[str, str] = {}
        for name, entries in catalogues.load_catalogues(language).items():
            for key, text in entries.items():
                is_referenced = (
                    key.removeprefix("error.").removesuffix(".one") in strings or key in strings
                )
                if (
                    is_referenced
                    or key.startswith(computed_prefixes)
                    or name in _STARTUP_CATALOGUES
                ):
                    startup[key] = text
                else:
                    deferred[key] = text
        startup_messages[f"play.{language}.json"] = dump_compact_json(startup).encode()
        deferred_messages[f"messages.{language}.json"] = dump_compact_json(deferred).encode()
    return startup_messages, deferred_messages


def _build_zip(files: Files) -> bytes:
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(ZipInfo(name), content)
    return buffer.getvalue()
