"""Runs in Pyodide. Imports each entry module, and packs the modules that it loads.

An entry is a module that starts a page, or whose full name is a string in reachable code.
"""

import codecs
import dis
import encodings
import json
import marshal
import sys
import traceback
from collections.abc import Iterable, Iterator
from contextlib import suppress
from encodings.aliases import aliases
from functools import cache
from importlib import import_module
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from puzzle.site.packing import patterns
from puzzle.site.packing.bytecode import SOURCE, compile_cached, get_import_path, load_code
from puzzle.site.packing.partition import partition_modules

WORK_DIRECTORY = Path("/work")
CODECS = {*aliases.values(), "utf_8_sig"}
IMPORT_NAME = dis.opmap["IMPORT_NAME"]
# Standard-library modules whose C code stays in the deferred wasm.
DEFERRED_MODULES = ("decimal", "encodings.cp932", "xml", "zipfile")
# Modules that the tracer imports for itself, and that play does not need.
TRACER_ONLY_MODULES = ("pathlib", "glob", "fnmatch", "dis", "opcode", "_opcode_metadata")
# Modules that Python imports from the standard library's zip, before any pack is mounted.
BOOTSTRAP_MODULES = (
    "encodings",
    "encodings.aliases",
    "encodings.utf_8",
    "importlib",
    "pack_importer",
    "sitecustomize",
)
# Modules that libraries import by a computed name, which tracing cannot see.
DYNAMIC_IMPORTS = {
    "importlib.resources": ("importlib.readers", "importlib.resources._adapters"),
    "zipfile": ("encodings.cp437",),
    "encodings.utf_16": ("encodings.utf_16_be", "encodings.utf_16_le", "encodings.utf_8_sig"),
}

# Standard-library functions that import a module when they are called, and that module.
IMPORTS_BY_FUNCTION_NAME = {"most_common": "heapq", "strptime": "_strptime"}


class ModuleSource(NamedTuple):
    file: str
    content: bytes


def get_imported_files() -> dict[str, str]:
    """Return the file of each imported module that is neither built in nor frozen."""
    specs = [getattr(module, "__spec__", None) for module in list(sys.modules.values())]
    files = [spec for spec in specs if type(spec).__name__ == "ModuleSpec"]
    sources = {spec.name: spec.origin for spec in files if spec and str(spec.origin)[-3:] == ".py"}
    return {name: file for name, file in sources.items() if not name.startswith("puzzle.site")}


def iter_code_objects(module: str) -> Iterator[CodeType]:
    pending = [sys.modules[module].__loader__.get_code(module)]  # type: ignore[union-attr]
    while pending:
        code = pending.pop()
        yield code
        pending += (constant for constant in code.co_consts if isinstance(constant, CodeType))


@cache
def get_string_constants(module: str) -> list[str]:
    """Return the ASCII string constants of `module`, if it is a project module."""
    codes = iter_code_objects(module) if module.startswith("puzzle.") else ()
    constants = [constant for code in codes for constant in code.co_consts]
    for constant in constants:
        if isinstance(constant, tuple | frozenset):
            constants += constant
    return [value for value in constants if isinstance(value, str) and value.isascii()]


def find_referenced_entries(module: str) -> Iterator[str]:
    for name in get_string_constants(module):
        if name.startswith("puzzle.") and all(map(str.isidentifier, parts := name.split("."))):
            path = Path(SOURCE, *parts)
            if path.is_dir() or path.with_suffix(".py").is_file():
                yield name


def find_lazy_imports(module: str, file: str) -> Iterator[str]:
    """Yield the modules that `module` imports inside functions, and the codecs that it names."""
    yield from DYNAMIC_IMPORTS.get(module, ())
    if file.startswith(SOURCE):
        used_names = {name for code in iter_code_objects(module) for name in code.co_names}
        for function_name in sorted(used_names.intersection(IMPORTS_BY_FUNCTION_NAME)):
            yield IMPORTS_BY_FUNCTION_NAME[function_name]
    names = (string.lower().replace("-", "_") for string in get_string_constants(module))
    yield from (f"encodings.{name}" for name in map(resolve_codec_alias, names) if name in CODECS)
    if file.startswith(SOURCE) and not module.startswith(("puzzle.", "pyscript")):
        for code in iter_code_objects(module):
            if IMPORT_NAME in code.co_code[::2]:
                instructions = dis.get_instructions(code)
                yield from (
                    instruction.argval
                    for instruction in instructions
                    if instruction.opcode == IMPORT_NAME
                )


def resolve_codec_alias(name: str) -> str:
    """Return the codec for alias `name`. Short aliases such as "ms" are mostly false matches."""
    return aliases.get(name, name) if len(name) > 4 else name


def trace_imports(entry: str) -> dict[str, str]:
    """Import `entry` and its lazy imports. Return the newly imported modules' files."""
    before = get_imported_files()
    import_module(entry)
    direct = get_imported_files()
    seen = set(before)
    while discovered := {
        name: file for name, file in get_imported_files().items() if name not in seen
    }:
        seen |= discovered.keys()
        for name, file in discovered.items():
            # Lazy imports are followed one level only; their closure is the whole library.
            for lazy_import in find_lazy_imports(name, file if name in direct else ""):
                with suppress(ImportError, ValueError):
                    import_module(lazy_import)
    return {name: file for name, file in get_imported_files().items() if name not in before}


def needs_deferred_wasm(module: str, file: str) -> bool:
    """Return True for a third-party module, or a standard one that the primary wasm omits."""
    is_library = file.startswith(SOURCE) and not module.startswith("puzzle.")
    return is_library or module.startswith(DEFERRED_MODULES)


def unload_modules(modules: Iterable[str]) -> None:
    """Remove `modules` and the codec cache, so that the next entry imports them again."""
    for name in modules:
        del sys.modules[name]
        package, _, child = name.rpartition(".")
        if package in sys.modules:
            vars(sys.modules[package]).pop(child, None)
    vars(encodings)["_cache"].clear()
    codecs.unregister(encodings.search_function)
    codecs.register(encodings.search_function)


def trace_traceback_imports() -> None:
    """Format a traceback, which imports modules lazily."""
    try:
        vars(json)["loads"].no_such_attribute()
    except AttributeError as error:
        traceback.format_exception(error)


def read_sources(modules: dict[str, str]) -> dict[str, ModuleSource]:
    """Return the source of each imported module, given its file."""
    return {
        name: ModuleSource(file, sys.modules[name].__loader__.get_data(file))  # type: ignore[union-attr]
        for name, file in modules.items()
    }


def write_pack_code(pack: str, sources: dict[str, ModuleSource]) -> list[str]:
    """Write the file "code" of `pack`, for pack_importer.py. Return the paths of its modules.

    A name that several modules use is stored once, since they are marshalled together.
    """
    code_by_path = {get_import_path(source.file): load_code(*source) for source in sources.values()}
    content = marshal.dumps((code_by_path, patterns.compile_patterns(sources)))
    (WORK_DIRECTORY / f"{pack}.code").write_bytes(content)
    return list(code_by_path)


def main() -> None:
    # Pyodide boots from these modules while the other packs download.
    boot_modules = vars(sys)["modules_at_boot"]
    at_boot = {name: file for name, file in get_imported_files().items() if name in boot_modules}
    sources = read_sources(at_boot)
    site_entry, *other_pages = json.loads((WORK_DIRECTORY / "starts.json").read_text())
    unload_modules([name for name in sys.modules if name.split(".")[0] in TRACER_ONLY_MODULES])
    patterns.install_recorder()
    trace_imports(site_entry)
    trace_traceback_imports()
    play = {name: file for name, file in get_imported_files().items() if name not in at_boot}
    sources |= read_sources(play)
    references = {
        site_entry: [entry for module in play for entry in find_referenced_entries(module)]
    }
    pending = [*other_pages, *references[site_entry]]
    primary_entries = [site_entry]
    on_demand = {}
    while pending:
        if (entry := pending.pop()) not in references:
            modules = trace_imports(entry)
            sources |= read_sources(modules)
            on_demand[entry] = list(modules)
            references[entry] = [
                reference for module in modules for reference in find_referenced_entries(module)
            ]
            pending += references[entry]
            if not any(needs_deferred_wasm(name, file) for name, file in modules.items()):
                primary_entries.append(entry)
            unload_modules(modules)
    for start in other_pages:  # Each page uses all of `play` except the site's entry.
        references[start] += (
            entry for name in play.keys() - {site_entry} for entry in find_referenced_entries(name)
        )
    modules_by_pack, dependencies = partition_modules(on_demand)
    modules_by_pack["stdlib"] = sorted(at_boot.keys() - BOOTSTRAP_MODULES)
    modules_by_pack["play"] = sorted(play)
    traced = {
        "bootstrap_files": {
            get_import_path(sources[name].file): compile_cached(*sources[name]).name
            for name in BOOTSTRAP_MODULES
        },
        "paths_by_pack": {
            pack: write_pack_code(pack, {name: sources[name] for name in names})
            for pack, names in modules_by_pack.items()
        },
        "dependencies": dependencies,
        "primary_entries": primary_entries,
        "references": references,
        "entries_by_route": {
            route: page.module for route, page in sys.modules[site_entry].LAZY_PAGES.items()
        },
        "strings": [
            string for module in (*play, *other_pages) for string in get_string_constants(module)
        ],
    }
    (WORK_DIRECTORY / "traced.json").write_text(json.dumps(traced))


if __name__ == "__main__":
    main()
