"""Write a table of features from images: train a small network, and leave out the images that it
trained or stopped on, or take them from a pretrained backbone. Needs PyTorch.
"""

import argparse
import sys
from contextlib import nullcontext
from importlib import import_module
from pathlib import Path
from types import ModuleType

import pandas as pd
from joblib import effective_n_jobs

from uncertainty.arrays import Floats, Ints
from uncertainty.cli.models import warnings_as_notes
from uncertainty.cli.output import Show, progress, say, say_notes
from uncertainty.cli.own_files import FEATURES
from uncertainty.cli.sources import about
from uncertainty.cli.workers import add_jobs_flag, check_jobs
from uncertainty.cli.writing import add_force_flag, network_file, whole_file
from uncertainty.data.csv_text import csv_text
from uncertainty.data.images.image_set import (
    LEAST_BITS,
    MOST_BITS,
    UNKNOWN_DEPTHS,
    Depths,
    ImageSet,
    conformed,
)
from uncertainty.data.images.reduction import (
    DEFAULT_BACKBONE,
    PRINCIPAL_FEATURES,
    RANDOM_FEATURES,
    Reduction,
    holds_reduction,
    reduction_from,
)
from uncertainty.data.images.saved import SavedNetwork, read_arrays, read_network
from uncertainty.data.images.sources import FOLDER_SIDE, read_images
from uncertainty.data.images.split import DEFAULT_HELD_OUT, split_images, unseen_rows
from uncertainty.errors import InputError, whole_number

DEFAULTS = {"epochs": 10, "patience": 4, "seed": 0}
LEAST = {"epochs": 1, "patience": 1, "seed": 0, "n_features": 1, "size": 4}
MOST = {"n_features": 256, "size": 128}
TRAINING_FLAGS = (*LEAST, "held_out", "save_network")
BACKBONE_FLAGS = ("n_features", "seed", "save_network")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("source", metavar="SOURCE", help="a folder of IDX files, CIFAR-10 batches or class folders")
    add("--out", required=True, metavar="FILE.csv", help="written whole or not at all")
    add_force_flag(parser)
    add("--network", metavar="FILE.npz", help="apply this saved network; classes are optional")
    add(
        "--bits",
        type=int,
        metavar="N",
        help="the bits in use in files of 16 or 32; by default the network's, or as found",
    )
    add_jobs_flag(parser)
    add = parser.add_argument_group(
        "a pretrained backbone",
        f"It trains nothing. Of the flags below, it takes --save-network, --seed and --n-features "
        f"(default: {RANDOM_FEATURES}, or {PRINCIPAL_FEATURES} with --pca-from).",
    ).add_argument
    add(
        "--pretrained",
        nargs="?",
        const=DEFAULT_BACKBONE,
        metavar="NAME",
        help=f"a folder, or a model to download from huggingface.co; alone: {DEFAULT_BACKBONE}",
    )
    add("--pca-from", metavar="OTHERS", help="fit the reduction on these images, not the table's")
    add = parser.add_argument_group("training").add_argument
    add("--save-network", metavar="FILE.npz", help="keep the network for new images")
    for name, text in {
        "n-features": "default: 6 for MNIST, 16 for CIFAR-10, else 8",
        "size": f"resize to N × N pixels; default: {FOLDER_SIDE} for image files",
        "epochs": f"the most passes over the images; default: {DEFAULTS['epochs']}",
        "patience": f"stop after N epochs without gain; default: {DEFAULTS['patience']}",
        "seed": f"fixes the split and the training; default: {DEFAULTS['seed']}",
    }.items():
        add(f"--{name}", type=int, metavar="N", help=text)
    add(
        "--held-out",
        type=float,
        metavar="SHARE",
        help=f"kept for the table; default: the source's test images, or else {DEFAULT_HELD_OUT}",
    )


def run(given: argparse.Namespace) -> None:
    _settle_flags(given)
    torch = _extra("torch", "features needs PyTorch")
    torch.set_num_threads(min(effective_n_jobs(given.jobs), effective_n_jobs(-1)))
    with (
        warnings_as_notes(),
        progress() as show,
        whole_file(given.out, FEATURES, force=given.force) as draft,
    ):
        reduction = _saved_reduction(given)
        if reduction or given.pretrained is not None:
            images, rows, features = _from_backbone(given, reduction, show)
            fitted = "The principal axes were fitted"
        else:
            images, rows, features = _from_network(given, show)
            fitted = "The network trained or stopped"
        columns = {"image": list(map(csv_text, images.names[rows]))}
        for number, values in enumerate(features.T.tolist(), 1):
            columns[f"feature_{number}"] = [f"{value:.6g}" for value in values]
        if images.labels is not None:
            columns["class"] = list(map(csv_text, images.labels[rows]))
        pd.DataFrame(columns, dtype=object).to_csv(draft, index=False, lineterminator="\n")
    n_seen = len(images) - len(rows)
    left_out = f" {fitted} on the other {n_seen:,}." if n_seen else ""
    say(f"Wrote {features.shape[1]} features of {len(rows):,} images to {given.out}.{left_out}")


def _settle_flags(given: argparse.Namespace) -> None:
    """Refuse bad values and flags without effect, then fill in the defaults."""
    check_jobs(given)
    if given.bits is not None and not LEAST_BITS <= given.bits <= MOST_BITS:
        raise InputError(f"--bits must be from {LEAST_BITS} to {MOST_BITS}, not {given.bits}.")
    if given.pca_from is not None:
        if given.network:
            raise InputError("--pca-from fits a reduction, and --network has its own: drop one.")
        if given.pretrained is None:
            raise InputError("--pca-from reduces a backbone's features: add --pretrained.")
        if given.seed is not None:
            raise InputError("--seed draws random axes, and --pca-from fits them: drop one.")
    for name in TRAINING_FLAGS:
        flag, value = f"--{name.replace('_', '-')}", getattr(given, name)
        if value is None:
            setattr(given, name, DEFAULTS.get(name))
        elif given.network:
            raise InputError(f"{flag} is for training, and --network trains nothing: drop one.")
        elif given.pretrained is not None and name not in BACKBONE_FLAGS:
            raise InputError(f"{flag} is for training, and --pretrained trains nothing: drop one.")
        elif name in LEAST and whole_number(flag, value, least=LEAST[name]) > MOST.get(name, value):
            raise InputError(f"{flag} must be at most {MOST[name]}, not {value}.")
    if given.save_network is not None and Path(given.save_network).suffix.lower() != ".npz":
        raise InputError(f"--save-network must end in .npz, and {given.save_network} does not.")


def _extra(module: str, need: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{need} ({error}). To get it, run this in the project's folder: "
            f'{sys.executable} -m pip install ".[images]"'
        ) from error


def _saved_reduction(given: argparse.Namespace) -> Reduction | None:
    if not given.network:
        return None
    path = Path(given.network)
    if holds_reduction(arrays := read_arrays(path)):
        return reduction_from(arrays, path)
    if given.pretrained is not None:
        raise InputError(f"{path} was not saved with --pretrained: drop one of the two.")
    return None


def _from_backbone(
    given: argparse.Namespace, saved: Reduction | None, show: Show
) -> tuple[ImageSet, Ints, Floats]:
    _extra("uncertainty.data.images.backbone", "A pretrained backbone needs Transformers")
    from uncertainty.cli.pretrained import pretrained_features

    def read(source: str, size: tuple[int, int], depths: Depths) -> ImageSet:
        return _read(given, source, size, depths, show, files_only=True)

    return pretrained_features(given, saved, read, show)


def _from_network(given: argparse.Namespace, show: Show) -> tuple[ImageSet, Ints, Floats]:
    from uncertainty.data.images.training import restore

    if given.network:
        saved = read_network(Path(given.network))
        images = _read(given, given.source, saved.shape[:2], saved.depths, show)
        images = conformed(images, saved.shape)
    else:
        images, saved = _trained(given, show)
    rows = unseen_rows(images, saved.seen)
    show(f"Computing the features of {len(rows):,} images")
    with about(given.network) if given.network else nullcontext():
        return images, rows, restore(saved).features_of(images.pixels[rows]).astype(float)


def _read(
    given: argparse.Namespace,
    source: str,
    size: tuple[int, int] | None,
    depths: Depths,
    show: Show,
    *,
    files_only: bool = False,
) -> ImageSet:
    def on_image(done: int, total: int) -> None:
        show(f"Reading image {done:,} of {total:,}")

    show("Reading the images")
    depths = Depths(given.bits, given.bits, given.bits) if given.bits else depths
    images = read_images(Path(source), size, on_image, depths, files_only=files_only)
    show("")
    say_notes(images.notes)
    return images


def _trained(given: argparse.Namespace, show: Show) -> tuple[ImageSet, SavedNetwork]:
    from uncertainty.data.images.training import Epoch, train

    def report(text: str) -> None:
        show("")
        say(text, sys.stderr)

    def described(epoch: Epoch) -> str:
        return f"loss {epoch.loss:.4f} and accuracy {epoch.accuracy:.1%} on the stopping images"

    with network_file(given) as draft:
        size = (given.size, given.size) if given.size else None
        images = _read(given, given.source, size, UNKNOWN_DEPTHS, show)
        split = split_images(images, given.held_out, given.seed)
        # A table that would be empty is refused before the long wait.
        unseen_rows(images, split.seen)
        report(
            f"Training on {len(split.training):,} images of {len(split.classes)} classes, "
            f"and stopping on {len(split.stopping):,}."
        )
        saved, best = train(
            images,
            split,
            n_features=given.n_features or images.n_features,
            epochs=given.epochs,
            patience=given.patience,
            seed=given.seed,
            on_step=lambda done, total: show(f"Training step {done:,} of at most {total:,}"),
            on_epoch=lambda epoch: report(f"Epoch {epoch.number}: {described(epoch)}."),
        )
        report(f"Keeping epoch {best.number}, with {described(best)}.")
        if draft:
            draft.write_bytes(saved.to_bytes())
    return images, saved
