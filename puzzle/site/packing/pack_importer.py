"""Runs in Pyodide, as the top-level module `pack_importer`. Imports modules from mounted packs.

A pack is a marshalled dictionary of file contents by path. Its file "code" holds two marshalled
dictionaries: code objects by source path, and the arguments of `_sre.compile` by pattern and flags.
"""

import marshal
import os
import sys
from importlib import import_module, machinery
from zipimport import zipimporter

TYPE_CHECKING = False  # `typing` and `types` are in a pack, so they cannot be imported yet.
if TYPE_CHECKING:
    from collections.abc import Buffer
    from types import CodeType

DATA_DIRECTORY = "/packs"

mounted_packs: set[str] = set()
_code_by_path: dict[str, CodeType] = {}
_compiled_patterns: dict[tuple[object, int], tuple[object, ...]] = {}


class _PackLoader(machinery.SourcelessFileLoader):
    """The finder and loader. The base class gives `importlib.resources` a package's data files."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> machinery.ModuleSpec | None:
        stem = name.replace(".", "/")
        is_package = f"{stem}/__init__.py" in _code_by_path
        path = f"{stem}/__init__.py" if is_package else f"{stem}.py"
        if path not in _code_by_path:
            return None
        origin = f"{DATA_DIRECTORY}/{path}"
        spec = machinery.ModuleSpec(name, cls(name, origin), origin=origin, is_package=is_package)
        spec.has_location = True
        return spec

    def get_code(self, _: str) -> CodeType:
        return _code_by_path[self.path.removeprefix(f"{DATA_DIRECTORY}/")]


def mount_pack(name: str, content: Buffer) -> None:
    """Make the modules in `content` importable, and write its other files to `DATA_DIRECTORY`."""
    files = marshal.loads(content)
    if "code" in files:
        code_by_path, compiled_patterns = marshal.loads(files.pop("code"))
        _code_by_path.update(code_by_path)
        _compiled_patterns.update(compiled_patterns)
    for path, data in files.items():
        os.makedirs(os.path.dirname(f"{DATA_DIRECTORY}/{path}"), exist_ok=True)
        with open(f"{DATA_DIRECTORY}/{path}", "wb") as file:
            file.write(data)
    mounted_packs.add(name)


def read_data_file(path: str) -> bytes:
    """Return the file `path` of a mounted pack."""
    with open(f"{DATA_DIRECTORY}/{path}", "rb") as file:
        return file.read()


def _install_pattern_cache() -> None:
    """Make `re` use the packs' compiled patterns. Its own compiler is slow, being pure Python."""
    compiler = vars(import_module("re._compiler"))
    compile_source = compiler["compile"]

    def compile_pattern(pattern: object, flags: int = 0) -> object:
        if arguments := _compiled_patterns.get((pattern, flags)):
            return compiler["_sre"].compile(*arguments)
        return compile_source(pattern, flags)

    compiler["compile"] = compile_pattern


# In a browser this module is in the standard library's zip. The tracer imports it from source.
if isinstance(__spec__.loader, zipimporter):
    mount_pack("stdlib", __spec__.loader.get_data("stdlib.pack"))
    sys.meta_path.insert(0, _PackLoader)
    _install_pattern_cache()
