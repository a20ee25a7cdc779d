"""The mixture's mean held-out JSD. Poor EM starts raise it, so speed must not be bought there."""

import argparse
from statistics import mean

from benchmarks.common import SIZES, fit, print_header, print_row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = range(parser.parse_args().seeds)
    print_header("N", "mean JSD in bits", "lowest seed", "highest seed")
    for n in SIZES:
        held_out = (fit("mixture", n, seed=seed).held_out() for seed in seeds)
        jsd = [float(points.scores["jsd"].mean()) for points in held_out]
        print_row([n, mean(jsd), min(jsd), max(jsd)])


if __name__ == "__main__":
    main()
