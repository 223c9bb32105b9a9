"""Text decoding. Unicode is recognized here, so that only other encodings need chardet."""

import codecs

from puzzle.errors import PuzzleError

# One string, because the build ships a codec with each module that has its name as a literal.
_ENCODING_NAMES = "utf-8 utf-16 cp932 cp1252"
ENCODINGS = tuple(_ENCODING_NAMES.split())
# Downloaded, with the legacy codecs, for text that is not Unicode.
DETECTOR_MODULE = "puzzle.formats.files.encoding_detection"

_CONTROL_BYTES = bytes((*range(0x09), *range(0x0E, 0x1A), *range(0x1B, 0x20)))


def detect_unicode(data: bytes) -> str:
    """Return "utf-16" if `data` has its byte order mark, "utf-8" for UTF-8 text, or else ""."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "" if data.startswith(codecs.BOM_UTF32_LE) else "utf-16"
    try:
        data.decode()
    except UnicodeDecodeError:
        return ""
    return "utf-8" if len(data.translate(None, _CONTROL_BYTES)) == len(data) else ""


def decode(data: bytes, encoding: str = "") -> tuple[str, str]:
    """Return the decoded text and the encoding used. An empty `encoding` is detected.

    Raises PuzzleError if `data` cannot be decoded.
    """
    codec_name = encoding or detect_unicode(data)
    if not codec_name:
        from puzzle.formats.files import encoding_detection  # noqa: PLC0415

        codec_name = encoding_detection.detect_encoding(data)
    if codec_name in ("ascii", "utf-8-sig"):
        codec_name = "utf-8"
    try:
        return data.decode(codec_name).removeprefix("\ufeff"), codec_name
    except (UnicodeError, LookupError) as error:
        raise PuzzleError("file_not_text") from error
