"""The binary version of CIFAR-10: each record is a label byte and three planes of 32 × 32."""

import re
from pathlib import Path

import numpy as np

from uncertainty.data.images.image_set import ImageSet, Pixels, numbered
from uncertainty.errors import InputError

BATCH_FILE = re.compile(r"(data_batch_\d+|test_batch)\.bin")
TEST_BATCH = "test_batch.bin"
NAMES_FILE = "batches.meta.txt"
SIDE = 32
RECORD = 1 + 3 * SIDE * SIDE
CLASSES = ("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck")
N_FEATURES = 16


def read_cifar(files: list[Path]) -> ImageSet:
    """The images in ``files``, with the class names that lie beside them or else CIFAR-10's."""
    classes = _class_names(files[0].with_name(NAMES_FILE))
    batches = {path.name: _read_records(path, len(classes)) for path in files}
    records = np.concatenate(list(batches.values()))
    return ImageSet(
        np.ascontiguousarray(records[:, 1:].reshape(-1, 3, SIDE, SIDE).transpose(0, 2, 3, 1)),
        np.concatenate([numbered(name, len(batch)) for name, batch in batches.items()]),
        np.array(classes)[records[:, 0]],
        np.concatenate([[name == TEST_BATCH] * len(batch) for name, batch in batches.items()]),
        N_FEATURES,
    )


def _class_names(path: Path) -> list[str]:
    lines = path.read_text("utf-8-sig", "replace").splitlines() if path.exists() else CLASSES
    if not (names := [line.strip() for line in lines if line.strip()]):
        raise InputError(f"{path} is empty: give it one class name a line, or delete it.")
    return names


def _read_records(path: Path, n_classes: int) -> Pixels:
    content = path.read_bytes()
    if not content or len(content) % RECORD:
        raise InputError(
            f"{path} is truncated: it has {len(content):,} bytes, and a batch is one or more "
            f"records of {RECORD:,}. Get a new copy."
        )
    records = np.frombuffer(content, np.uint8).reshape(-1, RECORD)
    if (label := records[:, 0].max()) >= n_classes:
        raise InputError(
            f"{path} has the label {label}, but there are only {n_classes} class names: "
            f"get a new copy of it and of {NAMES_FILE}."
        )
    return records
