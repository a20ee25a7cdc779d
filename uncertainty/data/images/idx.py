"""IDX files, the format of MNIST and Fashion-MNIST."""

import gzip
import math
import re
import struct
import zlib
from pathlib import Path

import numpy as np

from uncertainty.arrays import Labels
from uncertainty.data.images.image_set import DEFAULT_FEATURES, ImageSet, Pixels, numbered
from uncertainty.errors import InputError

IMAGES_FILE = re.compile(r"(?P<part>.*)images(?P<mark>[-.])idx3-ubyte(\.gz)?")
UNSIGNED_BYTES = b"\0\0\x08"
GZIP = b"\x1f\x8b"

FASHION_CLASSES = (
    "T-shirt/top",
    "Trouser",
    "Pullover",
    "Dress",
    "Coat",
    "Sandal",
    "Shirt",
    "Sneaker",
    "Bag",
    "Ankle boot",
)
# Both sets have the same file names and no class names, so their first labels tell them apart.
FASHION_OPENINGS = ([9, 0, 0, 3, 0, 2, 7, 2, 5, 5], [9, 2, 1, 1, 6, 1, 4, 6, 5, 7])
MNIST_OPENINGS = ([5, 0, 4, 1, 9, 2, 1, 3, 1, 4], [7, 2, 1, 0, 4, 1, 4, 9, 5, 9])
MNIST_FEATURES = 6


def idx_files(candidates: list[Path]) -> list[Path]:
    """The files of images, the test part last. One that is both packed and unpacked counts once."""
    found = {_unpacked_name(path): path for path in candidates if IMAGES_FILE.fullmatch(path.name)}
    return sorted(found.values(), key=lambda path: (_is_test_part(path), path.name))


def read_idx(files: list[Path]) -> ImageSet:
    """The images in ``files``, with the labels from the file beside each."""
    parts = [_read_array(path, dimensions=3) for path in files]
    for path, part in zip(files, parts, strict=True):
        if part.shape[1:] != parts[0].shape[1:]:
            raise InputError(
                f"The images in {path} and {files[0]} differ in size: keep one set in a folder."
            )
    counts = [len(part) for part in parts]
    codes = np.concatenate([_read_labels(*pair) for pair in zip(files, counts, strict=True)])
    names = map(numbered, map(_unpacked_name, files), counts)
    return ImageSet(
        np.concatenate(parts)[..., None],
        np.concatenate(list(names)),
        _class_names(codes),
        np.repeat([_is_test_part(path) for path in files], counts),
        MNIST_FEATURES if codes[:10].tolist() in MNIST_OPENINGS else DEFAULT_FEATURES,
    )


def _unpacked_name(path: Path) -> str:
    return path.name.removesuffix(".gz")


def _is_test_part(path: Path) -> bool:
    return "t10k" in path.name or "test-images" in path.name


def _class_names(codes: Pixels) -> Labels:
    if codes[:10].tolist() in FASHION_OPENINGS and codes.max() < len(FASHION_CLASSES):
        return np.array(FASHION_CLASSES)[codes]
    return codes.astype(str)


def _read_labels(images_file: Path, count: int) -> Pixels:
    name = IMAGES_FILE.sub(r"\g<part>labels\g<mark>idx1-ubyte", images_file.name)
    for path in (images_file.with_name(name), images_file.with_name(f"{name}.gz")):
        if path.exists():
            labels = _read_array(path, dimensions=1)
            if len(labels) != count:
                raise InputError(
                    f"{path} has {len(labels):,} labels for the {count:,} images in "
                    f"{images_file.name}: use the two files of one set."
                )
            return labels
    raise InputError(f"{images_file} has no labels: put {name} beside it.")


def _read_array(path: Path, dimensions: int) -> Pixels:
    content = path.read_bytes()
    try:
        content = gzip.decompress(content) if content.startswith(GZIP) else content
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path} is truncated or damaged: get a new copy.") from error
    start = 4 + 4 * dimensions
    if not (UNSIGNED_BYTES + bytes([dimensions])).startswith(content[:4]):
        kind = "labels" if dimensions == 1 else "gray images"
        raise InputError(f"{path} is not an IDX file of {kind}: get a new copy.")
    if len(content) < start:
        raise InputError(f"{path} is truncated within its header: get a new copy.")
    shape = struct.unpack(f">{dimensions}I", content[4:start])
    if len(content) != (promised := start + math.prod(shape)):
        fault = "truncated" if len(content) < promised else "too long"
        raise InputError(
            f"{path} is {fault}: it has {len(content):,} bytes where its header promises "
            f"{promised:,}. Get a new copy."
        )
    if 0 in shape:
        raise InputError(f"{path} is empty: get a new copy.")
    return np.frombuffer(content, np.uint8, offset=start).reshape(shape)
