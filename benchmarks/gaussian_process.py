"""Our Gaussian process against scikit-learn's with the same kernel: a fit to `moons`, and a map."""

import argparse
import time
from functools import partial

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF
from threadpoolctl import threadpool_limits

from benchmarks.common import print_header, print_row, race
from uncertainty import GaussianProcess, load_scenario
from uncertainty.arrays import Floats

MOONS = load_scenario("moons")
AMPLITUDE = 3.0


def fit_and_map(model: BaseEstimator, n: int) -> Floats:
    return np.asarray(model.fit(*MOONS.sample(n)).predict_proba(MOONS.window.points))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--length-scales", nargs="+", type=float, default=[1.5, 0.5])
    parser.add_argument("--rounds", type=int, default=7, help="runs per contender")
    parser.add_argument("--cores", type=int, default=1, help="with more, times are by the clock")
    options = parser.parse_args()
    clock = time.process_time if options.cores == 1 else time.perf_counter
    print_header("length scale", "seconds", "scikit-learn's", "times as fast", "largest difference")
    with threadpool_limits(options.cores):
        for length in options.length_scales:
            peer = GaussianProcessClassifier(AMPLITUDE**2 * RBF(length), optimizer=None)
            ours = partial(fit_and_map, GaussianProcess(length, AMPLITUDE), options.size)
            theirs = partial(fit_and_map, peer, options.size)
            difference = float(np.abs(ours() - theirs()).max())
            own, other = race({"ours": ours, "theirs": theirs}, options.rounds, clock).values()
            print_row([length, own, other, other / own, difference])


if __name__ == "__main__":
    main()
