"""Which files are lessons, however an editor has named and encoded them."""

import codecs
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from cachetools.func import ttl_cache

from uncertainty.app.lessons.lines import Mistake
from uncertainty.figures.locations import ASSETS

MORE_LESSONS = "UNCERTAINTY_MAPS_LESSONS"
SECONDS_KEPT = 5.0  # Until our own lessons are looked at again.
_SUFFIX = re.compile(r"\.(md|markdown)(\.txt)?$", re.IGNORECASE)  # Notepad adds .txt, unseen.
_DOCUMENT = re.compile(r"\.md\.(rtf|docx?|odt|html)$", re.IGNORECASE)


def _files(folder: Path) -> list[Path]:
    """Without the hidden ones that editors and macOS leave beside a file."""
    return sorted(path for path in folder.glob("[!.~]*") if not path.is_dir())


def stem_of(path: Path) -> str:
    return _SUFFIX.sub("", path.name)


def _id_of(stem: str) -> str:
    """The name without its leading number, so that reordering keeps links working."""
    return re.sub(r"^\d+-", "", stem)


def _lessons_in(folder: Path) -> dict[Path, str]:
    return {path: _id_of(stem_of(path)) for path in _files(folder) if _SUFFIX.search(path.name)}


_lately_in = ttl_cache(1, SECONDS_KEPT)(_lessons_in)


def bundled_files() -> dict[Path, str]:
    """Ours, with their ids."""
    return _lately_in(ASSETS / "lessons")


def lesson_files() -> list[tuple[str, Path]]:
    """Each lesson's id and file, in the order of the files' names."""
    own = _lessons_in(Path(folder)) if (folder := os.environ.get(MORE_LESSONS)) else {}
    return [(id_, path) for files in (bundled_files(), own) for path, id_ in files.items()]


def folder_problems() -> Iterator[tuple[str, str]]:
    """A sentence for each file that is meant as a lesson but is none, after its likely id."""
    if not (folder := os.environ.get(MORE_LESSONS)):
        return
    paths = _files(Path(folder))
    others = [path for path in paths if not _SUFFIX.search(path.name)]
    for path in filter(_is_meant_as_lesson, others):
        stem = path.name.partition(".")[0]
        yield (
            _id_of(stem),
            f"The file {path.name} is left out: save it as plain text, as {stem}.md.",
        )
    if paths == others:
        yield "", f"{MORE_LESSONS} names {folder}, which is no folder with .md files."


def _is_meant_as_lesson(path: Path) -> bool:
    if path.suffix.lower() in ("", ".txt", ".toml"):
        with suppress(OSError), path.open("rb") as file:
            return file.read(6).removeprefix(codecs.BOM_UTF8).startswith(b"+++")
    return bool(_DOCUMENT.search(path.name))


def text_of(path: Path) -> str:
    with path.open("rb") as file:
        is_wide = file.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    try:
        return path.read_text(encoding="utf-16" if is_wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Mistake(line, "A letter cannot be read: save the file as UTF-8.").refusal() from error
