"""Image files: in one subfolder per class, or loose and without classes."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from uncertainty.data.images.deep import COLOR, GRAY_16, GRAY_32
from uncertainty.data.images.files import SUFFIXES, as_shown, opened
from uncertainty.data.images.image_set import (
    LEAST_BITS,
    MOST_BITS,
    Depths,
    ImageSet,
    Pixels,
    resized,
)
from uncertainty.errors import InputError, listed

USUAL_BITS = (8, 10, 12, 14, 16)
# Gray and color share a scale, since some programs save a picture without color as gray.
CONTAINERS = {GRAY_16: 16, COLOR: 16, GRAY_32: 32}
# What white of 12 bits comes to when it is read as 16.
NEARLY_BLACK = 16


def visible_entries(folder: Path) -> list[Path]:
    """What is in a folder, in order, without what operating systems leave there."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))


def read_folder(
    folder: Path, height: int, width: int, on_image: Callable[[int, int], None], depths: Depths
) -> ImageSet:
    """Every image at one size. They get one channel if all are gray."""
    entries = visible_entries(folder)
    class_folders = [path for path in entries if path.is_dir()]
    files = [path for sub in class_folders for path in _class_files(sub)] or _images_among(entries)
    if not files:
        raise InputError(
            f"{folder} holds no IDX files, CIFAR-10 batches or images ({', '.join(SUFFIXES)}): "
            "give a folder that does, with the images in one subfolder per class."
        )
    pixels = np.empty((len(files), height, width, 3), np.uint8)
    notes = []
    used, found = _read_files(files, pixels, depths, on_image)
    for kind, bits in found.items():
        if bits < MOST_BITS:
            notes.append(
                f"No value in the {kind}-bit images is above {2**bits - 1:,}, so that is taken for "
                f"white: set --bits if they use more than {bits}."
            )
    if any(depths) and pixels.max() <= NEARLY_BLACK:
        notes.append(
            "All images are nearly black with the bits of the network or of --bits: set --bits if "
            "they use fewer."
        )
    gray = all((image == image[..., :1]).all() for image in pixels)
    entries += [path for sub in class_folders for path in visible_entries(sub)]
    skipped = [_name(path, folder) for path in sorted(set(entries) - {*files, *class_folders})]
    if skipped:
        notes.append(f"Skipped, as not images of a class: {listed(skipped, 5)}.")
    return ImageSet(
        pixels[..., :1].copy() if gray else pixels,
        np.array([_name(path, folder) for path in files]),
        np.array([_name(path.parent, folder) for path in files]) if class_folders else None,
        np.zeros(len(files), bool),
        notes=tuple(notes),
        depths=used,
    )


def _read_files(
    files: list[Path], pixels: Pixels, depths: Depths, on_image: Callable[[int, int], None]
) -> tuple[Depths, dict[int, int]]:
    """Fill ``pixels``. Returns the depths used, and those that had to be found, by container.

    Deep images wait until the brightest is known, so that all get one scale and dark ones stay so.
    """
    size, known = pixels.shape[1:3], depths._asdict()
    waiting, found = [], dict[int, int]()
    for row, path in enumerate(files):
        with opened(path) as picture:
            if picture.depth is None:
                pixels[row] = resized(as_shown(picture, LEAST_BITS), *size)
            elif bits := known[picture.depth]:
                pixels[row] = resized(as_shown(picture, bits), *size)
            else:
                kind, brightest = CONTAINERS[picture.depth], picture.brightest()
                needed = next(bits for bits in USUAL_BITS if brightest < 2**bits)
                found[kind] = max(found.get(kind, 0), needed)
                waiting.append((row, kind))
        on_image(row + 1 - len(waiting), len(files))
    for done, (row, kind) in enumerate(waiting, len(files) - len(waiting) + 1):
        with opened(files[row]) as picture:
            pixels[row] = resized(as_shown(picture, found[kind]), *size)
        on_image(done, len(files))
    used = {name: bits or found.get(CONTAINERS[name], 0) for name, bits in known.items()}
    return Depths(**used), found


def _name(path: Path, folder: Path) -> str:
    """A file system allows names that UTF-8 cannot write."""
    return path.relative_to(folder).as_posix().encode(errors="backslashreplace").decode()


def _images_among(entries: list[Path]) -> list[Path]:
    return [path for path in entries if path.suffix.lower() in SUFFIXES and not path.is_dir()]


def _class_files(class_folder: Path) -> list[Path]:
    if not (files := _images_among(visible_entries(class_folder))):
        raise InputError(
            f"{class_folder} holds no images ({', '.join(SUFFIXES)}). Each subfolder is taken for "
            "a class: remove this one, or give the folder whose subfolders hold the images."
        )
    return files
