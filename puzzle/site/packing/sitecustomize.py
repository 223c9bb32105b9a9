"""Runs first in Pyodide. Stubs out modules that Narabe never uses, to shorten start-up."""

import pack_importer  # noqa: F401  # It provides the modules that follow.

# isort: split
import _thread
import gc
import site
import sys
from collections import UserString
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any, ClassVar

# Start-up creates little garbage. The entry points enable collection again.
gc.disable()

_modules: dict[str, Any] = sys.modules

# Libraries tolerate a missing `ssl`, and a browser has no sockets.
_modules["ssl"] = None


class _UnusedModule:
    """A module whose every public name is None."""

    def __getattr__(self, name: str) -> None:
        if name.startswith("__"):
            raise AttributeError(name)


# PyScript imports these on every page, and with them the table of HTML entities. We use none.
for _name in ("display", "events", "fetch", "storage", "websocket", "workers"):
    _modules[f"pyscript.{_name}"] = _UnusedModule()


# Libraries import this for URLs that we never let them open, and with it http, email and socket.
_modules["urllib.request"] = _UnusedModule()

# `inspect` defines its `CO_*` constants from these names of the bits of `co_flags`.
_CODE_FLAG_NAMES = {
    0x1: "OPTIMIZED",
    0x2: "NEWLOCALS",
    0x4: "VARARGS",
    0x8: "VARKEYWORDS",
    0x10: "NESTED",
    0x20: "GENERATOR",
    0x80: "COROUTINE",
    0x100: "ITERABLE_COROUTINE",
    0x200: "ASYNC_GENERATOR",
}


class _AsyncioStubFinder:
    """While asyncio is imported, stubs the modules that only its unused features need."""

    _ASYNCIO_SUBMODULES = (
        "base_events",
        "graph",
        "protocols",
        "queues",
        "runners",
        "streams",
        "subprocess",
        "taskgroups",
        "threads",
        "transports",
        "unix_events",
    )
    _STUB_ATTRIBUTES: ClassVar[dict[str, dict[str, object]]] = {
        "_colorize": {},
        "concurrent.futures": {
            name: name for name in ("FIRST_COMPLETED", "FIRST_EXCEPTION", "ALL_COMPLETED")
        },
        "dis": {"COMPILER_FLAG_NAMES": _CODE_FLAG_NAMES},
        "logging": {"DEBUG": 10, "getLogger": str},
        "signal": {},
        "socket": {"AF_UNSPEC": 0, "AI_PASSIVE": 1},
        "subprocess": {"PIPE": -1},
        "threading": {"local": _thread._local, "Lock": _thread.allocate_lock},
    }

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        is_submodule = (
            name.startswith("asyncio.")
            and name.removeprefix("asyncio.") in self._ASYNCIO_SUBMODULES
        )
        return ModuleSpec(name, self) if is_submodule or name in self._STUB_ATTRIBUTES else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__

        def get_real_attribute(attribute: str) -> object:
            if attribute.startswith("__"):
                raise AttributeError(attribute)
            return getattr(import_module(name), attribute)

        attributes = (
            {**self._STUB_ATTRIBUTES[name], "__getattr__": get_real_attribute}
            if name in self._STUB_ATTRIBUTES
            else {}
        )
        vars(module).update(attributes, __all__=())

    def install_stubs(self) -> None:
        sys.meta_path.insert(0, self)
        asyncio = import_module("asyncio")
        sys.meta_path.pop(0)
        vars(asyncio)["run"] = None  # Pyodide reads this, and then replaces it.
        asyncio.unix_events._DefaultEventLoopPolicy = asyncio.events._BaseDefaultEventLoopPolicy
        for name in self._STUB_ATTRIBUTES:  # Later imports get the real modules.
            _modules.pop(name, None)


class _PreludePath:
    """Replaces `pathlib.Path` in PyScript's prelude, which writes source that the packs hold."""

    def __init__(self, _: str) -> None:
        _modules.pop("pathlib", None)  # Later imports get the real module.

    def mkdir(self, **_: object) -> None:
        pass

    def write_text(self, _: str, encoding: str) -> None:
        pass


class _PackageLoaderStub:
    """Replaces Pyodide's package loader, which imports shutil and every archive format."""

    def __init__(self) -> None:
        # Pyodide calls `__str__` on these from JavaScript, where a plain string has none.
        self.SITE_PACKAGES = UserString(site.getsitepackages()[0])
        self.DSO_DIR = UserString("/usr/lib")

    def init_loaded_packages(self) -> None:
        pass


_AsyncioStubFinder().install_stubs()
_modules["pathlib"] = SimpleNamespace(Path=_PreludePath)
_modules["pyodide._package_loader"] = _PackageLoaderStub()
