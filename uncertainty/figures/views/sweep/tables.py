"""The numbers of Explore and Compare as tables, and the program that writes the same ones."""

from collections.abc import Mapping
from string import Template

import pandas as pd

from uncertainty.data import Source
from uncertainty.data.planes import axis_titles
from uncertainty.figures.jobs import Job, Run
from uncertainty.figures.settings.sources import NOISE
from uncertainty.figures.views.drift import SHIFT
from uncertainty.figures.views.sweep.jobs import Place, Sweep
from uncertainty.figures.views.sweep.results import map_table
from uncertainty.figures.views.sweep.settings import SweepSettings
from uncertainty.figures.views.sweep.slider import SIZE
from uncertainty.figures.views.view import CsvFile, Program
from uncertainty.measures.catalog import MEASURES

MEANS = ["expected_entropy", "jsd", "accuracy", "map_error"]
_BODY = Template("""
maps, curves, means = {}, {}, {}
for row, (title, classifier, resampling) in enumerate(models):
    for stop in stops:
        options = {"n_train": $n, "resampling": resampling, "regions": $regions, **shared}
$fitting
        key = title, $labels, row
        means[key] = pd.DataFrame([$means]).filter(averaged)
        if stop == shown_stop:
            maps[key] = ensemble.maps(grid, dirichlet_prior=$prior).to_frame(mapped)
            curves[key] = held_out.rejection_curves(rejected_by)

for file, tables in {"maps.csv": maps, "curves.csv": curves, "sizes.csv": means}.items():
    table = pd.concat(tables, names=[*labels, "row"]).reset_index(labels)
    save(table.assign(**axes) if tables is maps else table, file)
""")


_DRIFT = """
        drift = um.shift_study(ensemble, [stop], measures=watched, dirichlet_prior=$prior)"""
_ONE_MODEL = """\
        ensemble = um.fit_ensemble($source, $classifier, **options)
        held_out = ensemble.held_out(dirichlet_prior=$prior$rows)"""
_TWO_MODELS = """\
        judged = um.fit_ensemble(whole, $judge)
        held_out = judged.held_out(dirichlet_prior=$prior$rows)
        options["n_train"] = min($n, len(source))
        ensemble = um.fit_ensemble(source, $classifier, **options)"""


def labeled(labels: Mapping[str, object], table: pd.DataFrame) -> pd.DataFrame:
    """``table`` behind columns that say whose numbers it holds."""
    columns = {str(name): column for name, column in table.items()}
    return pd.DataFrame({**labels, **columns})


def slider_column(settings: SweepSettings) -> str:
    """That of the slider's place. A measure has the column ``noise`` already."""
    return "label_noise" if settings.slider == NOISE.id else settings.slider


def _labels(settings: SweepSettings, title: str, sweep: Sweep, place: Place) -> dict[str, object]:
    return {"estimator": title, SIZE.id: sweep.stops[place].n, slider_column(settings): place}


def axis_columns(source: Source) -> dict[str, str]:
    """The columns that say what ``x`` and ``y`` are. A scenario needs none."""
    return {} if source.truth else dict(zip(("x_axis", "y_axis"), axis_titles(source), strict=True))


def _mapped(settings: SweepSettings) -> tuple[str, ...]:
    return tuple(id_ for id_ in dict.fromkeys(settings.maps) if id_ in MEASURES)


def _maps(settings: SweepSettings, run: Run) -> pd.DataFrame:
    place, cells = settings.place, (settings.grid, settings.prior, _mapped(settings))
    return pd.concat(
        labeled(
            _labels(settings, title, sweep, place),
            run(Job(map_table, sweep.ensembles[place], *cells)),
        )
        for title, sweep in settings.named_sweeps
    ).assign(**axis_columns(settings.source))


def _curves(settings: SweepSettings, run: Run) -> pd.DataFrame:
    place, tables = settings.place, []
    for title, sweep in settings.named_sweeps:
        ids = ("rejected", *settings.rejected_by, "oracle", "random")
        found = pd.DataFrame({id_: run(sweep.metrics(place, id_)).curves.get(id_) for id_ in ids})
        tables.append(labeled(_labels(settings, title, sweep, place), found.dropna(axis=1)))
    return pd.concat(tables)


def _watched(settings: SweepSettings) -> list[str]:
    """The measures whose curves run against the shift."""
    return list(dict.fromkeys([*_mapped(settings), *settings.rejected_by]))


def _averaged(settings: SweepSettings) -> list[str]:
    if settings.slider != SHIFT.id:
        return MEANS
    flagged = [f"flagged_{id_}" for id_ in _watched(settings)]
    return [*MEANS, "calibration_error", "coverage", "unlike", "limit", "alarm", *flagged]


def _means_at(settings: SweepSettings, sweep: Sweep, place: Place, run: Run) -> dict[str, float]:
    means = dict(run(sweep.metrics(place)).means)
    for id_ in ("jsd", *_watched(settings)) if settings.slider == SHIFT.id else ():
        means |= run(sweep.drift(place, id_))
    return means


def _means(settings: SweepSettings, run: Run) -> pd.DataFrame:
    rows: list[Mapping[str, object]] = [
        {**_labels(settings, title, sweep, place), **_means_at(settings, sweep, place, run)}
        for title, sweep in settings.named_sweeps
        for place in sweep.stops
    ]
    return pd.DataFrame(rows).filter([*_label_names(settings), *_averaged(settings)])


def _label_names(settings: SweepSettings) -> list[str]:
    return list(dict.fromkeys(["estimator", SIZE.id, slider_column(settings)]))


TABLES = (
    CsvFile("maps.csv", "Maps at this stop", _maps),
    CsvFile("curves.csv", "Rejection curves at this stop", _curves),
    CsvFile("sizes.csv", "Means at every stop", _means),
)


def program(settings: SweepSettings) -> Program:
    """What the slider changes is written out for each stop, and the rest once."""
    first, places = settings.sweeps[0], list(settings.axis.values)
    by_noise = settings.slider == NOISE.id  # The true number of components depends on it.
    by_model = by_noise or any(
        len({one.model for one in sweep.recipes.values()}) > 1 for sweep in settings.sweeps
    )
    models, shown = [], settings.place
    for title, sweep in settings.named_sweeps:
        built = {at: one.chosen.classifier for at, one in sweep.recipes.items()}
        models.append((title, built if by_model else built[shown], sweep.recipes[shown].resampling))
    values: dict[str, object] = {"models": models, "stops": places, "shown_stop": shown}
    code = {"classifier": "classifier[stop]" if by_model else "classifier"}
    code["source"] = "source.with_label_noise(stop)" if by_noise else "source"
    at_stops = ((one.n, one.prior, first.recipes[at].regions) for at, one in first.stops.items())
    for name, each in zip(("n", "prior", "regions"), zip(*at_stops, strict=True), strict=True):
        if name == settings.slider:
            code[name] = "stop"
        elif len(set(each)) == 1:
            code[name], values[name] = name, each[0]
        else:
            code[name], values[name] = f"{name}[stop]", dict(zip(places, each, strict=True))
    values |= {
        "shared": {"n_members": settings.members, "seed": settings.seed},
        "labels": _label_names(settings),
        "grid": settings.grid,
        "axes": axis_columns(settings.source),
        "mapped": list(_mapped(settings)),
        "rejected_by": settings.rejected_by,
        "averaged": _averaged(settings),
    }
    labels = ", ".join(dict.fromkeys([code["n"], "stop"]))
    fitting, code["rows"] = _ONE_MODEL, ""
    if settings.whole_table:
        values["shared"] = {
            "n_members": settings.members,
            "seed": settings.seed,
            "standardize": True,
        }
        rows = (map(one.n_held_out, places) for one in settings.sweeps)
        values["n_rows"] = [dict(zip(places, one, strict=True)) for one in rows]
        code["rows"] = ", n_rows=n_rows[row][stop]"
    if settings.judge in ("auto", "all"):
        values["judges"] = [
            {at: stop.judged.chosen.classifier for at, stop in one.stops.items() if stop.judged}
            for one in settings.sweeps
        ]
        own = f"n_train={code['n']}, **shared" if settings.judge == "auto" else "**options"
        fitting, code["judge"] = _TWO_MODELS, f"judges[row][stop], {own}"
    code["means"] = "held_out.means()"
    if settings.slider == SHIFT.id:
        code["source"] = "source.shifted(stop)"
        code["means"] += " | dict(drift.iloc[0])"
        fitting, values["watched"] = fitting + _DRIFT, _watched(settings)
    code["fitting"] = Template(fitting).substitute(code)
    shifted = first.source_at(shown) if settings.amount else None
    return Program(values, _BODY.substitute(code, labels=labels), shifted)
