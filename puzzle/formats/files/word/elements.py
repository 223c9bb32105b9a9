"""Helpers for mammoth's XML elements, whose names have the standard prefixes, such as `w:p`."""

from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from mammoth.docx import office_xml, xmlparser

# mammoth has no type annotations.
type WordElement = Any

_PREFIXES_BY_URI = {uri: prefix for prefix, uri in office_xml._namespaces}


def convert_element(element: Element) -> WordElement:
    """Return mammoth's form of `element`, whose names must have their namespaces.

    The result is that of `office_xml.read`, which would serialize and parse `element` again.
    """
    children = [xmlparser.text(element.text)] if element.text else []
    for child in element:
        converted = convert_element(child)
        if converted.name == "mc:AlternateContent":
            children += converted.find_child_or_null("mc:Fallback").children
        else:
            children.append(converted)
        if child.tail:
            children.append(xmlparser.text(child.tail))
    attributes = {_convert_name(name): value for name, value in element.items()}
    return xmlparser.XmlElement(_convert_name(element.tag), attributes, children)


@lru_cache(maxsize=1024)
def _convert_name(name: str) -> str:
    """Replace the `{uri}` of `name` with its standard prefix, if it has one."""
    uri, _, local_name = name[1:].rpartition("}")
    return f"{_PREFIXES_BY_URI[uri]}:{local_name}" if uri in _PREFIXES_BY_URI else name


def find_descendant(element: WordElement, *path: str) -> WordElement:
    """Return the descendant at `path`, or mammoth's null element."""
    for name in path:
        element = element.find_child_or_null(name)
    return element


def get_value(element: WordElement, *path: str) -> str:
    """Return the `w:val` attribute of the descendant at `path`, or "" if there is none."""
    return str(find_descendant(element, *path).attributes.get("w:val", ""))


def get_child_elements(element: WordElement) -> list[WordElement]:
    return [child for child in element.children if isinstance(child, xmlparser.XmlElement)]


def get_inner_text(element: WordElement) -> str:
    """Return the content of the text elements (`t` and `w:instrText`) in `element`."""
    if get_local_name(element) in ("t", "instrText"):
        return "".join(getattr(child, "value", "") for child in element.children)
    return "".join(map(get_inner_text, get_child_elements(element)))


def get_local_name(element: WordElement) -> str:
    """Return the name of `element` without its prefix or namespace. The null element has none."""
    return str(getattr(element, "name", "")).rpartition("}")[2].rpartition(":")[2]


def create_text_run(text: str) -> WordElement:
    text_element = xmlparser.element("w:t", children=[xmlparser.text(text)])
    return xmlparser.element("w:r", children=[text_element])
