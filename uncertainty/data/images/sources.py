"""Find out what kind of source a path is, and read it."""

from collections.abc import Callable
from pathlib import Path

from uncertainty.data.images.cifar import BATCH_FILE, read_cifar
from uncertainty.data.images.folders import read_folder, visible_entries
from uncertainty.data.images.idx import idx_files, read_idx
from uncertainty.data.images.image_set import UNKNOWN_DEPTHS, Depths, ImageSet, Shape, conformed
from uncertainty.errors import InputError

FOLDER_SIDE = 32


def read_images(
    source: Path,
    size: tuple[int, int] | None = None,
    on_image: Callable[[int, int], None] = lambda done, total: None,
    depths: Depths = UNKNOWN_DEPTHS,
    *,
    files_only: bool = False,
) -> ImageSet:
    """The images in IDX files, CIFAR-10 batches or image files.

    ``size`` is a height and a width. Without it, or if it is for ``files_only``, the first two
    keep their own. The ``depths`` that are not known are found from the image files.
    """
    try:
        if not source.exists():
            raise InputError(f"There is no {source}: give a folder of images.")
        candidates = visible_entries(source) if source.is_dir() else [source]
        if files := idx_files(candidates):
            images = read_idx(files)
        elif files := [path for path in candidates if BATCH_FILE.fullmatch(path.name)]:
            images = read_cifar(files)  # In the order of their names, the test batch is last.
        elif source.is_dir():
            return read_folder(source, *(size or (FOLDER_SIDE, FOLDER_SIDE)), on_image, depths)
        else:
            raise InputError(
                f"{source} is not named like IDX images (train-images-idx3-ubyte.gz) or a CIFAR-10 "
                "batch (data_batch_1.bin): give a folder, and unpack an archive first."
            )
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"Cannot read {error.filename or source}: {reason}.") from error
    if size is None or files_only:
        return images
    return conformed(images, Shape(*size, images.shape.channels))
