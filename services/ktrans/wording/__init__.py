"""Memory and glossary files, as spreadsheets and CAT tools save them."""

from ktrans.wording.reading import read_wording
from ktrans.wording.writing import TranslationRow, check_rows_path, write_rows, write_tmx

__all__ = ["TranslationRow", "check_rows_path", "read_wording", "write_rows", "write_tmx"]
