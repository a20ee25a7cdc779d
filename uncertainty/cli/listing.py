"""Which files of a folder a command wrote, so that writing it again leaves all others alone."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from uncertainty.errors import InputError

LISTING = "files.txt"
_VERSION_1 = "Uncertainty Maps wrote these files, and may replace them:"  # Names only.
_VERSION_2 = (
    "Uncertainty Maps wrote these files, and replaces those that are unchanged (version 2):"
)
# What a new repository or a file manager puts into a folder that is otherwise empty.
_FITTINGS = (".", "CNAME", "README", "LICENSE", "Thumbs.db")


def _digest(path: Path) -> str:
    """The same for both kinds of line ending, since Git may change them."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()


def _files_in(folder: Path) -> Iterator[str]:
    files = (path for path in folder.rglob("*") if path.is_symlink() or not path.is_dir())
    return (path.relative_to(folder).as_posix() for path in files)


def _is_plain(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


def written_in(out: str, folder: Path) -> dict[str, str]:
    """The digest that each of our files had. A folder that is in other use is refused."""
    if not folder.exists():
        return {}
    if not folder.is_dir():
        raise InputError(f"{out} is not a folder: choose another path.")
    signature, *lines = [""]
    if (listing := folder / LISTING).is_file():
        signature, *lines = listing.read_text(encoding="utf-8", errors="replace").split("\n")
    if signature == _VERSION_2:
        return {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    if signature == _VERSION_1:  # Its files were written before it, so a later one has been edited.
        names, time = {*lines} & {*_files_in(folder)}, listing.stat().st_mtime
        paths = {name: folder / name for name in names if _is_plain(folder / name)}
        return {k: _digest(one) if one.stat().st_mtime <= time else "" for k, one in paths.items()}
    for name in sorted(one.name for one in folder.iterdir() if not one.name.startswith(_FITTINGS)):
        raise InputError(
            f"{out} holds {name}, which this command did not write: choose a new or empty folder."
        )
    return {}


def complete(draft: Path, out: str, folder: Path) -> list[str]:
    """Give ``draft`` its listing, and all in ``folder`` that is somebody else's or was edited.

    Return the names of those that were ours once, or that stand in for a new file.
    """
    written, listed = written_in(out, folder), {k: _digest(draft / k) for k in _files_in(draft)}
    there = {*_files_in(folder)} - {LISTING}
    plain = {name for name in there if _is_plain(folder / name)}
    ours = {
        name
        for name in plain & {*written, *listed}
        if _digest(folder / name) in (written.get(name), listed.get(name))
    }
    kept = there - ours
    changed = sorted(kept & {*written, *listed})
    for name in kept & listed.keys():
        (draft / name).unlink()
        del listed[name]
    # A page that stays keeps the styles and the data that it loads.
    pages = [(folder / name).read_bytes() for name in kept & plain if name.endswith(".html")]
    stale = (name for name in ours - listed.keys() if not name.endswith(".html"))
    kept |= {name for name in stale if any(name.encode() in page for page in pages)}
    listed |= {name: written[name] for name in kept & written.keys()}
    if folder.exists():
        _carry(folder, draft, {folder / name for name in (there - kept) | {LISTING}})
    lines = [_VERSION_2, *(f"{listed[name]}  {name}" for name in sorted(listed)), ""]
    (draft / LISTING).write_text("\n".join(lines), encoding="utf-8")
    return changed


def _carry(folder: Path, draft: Path, but: set[Path]) -> None:
    """Nothing is moved, so a run that is killed loses nothing."""

    def left_out(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(parent, name) in but]

    def link(source: str, place: str) -> None:
        if Path(place).exists():
            raise InputError(f"{source} is in the way of a folder of that name: move it.")
        try:
            os.link(source, place)
        except OSError:  # Some drives have no hard links.
            shutil.copy2(source, place)

    shutil.copytree(
        folder, draft, symlinks=True, ignore=left_out, copy_function=link, dirs_exist_ok=True
    )
