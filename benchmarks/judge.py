"""CPU time and peak memory of `uncertainty-maps judge`, each run in a fresh process."""

import argparse
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from io import StringIO
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import print_header, print_row
from benchmarks.memory import peak_megabytes
from uncertainty import cli

SHAPES = {"usual": (5, 10_000, 10), "tenfold": (5, 100_000, 10), "large": (5, 50_000, 1000)}


def write_logits(folder: Path, shape: tuple[int, int, int]) -> None:
    """In half precision, of members that share most of their noise."""
    rng, (members, rows, classes) = np.random.default_rng(0), shape
    np.save(folder / "labels.npy", y := rng.integers(classes, size=rows))
    logits = np.lib.format.open_memmap(folder / "logits.npy", "w+", np.float16, shape)
    for part in np.array_split(np.arange(rows), 100):
        shared = 2 * rng.standard_normal((len(part), classes), np.float32)
        shared[np.arange(len(part)), y[part]] += 4 + np.log(classes)
        logits[:, part] = shared + rng.standard_normal((members, *shared.shape), np.float32)
    logits.flush()


def judge(folder: Path, out: str) -> tuple[float, float]:
    """The seconds include those of Python's start and of the imports."""
    files = [str(folder / name) for name in ("logits.npy", "labels.npy", out)]
    with redirect_stdout(StringIO()):
        if cli.main(["judge", files[0], "--logits", "--labels", files[1], "--out", files[2]]):
            sys.exit("The command has failed.")
    used = resource.getrusage(resource.RUSAGE_SELF)
    return used.ru_utime + used.ru_stime, peak_megabytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--outputs", nargs="+", choices=["html", "csv"], default=["html", "csv"])
    options = parser.parse_args()
    print_header("members × rows × classes", "output", "CPU seconds", "peak MB")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for shape in map(SHAPES.__getitem__, options.sizes):
            with TemporaryDirectory() as folder:
                pool.submit(write_logits, Path(folder), shape).result()
                for kind in options.outputs:
                    seconds, peak = pool.submit(judge, Path(folder), f"out.{kind}").result()
                    print_row([" × ".join(f"{n:,}" for n in shape), kind, seconds, round(peak)])


if __name__ == "__main__":
    main()
