"""Compare estimators on the same samples, over sources, sizes and seeds.

It writes a row for each run, a summary with standard errors, and a figure. After Ctrl-C, the same
command goes on where it stopped.
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, closing
from importlib.metadata import version
from itertools import product
from pathlib import Path

from uncertainty import __version__, plugins
from uncertainty.cli.entrants import FORM, Entrant, entrants_of
from uncertainty.cli.journal import Journal, journal_at
from uncertainty.cli.models import add_member_flags, check_member_flags, warnings_as_notes
from uncertainty.cli.output import say, say_notes
from uncertainty.cli.own_files import RUNS, RUNS_FIGURES, SUMMARIES
from uncertainty.cli.sources import SOURCE_HELP, about, add_source_flags, columns_used, load_sources
from uncertainty.cli.workers import workers
from uncertainty.cli.writing import add_force_flag, whole_file
from uncertainty.data import Source
from uncertainty.data.csv_text import as_csv
from uncertainty.ensemble.resampling import checked_draws
from uncertainty.errors import InputError, one_of, whole_number
from uncertainty.evaluation.benchmark.metrics import CHECKS, METRICS, metrics_with
from uncertainty.evaluation.benchmark.running import RunNumbers, failures, long_table, outcomes_of
from uncertainty.evaluation.benchmark.summary import summary_of
from uncertainty.evaluation.benchmark.trials import Trial, checked_sizes, shared_variance
from uncertainty.figures.exports.summary import summary_text
from uncertainty.figures.jobs import Given
from uncertainty.figures.plots.benchmark import benchmark_page
from uncertainty.measures.catalog import MEASURES
from uncertainty.models.catalog import ESTIMATORS

MOST_SEEDS = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sources", nargs="+", metavar="SOURCE", help=SOURCE_HELP)
    estimators = f"each as {FORM}, such as knn:k=5, or all. The ids: {', '.join(ESTIMATORS)}"
    add("--estimators", nargs="+", required=True, metavar="ID", help=estimators)
    sizes = "training sizes; default: 250, or all of a table's rows but the test rows"
    add("--sizes", nargs="+", type=int, metavar="N", help=sizes)
    add("--seeds", type=int, default=5, metavar="N", help="how many, from --seed on; default: 5")
    measures = f"measures to judge, of {', '.join(MEASURES)}"
    add("--measures", nargs="+", choices=MEASURES, default=[], metavar="ID", help=measures)
    checks = f"on scenarios, also test each estimator's uncertainty: {', '.join(CHECKS)}"
    add("--checks", action="store_true", help=checks)
    metrics = (
        f"the columns of the summary and the figure, of {', '.join(METRICS)}, and with --measures "
        "such as aurc.jsd; default: the former, and each error_auroc"
    )
    add("--metrics", nargs="+", metavar="NAME", help=metrics)
    add("--out", required=True, metavar="FILE.csv", help="a row for each run")
    add("--summary", metavar="FILE", help="ends in .md or .tex; default: as --out, with .md")
    add("--figure", metavar="FILE.html", help="default: as --out, with .html")
    add_force_flag(parser)
    add_source_flags(parser)
    add_member_flags(parser, parser.add_argument_group("ensembles"))


def run(given: argparse.Namespace) -> None:
    check_member_flags(given)
    if whole_number("--seeds", given.seeds, least=1) > MOST_SEEDS:
        raise InputError(f"--seeds must be at most {MOST_SEEDS}, not {given.seeds}.")
    entrants, known = entrants_of(given.estimators), metrics_with(given.measures, given.checks)
    # A table of all would be too wide for a page.
    usual = [k for k in known if k.partition(".")[0] in (k, "error_auroc")]
    shown = {k: known[one_of("--metrics", k, tuple(known))] for k in given.metrics or usual}
    stem = given.out.removesuffix(Path(given.out).suffix)
    outputs = {
        "--out": (given.out, RUNS),
        "--summary": (given.summary or f"{stem}.md", SUMMARIES),
        "--figure": (given.figure or f"{stem}.html", RUNS_FIGURES),
    }
    with warnings_as_notes(), ExitStack() as stack:
        csv, text, page = (
            stack.enter_context(
                whole_file(out, kinds, force=given.force, inputs=given.sources, flag=flag)
            )
            for flag, (out, kinds) in outputs.items()
        )
        sources = load_sources(given.sources, given)
        keys, trials = zip(*_planned(sources, entrants, given), strict=True)
        with journal_at(Path(f"{stem}.runs.jsonl")) as journal:
            outcomes = _finish(keys, trials, journal, given)
        table = long_table(trials, outcomes, given.measures)
        if not any(outcome.values for outcome in outcomes):
            raise InputError(f"Every run failed. {failures(table)[0]}")
        summary = summary_of(table, shown, {k: shared_variance(s) for k, s in sources.items()})
        csv.write_text(as_csv(table), encoding="utf-8")
        text.write_text(summary_text(summary, shown, given.seeds, text.suffix), encoding="utf-8")
        page.write_text(benchmark_page(summary, shown, given.seeds), encoding="utf-8")
    for name, source in sources.items():
        say_notes([*columns_used(source), *source.notes], name)
    for (source_name, model), notes in _notes(trials, outcomes).items():
        say_notes(notes, f"{model} on {source_name}")
    say_notes(failures(table))
    say("Wrote {}, {} and {}.".format(*(out for out, _ in outputs.values())))


def _planned(
    sources: Mapping[str, Source], entrants: Mapping[str, Entrant], given: argparse.Namespace
) -> Iterator[tuple[str, Trial]]:
    """Each trial, under a digest of all that its numbers depend on. Its names are not among it."""
    seeds = range(given.seed, given.seed + given.seeds)
    code = __version__, plugins.fingerprint(), *map(version, ("numpy", "scipy", "scikit-learn"))
    shared = code, sorted(metrics_with(given.measures, given.checks)), given.members
    for title, source in sources.items():
        with about(title):
            sizes, content = checked_sizes(source, given.sizes, seeds), Given(source)
            for _, way in entrants.values():
                checked_draws(source, None, way, given.seed)
        for name, (model, way) in entrants.items():
            classifier = model.build(source)
            for n, seed in product(sizes, seeds):
                trial = Trial(
                    (title, name),
                    source,
                    classifier,
                    n,
                    seed,
                    given.members,
                    way,
                    True,
                    given.checks,
                )
                yield Given((shared, content, model, way, n, seed)).key, trial


def _finish(
    keys: Sequence[str], trials: Sequence[Trial], journal: Journal, given: argparse.Namespace
) -> list[RunNumbers]:
    """Run those that the journal lacks."""
    todo = {key: one for key, one in zip(keys, trials, strict=True) if key not in journal.outcomes}
    if done := sum(key not in todo for key in keys):
        say_notes([f"{done:,} of the {len(keys):,} runs were done before."])
    waiting, running = list(todo), outcomes_of(list(todo.values()), given.measures, None, done)
    try:
        with workers(given, backend="loky"), closing(running):
            for place, outcome in running:
                journal.add(waiting[place], outcome)
    except BrokenExecutor as error:
        raise InputError(
            "A worker has died, perhaps for lack of memory. The finished runs are kept: try again "
            "with fewer --jobs, or without the estimator that crashes."
        ) from error
    return [journal.outcomes[key] for key in keys]


def _notes(
    trials: Sequence[Trial], outcomes: Sequence[RunNumbers]
) -> dict[tuple[str, str], dict[str, None]]:
    notes: dict[tuple[str, str], dict[str, None]] = {}
    for trial, outcome in zip(trials, outcomes, strict=True):
        notes.setdefault(trial.names, {}).update(dict.fromkeys(outcome.notes))
    return notes
