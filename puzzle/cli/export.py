"""The `narabe export` command."""

__lazy_modules__ = ["puzzle.export", "puzzle.site"]

from argparse import Namespace
from pathlib import Path

from puzzle.cli import Subparsers
from puzzle.cli.options import add_import_arguments, load_document, report_errors_for
from puzzle.core.document import Document
from puzzle.core.search import finish
from puzzle.export import package
from puzzle.export.registry import EXPORT_FORMATS
from puzzle.site import shell
from puzzle.site.puzzle_files import BadFileError, get_english_translator


def _run_export(options: Namespace) -> None:
    document = load_document(options)
    if options.out.exists() and options.out.samefile(options.file):
        raise BadFileError(f"{options.out}: this is the file to export; choose another name")
    export_format = EXPORT_FORMATS[options.to]
    if export_format.includes_test_key and document.is_test:
        with report_errors_for(options.file):
            document.require_key()
        warning = get_english_translator()(f"export.{options.to}_key")
        options.warnings.append(f"{options.file}: {warning}")
    if export_format.write_text:
        with report_errors_for(options.file):
            export = export_format.write_text(document, get_english_translator())
        options.warnings += [f"{options.file}: {warning}" for warning in export.warnings]
        options.out.write_bytes(export.text.encode())
    else:
        with report_errors_for(options.file):
            archive = _build_package(document, export_format.is_scorm)
        options.out.write_bytes(archive)


def _build_package(document: Document, is_scorm: bool) -> bytes:
    site_directory = shell.get_shell_directory()
    files = package.parse_player_listing((site_directory / package.PLAYER_LISTING).read_bytes())
    player_files = {file: (site_directory / file.site_path).read_bytes() for file in files}
    return finish(package.build_package(document, player_files, get_english_translator(), is_scorm))


def add_command(commands: Subparsers) -> None:
    descriptions = {
        name: export_format.cli_description
        for name, export_format in EXPORT_FORMATS.items()
        if export_format.cli_description
    }
    *leading, last = descriptions.values()
    command = commands.add_parser("export", help="write a package or a Moodle question bank")
    add_import_arguments(command)
    command.add_argument(
        "--to",
        required=True,
        choices=tuple(descriptions),
        help=", ".join([*leading, f"or {last}"]),
    )
    command.add_argument("-o", "--out", required=True, type=Path, help="the file to write")
    command.set_defaults(run=_run_export)
