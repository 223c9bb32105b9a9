"""Incremental XML parser that builds only the subtrees for which the caller has a handler."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ParserCreate

from puzzle.core.tasks import Task
from puzzle.errors import PuzzleError

# Deallocating a tree is recursive, and a stack overflow in the browser terminates Python.
MAX_DEPTH = 100
_MAX_DESCENDANTS = 50_000
_CHUNK_LENGTH = 8192
_MAX_CACHED_ROUTES = 1024

# Keyed by `parent/child`, without namespace prefixes. The root's parent is "". In a key for
# `on_complete`, the parent `*` matches any element.
type Handlers = Mapping[str, _Handler]
type _Handler = Callable[[Element], object]


def parse_elements(
    document: str | bytes,
    on_complete: Handlers,
    on_start: Handlers | None = None,
    keep_namespaces: bool = False,
) -> Task[None]:
    """Parse `document` in chunks, and yield the fraction parsed.

    An `on_complete` handler receives an element with its subtree, at its end tag. An `on_start`
    handler receives an element with attributes only, at its start tag. With `keep_namespaces`, the
    names in an element have the form `{uri}name`; otherwise tags have no prefix.

    Raises PuzzleError for an entity declaration or an excessive depth or descendant count, and
    ExpatError for malformed XML.
    """
    dispatcher = _ElementDispatcher(on_complete, on_start or {})
    parser = ParserCreate(namespace_separator="}" if keep_namespaces else None)
    parser.buffer_text = True
    parser.StartElementHandler = dispatcher.on_start_tag
    parser.EndElementHandler = dispatcher.on_end_tag
    parser.CharacterDataHandler = dispatcher.builder.data
    parser.EntityDeclHandler = _reject_entity
    for start in range(0, len(document), _CHUNK_LENGTH):
        yield start / len(document)
        parser.Parse(document[start : start + _CHUNK_LENGTH], False)
        dispatcher.root.clear()
    parser.Parse(document[:0], True)


def _qualify_name(name: str) -> str:
    """Convert expat's `uri}name` to ElementTree's `{uri}name`. Other names are unchanged."""
    return f"{{{name}" if "}" in name else name


def _reject_entity(*_: object) -> None:
    raise PuzzleError("xml_entities")


@dataclass(frozen=True, slots=True)
class _Route:
    """The names and the handlers of an element, which depend only on its tag and its parent's."""

    tag: str  # without a prefix or a namespace
    name: str  # as it is stored in a subtree
    on_complete: _Handler | None = None
    on_start: _Handler | None = None


class _ElementDispatcher:
    """Receives expat's events and calls the handlers."""

    def __init__(self, on_complete: Handlers, on_start: Handlers) -> None:
        @lru_cache(_MAX_CACHED_ROUTES)
        def get_route(parent_tag: str, name: str) -> _Route:
            tag = name.rpartition("}")[2].rpartition(":")[2]
            path = f"{parent_tag}/{tag}"
            handler = on_complete.get(path) or on_complete.get(f"*/{tag}")
            return _Route(
                tag, _qualify_name(name) if "}" in name else tag, handler, on_start.get(path)
            )

        self._get_route = get_route
        self._open_routes = [_Route("", "")]
        # Subtrees are built under `root`. Clearing it frees those that are complete.
        self.builder = TreeBuilder()
        self.root = self.builder.start("", {})
        self._subtree_depth = 0  # the depth of the open subtree's root, or 0 outside a subtree
        self._descendant_count = 0

    def on_start_tag(self, name: str, attributes: dict[str, str]) -> None:
        depth = len(self._open_routes)
        if depth > MAX_DEPTH:
            raise PuzzleError("xml_too_deep", maximum=MAX_DEPTH)
        route = self._get_route(self._open_routes[-1].tag, name)
        self._open_routes.append(route)
        if self._subtree_depth:
            self._descendant_count += 1
            if self._descendant_count > _MAX_DESCENDANTS:
                raise PuzzleError("xml_too_wide", maximum=_MAX_DESCENDANTS)
        elif route.on_complete:
            self._subtree_depth = depth
            self._descendant_count = 1
        else:
            if route.on_start:
                route.on_start(Element(route.tag, attributes))
            return
        if attributes and "}" in name:
            attributes = {_qualify_name(key): value for key, value in attributes.items()}
        self.builder.start(route.name, attributes)

    def on_end_tag(self, _: str) -> None:
        route = self._open_routes.pop()
        if self._subtree_depth:
            element = self.builder.end(route.name)
            if len(self._open_routes) == self._subtree_depth and route.on_complete:
                self._subtree_depth = 0
                route.on_complete(element)
