"""The cells of an Excel workbook, as text."""

import io
import warnings
import zipfile
from typing import Any

from ops.files.text import MAX_BYTES, Unreadable

MAX_UNPACKED_BYTES = 4 * MAX_BYTES
MAX_CELLS = 4_000_000
NOT_CALCULATED = "#UNCALCULATED!"
"""Stands for a formula that was saved without its result, which must not pass for empty."""


def read_sheets(data: bytes) -> list[list[list[str]]]:
    """The rows of each visible sheet."""
    try:
        import openpyxl
    except ImportError as error:
        raise Unreadable(
            "is an Excel workbook; install sagwan[xlsx] to read it, or save it as CSV"
        ) from error
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Unreadable(f"unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MiB")
        # openpyxl warns of styles and extensions that it drops, and only values matter here.
        with warnings.catch_warnings(action="ignore"):
            results = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
            visible = [sheet for sheet in results.worksheets if sheet.sheet_state == "visible"]
            return [_rows(sheet, formulas[sheet.title]) for sheet in visible]
    except Unreadable:
        raise
    except Exception as error:  # A damaged workbook fails in zipfile, zlib, XML or openpyxl.
        raise Unreadable(f"is not a readable xlsx workbook ({error})") from error


def _rows(results: Any, formulas: Any) -> list[list[str]]:
    # Some programs record too small a size, and openpyxl would stop there without a word.
    results.reset_dimensions()
    formulas.reset_dimensions()
    rows, cells = [], 0
    for row, sources in zip(results.iter_rows(), formulas.iter_rows(), strict=True):
        cells += len(row) + 1
        if cells > MAX_CELLS:
            raise Unreadable(f"has a sheet of more than {MAX_CELLS:,} cells")
        rows.append([_text(cell, source) for cell, source in zip(row, sources, strict=True)])
    return rows


def _text(cell: Any, source: Any) -> str:
    if cell.value is None:
        # A formula whose result is the empty text is saved with the type `str`.
        return NOT_CALCULATED if source.data_type == "f" and cell.data_type != "str" else ""
    if cell.data_type != "n":
        return str(cell.value)
    if "%" in cell.number_format:
        return f"{cell.value * 100:.15g}%"
    # Excel shows 15 digits, so 400 * 1.1 is 440 there.
    return f"{cell.value:.15g}" if isinstance(cell.value, float) else str(cell.value)
