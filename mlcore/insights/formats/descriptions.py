"""Reading the categories: a JSON object of descriptions, or a folder of documents."""

from pathlib import Path
from typing import Any

from mlcore.corpus.decoding import FileError, read_lines
from mlcore.corpus.json_stream import read_json_values
from mlcore.errors import InputError

MAX_CATEGORIES = 1000
MAX_NAME = 200
_DOCUMENTS = (".txt", ".md")


def read_categories(path: Path, *, name: str = "") -> dict[str, list[str]]:
    """A folder holds NAME.txt, or a folder NAME of text files, for each category.

    `name` stands for the path, for an upload. One named NAME.txt describes that category alone.
    """
    try:
        if Path(name).suffix.lower() in _DOCUMENTS:
            return checked_categories({Path(name).stem: "\n".join(read_lines(path))})
        if path.is_dir():
            return checked_categories(_documents(path))
        values = [value for _, value in read_json_values(path)]
        return checked_categories(values[0] if len(values) == 1 else None)
    except FileError as error:
        raise (FileError(name, error.cause, error.line) if name else error) from None
    except InputError as error:
        raise FileError(name or path, str(error)) from None


def checked_categories(value: Any) -> dict[str, list[str]]:
    if not isinstance(value, dict) or not 0 < len(value) <= MAX_CATEGORIES:
        raise InputError(
            f"give 1 to {MAX_CATEGORIES:,} categories, as one JSON object such as "
            '{"billing": "Invoices and refunds"} or as a folder of .txt or .md files'
        )
    categories = {}
    for name, texts in value.items():
        documents = texts if isinstance(texts, list) else [texts or ""]
        if not all(isinstance(text, str) for text in documents):
            raise InputError(f"the description of {name[:MAX_NAME]!r} must be text")
        if not 0 < len(name.strip()) <= MAX_NAME:
            raise InputError(f"a category's name must have 1 to {MAX_NAME} characters")
        categories[name] = documents
    return categories


def _documents(folder: Path) -> dict[str, list[str]]:
    documents: dict[str, list[str]] = {}
    for file in sorted(folder.rglob("*")):
        parts = file.relative_to(folder).parts
        if file.suffix.lower() in _DOCUMENTS and not any(p.startswith(".") for p in parts):
            name = parts[0] if len(parts) > 1 else file.stem
            documents.setdefault(name, []).append("\n".join(read_lines(file)))
    return documents
