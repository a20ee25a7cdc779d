"""Where one size's time goes."""

from collections.abc import Callable
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.common import (
    FOUR_MAPS,
    GRID,
    command_line,
    fit,
    print_header,
    print_row,
    race,
)
from uncertainty.ensemble import Ensemble


def draw_maps(ensemble: Ensemble) -> object:
    maps = ensemble.maps(GRID)
    return [maps[name] for name in FOUR_MAPS]


def score_held_out(ensemble: Ensemble) -> object:
    scores = ensemble.held_out().scores
    return [scores[name] for name in FOUR_MAPS]


def all_stages(estimator: str, n: int, n_jobs: int) -> object:
    ensemble = fit(estimator, n, n_jobs=n_jobs)
    return draw_maps(ensemble), score_held_out(ensemble)


def measure(estimator: str, n: int, rounds: int) -> list[float]:
    """CPU seconds of each stage on one core."""
    ensemble = fit(estimator, n)
    stages: dict[str, Callable[[], object]] = {
        "fit": partial(fit, estimator, n),
        "maps": partial(draw_maps, ensemble),
        "held-out": partial(score_held_out, ensemble),
    }
    return list(race(stages, rounds).values())


def main() -> None:
    options = command_line(__doc__).parse_args()
    print_header("estimator", "N", "fit", "four maps", "held-out")
    with threadpool_limits(1):
        for estimator in options.estimators:
            for n in options.sizes:
                print_row([estimator, n, *measure(estimator, n, options.rounds)])


if __name__ == "__main__":
    main()
