"""The credal measures on a default map, and every measure at one point, in CPU milliseconds."""

from collections.abc import Callable
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.common import SCENARIO, command_line, fit, print_header, print_row, race
from uncertainty import measures
from uncertainty.ensemble import Ensemble

# Where all three classes compete, so that no single member has the upper entropy.
PROBE = (-3.0, -1.0)


def read_all(ensemble: Ensemble) -> object:
    """What the probe asks for at each size."""
    return dict(ensemble.scores([PROBE]))


def main() -> None:
    parser = command_line(__doc__)
    parser.set_defaults(estimators=["mixture", "kde", "kde-adaptive", "knn"], sizes=[30, 250, 5000])
    options = parser.parse_args()
    print_header("estimator", "N", "upper entropy", "Hartley", "all measures at a point")
    with threadpool_limits(1):
        for estimator in options.estimators:
            for n in options.sizes:
                ensemble = fit(estimator, n)
                p = ensemble.predict_proba(SCENARIO.window.points)
                contenders: dict[str, Callable[[], object]] = {
                    "upper": partial(measures.upper_entropy, p),
                    "hartley": partial(measures.generalized_hartley, p),
                    "probe": partial(read_all, ensemble),
                }
                seconds = race(contenders, options.rounds)
                print_row([estimator, n, *(1000 * value for value in seconds.values())])


if __name__ == "__main__":
    main()
