"""Backbones and reductions with few labels: python -m benchmarks.images_pretrained [NAME ...]."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from benchmarks.common import print_header, print_row
from uncertainty import CautiousClassifier, GaussianClassifier, load_dataset
from uncertainty.arrays import Floats, Ints
from uncertainty.data.builtin import PICTURES_FILE
from uncertainty.data.images.backbone import Backbone
from uncertainty.data.images.image_set import ImageSet
from uncertainty.data.images.reduction import (
    DEFAULT_BACKBONE,
    PRINCIPAL_FEATURES,
    RANDOM_FEATURES,
    principal_axes,
    random_axes,
)
from uncertainty.parallel import one_blas_thread

# Images of each class: all, the table's, the new ones, and the labeled ones when there are few.
PER_CLASS, IN_TABLE, NEW, FEW = 60, 30, 10, 10
SPLITS = 50
# With 15 calibration rows a class, exact coverage is 14/16.
ALPHA = 0.125

# From the outputs for the table's images and for the others, and a seed.
Axes = Callable[[Floats, Floats, int], Floats]
REDUCTIONS: dict[str, Axes] = {
    "32 random": lambda table, _, seed: random_axes(table.shape[1], 32, seed),
    "64 random": lambda table, _, seed: random_axes(table.shape[1], RANDOM_FEATURES, seed),
    "32 by `--pca-from`": lambda _, others, seed: principal_axes(others, PRINCIPAL_FEATURES),
    "32 by PCA of the table": lambda table, _, seed: principal_axes(table, PRINCIPAL_FEATURES),
}


def pictures(per_class: int) -> tuple[ImageSet, Ints]:
    """The first shipped Fashion-MNIST pictures of each class, and their classes' codes."""
    with np.load(PICTURES_FILE) as archive:
        labels, pixels = load_dataset("fashion-mnist").y[archive["rows"]], archive["images"]
    classes, codes = np.unique(labels, return_inverse=True)
    rows = np.sort([np.flatnonzero(labels == label)[:per_class] for label in classes], axis=None)
    images = ImageSet(pixels[rows, ..., None], rows, labels[rows], np.zeros(len(rows), bool))
    return images, codes[rows]


def trial(outputs: Floats, codes: Ints, axes: Axes, seed: int) -> list[float]:
    """LDA's accuracy on new images with few labels and the table's; the sets' coverage and size."""
    random = np.random.default_rng(seed)
    order = np.array([random.permutation(np.flatnonzero(codes == c)) for c in np.unique(codes)]).T
    table, new, others = (part.ravel() for part in np.split(order, [IN_TABLE, IN_TABLE + NEW]))
    X = outputs @ axes(outputs[table], outputs[others], seed)
    fitting, aside = np.split(table, 2)
    few, whole, half = (
        GaussianClassifier("EEE").fit(X[rows], codes[rows])
        for rows in (order[:FEW].ravel(), table, fitting)
    )
    sets = CautiousClassifier(half).calibrate(X[aside], codes[aside]).predict_set(X[new], ALPHA)
    accuracies = [model.score(X[new], codes[new]) for model in (few, whole)]
    return [*accuracies, sets[np.arange(len(new)), codes[new]].mean(), sets.sum(axis=1).mean()]


def _outputs(name: str, images: ImageSet, cache: Path | None) -> Floats:
    if name == "pixels":
        return images.pixels.reshape(len(images), -1) / 255
    file = cache and cache / f"{name.replace('/', '--')}.npy"
    if file and file.exists():
        return np.asarray(np.load(file))
    backbone, start = Backbone(name), time.process_time()
    outputs = backbone.outputs(images, np.arange(len(images)))
    print(f"{name} takes {(time.process_time() - start) / len(images):.2f} CPU seconds an image.")
    if file:
        np.save(file, outputs)
    return outputs


def main() -> None:
    """Print a Markdown table of means over splits, each with its standard error."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[DEFAULT_BACKBONE, "microsoft/resnet-50"])
    parser.add_argument("--cache", type=Path, help="a folder that keeps the backbones' outputs")
    parser.add_argument("--splits", type=int, default=SPLITS)
    given = parser.parse_args()
    torch.set_num_threads(1)
    images, codes = pictures(PER_CLASS)
    outputs = {name: _outputs(name, images, given.cache) for name in [*given.names, "pixels"]}
    print_header("from", "features", f"{FEW} labels a class", str(IN_TABLE), "coverage", "set size")
    for name, values in outputs.items():
        for reduction, axes in REDUCTIONS.items():
            with one_blas_thread():
                runs = np.array([trial(values, codes, axes, s) for s in range(given.splits)]).T
            cells = (f"{r.mean():.3f} ± {r.std(ddof=1) / len(r) ** 0.5:.3f}" for r in runs)
            print_row([name, reduction, *cells])


if __name__ == "__main__":
    main()
