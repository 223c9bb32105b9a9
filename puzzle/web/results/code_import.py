"""Reads result codes and quizzes from pasted text or files, and stores each code with its quiz."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from puzzle.core.document import Document
from puzzle.core.markup import to_plain_text
from puzzle.errors import PuzzleError
from puzzle.formats import link, result_code, text
from puzzle.grading import routing
from puzzle.grading.routing import Routing
from puzzle.messages import Translator
from puzzle.storage import results
from puzzle.storage.draft_library import DraftLibrary
from puzzle.storage.results_library import ResultsLibrary
from puzzle.web.browser import packs
from puzzle.web.browser.context import Context
from puzzle.web.browser.controls import run_with_progress_bar
from puzzle.web.browser.dom import Js
from puzzle.web.pages.built_in import read_index
from puzzle.web.storage.service import LibraryService

_MAX_LINK_COUNT = 50
_LINK = re.compile(r"#(v[0-9]+\.\S+)")


class ImportInput(NamedTuple):
    codes: Sequence[str]
    documents: Sequence[Document] = ()  # from links, or parsed from files without codes


def get_title(translate: Translator, document: Document) -> str:
    return to_plain_text(document.get_display_name(translate), has_math=document.has_math)


def format_summary(translate: Translator, summary: Routing) -> str:
    """Return how many codes were added, or an empty string if none found its quiz."""
    if not summary.added_counts:
        return ""
    return translate(
        "results.added", new=sum(summary.added_counts.values()), old=summary.known_count
    )


def read_text(pasted_text: str) -> ImportInput:
    """Return the codes and the linked quizzes. Without codes, a bad link raises PuzzleError."""
    codes = result_code.find_codes(pasted_text)
    documents = []
    for fragment in list(dict.fromkeys(_LINK.findall(pasted_text)))[:_MAX_LINK_COUNT]:
        try:
            documents.append(link.decode(fragment))
        except PuzzleError:
            if not codes:
                raise
    return ImportInput(codes, documents)


class CodeImporter:
    """Codes whose quiz is unknown stay in `pending_codes`, and are tried again at each import."""

    def __init__(self, context: Context, service: LibraryService, progress_bar: Js) -> None:
        self._context = context
        self._library = service.library
        self._progress_bar = progress_bar
        self.pending_codes: Sequence[str] = ()
        self.keyless_quiz: Document | None = None  # as in `Routing`

    async def read_files(self, files: Sequence[Js], expects_quiz: bool) -> ImportInput:
        """Read `files`. One without codes is a quiz, if `expects_quiz` or if codes are pending."""
        loader = self._context.loader
        await packs.load_module(loader, "puzzle.grading.responses")
        file_readers = await packs.load_module(loader, "puzzle.web.browser.file_readers")
        from puzzle.grading import responses  # noqa: PLC0415

        codes: list[str] = []
        other_files = []
        for file in files:
            responses.check_size(file.size)
            data = (await file.arrayBuffer()).to_bytes()
            await file_readers.load_readers(loader, file.name, data)
            file_text = await run_with_progress_bar(
                responses.extract_text(data), self._progress_bar
            )
            file_codes = result_code.find_codes(file_text)
            codes += file_codes
            if not file_codes:
                other_files.append((file.name, data))
        documents: list[Document] = []
        for name, data in other_files if expects_quiz or codes or self.pending_codes else ():
            try:
                task = responses.load_quiz_candidates(name, data)
                documents += await run_with_progress_bar(task, self._progress_bar)
            except PuzzleError:
                if not codes:
                    raise
        return ImportInput(codes, documents)

    async def import_input(self, supplied: ImportInput, open_id: str) -> Routing:
        """Route the pending codes and those of `supplied`. See `routing.route_codes`.

        Raises PuzzleError if `supplied` has no codes, and no quiz that a pending code is for.
        """
        if not (supplied.codes or supplied.documents):
            raise PuzzleError("no_codes")
        previous_keyless_quiz = self.keyless_quiz
        summary = await self.route_codes(supplied, open_id)
        has_new_keyless_quiz = self.keyless_quiz is not previous_keyless_quiz
        if not (supplied.codes or summary.added_counts or has_new_keyless_quiz):
            raise PuzzleError("not_their_quiz")
        return summary

    async def route_codes(self, supplied: ImportInput, open_id: str = "") -> Routing:
        task = routing.route_codes(
            ResultsLibrary(self._library),
            results.merge_codes(self.pending_codes, supplied.codes),
            self._iterate_candidates(supplied.documents),
            partial(get_title, self._context.translate),
            open_id,
        )
        summary = await run_with_progress_bar(task, self._progress_bar)
        self.pending_codes = summary.pending_codes
        self.keyless_quiz = summary.keyless_quiz
        return summary

    def _iterate_candidates(self, supplied: Sequence[Document]) -> Iterator[Document]:
        """Yield `supplied` before any draft, whose answer key may have been edited since."""
        if self.keyless_quiz:
            yield self.keyless_quiz
        yield from supplied
        yield from DraftLibrary(self._library).iterate_documents()
        for puzzle in read_index(self._context.loader.puzzles).values():
            yield from map(text.parse, puzzle.texts.values())
