"""Compare's tables: those of any sweep, and the scorecard. Also the program that writes them."""

from dataclasses import replace
from math import nan

import pandas as pd

from uncertainty.figures.jobs import Run
from uncertainty.figures.views.compare.scorecard import (
    FALLING,
    card_draws,
    stop_columns,
)
from uncertainty.figures.views.compare.settings import CompareSettings
from uncertainty.figures.views.sweep import tables
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.view import CsvFile, Program

_BODY = """
cards, jsd_maps = [], []
for title, classifiers, resampling in scored_models:
    for seed, classifier in classifiers.items():
        options = shared | {"resampling": resampling, "seed": seed}
        ensemble, *ends = (
            um.fit_ensemble({source}, classifier, n_train=size, **options) for size in scored_sizes
        )
        held_out = ensemble.held_out()
        is_label = held_out.y[:, None] == ensemble.classes
        known = is_label.any(axis=1)  # A class that occurs only at test time has no probability.
        p, is_label = held_out.scores.probabilities[known], is_label[known]
        card = {"estimator": title, **scored_at, "seed": seed}
        if exact_row is not None:
            card |= {"hmc_correlation": np.nan, "hmc_ratio": np.nan}
            jsd_maps.append(pd.Series(ensemble.maps()["jsd"].ravel()))
        card["accuracy"] = held_out.correct.mean()
        card["log_loss"] = -np.log2(p[is_label].clip(2.0**-52)).mean()
        card["brier"] = np.square(p - is_label).sum(axis=1).mean()
        found = um.scorecard(ensemble).unstack()
        card |= {name: found.get(tuple(name.split(".")), np.nan) for name in judged}
        first, last = (end.held_out().means()["jsd"] for end in ends)
        fall = 1 - last / first if first else np.nan
        cards.append(card | {"jsd_least_n": first, "jsd_greatest_n": last, "jsd_fall": fall})
for place, own in enumerate(jsd_maps):
    row, draw = divmod(place, len(classifiers))
    if row != exact_row:
        exact = jsd_maps[exact_row * len(classifiers) + draw]
        cards[place]["hmc_correlation"] = own.corr(exact, method="spearman")
        cards[place]["hmc_ratio"] = own.mean() / exact.mean()
save(pd.DataFrame(cards), "scorecard.csv")
"""


def _stop(settings: CompareSettings) -> dict[str, object]:
    return {SIZE.id: settings.n, tables.slider_column(settings): settings.place}


def _scorecard(settings: CompareSettings, run: Run) -> pd.DataFrame:
    """A row for each estimator and draw."""
    step, cards = settings.axis.values.index(settings.place), []
    for title, sweep in settings.named_sweeps:
        for seed, draw in zip(settings.seeds, card_draws(settings, sweep), strict=True):
            values, *ends = (run(steps[step]) for steps in (draw.values, draw.first, draw.last))
            for steps in draw.apart.values():
                values = {**values, **run(steps[step])}
            card = {"estimator": title, **_stop(settings), "seed": seed}
            card |= {one.pick: values.get(one.pick, nan) for one in stop_columns(settings)}
            first, last = (end[FALLING] for end in ends)
            fall = 1 - last / first if first else nan
            cards.append(card | {"jsd_least_n": first, "jsd_greatest_n": last, "jsd_fall": fall})
    return pd.DataFrame(cards)


TABLES = (*tables.TABLES, CsvFile("scorecard.csv", "Scorecard at this stop", _scorecard))


def program(settings: CompareSettings) -> Program:
    sweeps = tables.program(settings)
    shown = [(title, sweep.recipes[settings.place]) for title, sweep in settings.named_sweeps]
    shown = [(title, settings.judged(recipe) or recipe) for title, recipe in shown]
    values = {
        "scored_models": [
            (title, {k: replace(r, seed=k).chosen.classifier for k in settings.seeds}, r.resampling)
            for title, r in shown
        ],
        "exact_row": settings.exact_row,
        "scored_at": _stop(settings),
        "scored_sizes": [
            min(n, shown[0][1].source.n_rows or n)
            for n in (settings.n, settings.sizes[0], settings.sizes[-1])
        ],
        "judged": [one.pick for one in stop_columns(settings) if "." in one.pick],
    }
    body = _BODY.replace("{source}", "whole" if settings.judge == "all" else "source")
    return Program({**sweeps.values, **values}, body + sweeps.body, sweeps.whole)
