"""The whole Reject page on the Fashion-MNIST features: python -m benchmarks.images_page.

It fails if a page is slower than scikit-learn's ``KernelDensity`` scoring the same rows under each
class, or if the process reaches 1 GB.
"""

import argparse
import sys
from functools import partial

from sklearn.neighbors import KernelDensity

from benchmarks.common import print_header, print_row, race
from benchmarks.memory import peak_megabytes
from uncertainty import load_dataset
from uncertainty.arrays import Floats
from uncertainty.data.sampling import Stream, random_stream
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.reject.scene import reject_scene
from uncertainty.figures.views.reject.settings import RejectSettings
from uncertainty.parallel import one_blas_thread

PAGES = {
    "default": {},
    "fixed KDE": {"estimator": "kde"},
    "adaptive KDE": {"estimator": "adaptive-kde"},
    "kNN": {"estimator": "knn"},
}
MOST_MEGABYTES = 1000


def page(texts: dict[str, str]) -> list[object]:
    """Every payload at every level of α, with nothing cached but the table."""
    settings = RejectSettings.from_query({"scenario": "fashion-mnist", **texts})
    return list(map(Runner(), reject_scene(settings).jobs))


def score(densities: list[KernelDensity], points: Floats) -> list[Floats]:
    """The peer's whole task. Its fitting is not timed."""
    return [density.score_samples(points) for density in densities]


def main() -> int:
    """Print a Markdown table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7, help="runs per contender")
    rounds, table = parser.parse_args().rounds, load_dataset("fashion-mnist")
    rows = table.split(None, None, 0)[0].set_aside(0.5, random_stream(0, Stream.CALIBRATION))[0]
    units = table.encoding_of(rows.X, rows.codes).units
    points, fitting = units.points(table.X), units.points(rows.X)
    densities = [
        KernelDensity(bandwidth="silverman").fit(fitting[rows.y == label])
        for label in table.classes
    ]
    pages = {name: partial(page, texts) for name, texts in PAGES.items()}
    with one_blas_thread():
        seconds = race({**pages, "peer": partial(score, densities, points)}, rounds)
    peer, peak = seconds.pop("peer"), peak_megabytes()
    print_header("page", "CPU seconds", "`KernelDensity`", "times as fast")
    for name, own in seconds.items():
        print_row([name, own, peer, peer / own])
    print(f"\nThe process peaks at {peak:.0f} MB.")
    return int(max(seconds.values()) > peer or peak >= MOST_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
