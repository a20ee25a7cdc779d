"""The maps of the Calibrate page."""

from dataclasses import replace
from functools import lru_cache

from plotly import colors

from uncertainty.data import Scenario, Source
from uncertainty.evaluation.calibration.assessment import UNCALIBRATED
from uncertainty.figures.jobs import Job
from uncertainty.figures.scene.layers import color_bar, set_layer
from uncertainty.figures.scene.packing import pack_field, pack_sets
from uncertainty.figures.scene.payloads import Map, Missing
from uncertainty.figures.scene.types import ColorBar, Layer
from uncertainty.figures.views.calibrate.cells import Cells
from uncertainty.figures.views.calibrate.jobs import CalibrationSweep
from uncertainty.measures.declaration import COLORS, Scale

# Errors can reach ±1, but those among the data are far smaller.
ERROR_SCALE = Scale(-0.5, 0.5)
ERROR_LABELS = ["≤−0.5", "−0.25", "0", "0.25", "≥0.5"]
SETS = {"probability_sets": "probability", "cautious_sets": "density"}


def default_maps(source: Source, *, has_density: bool) -> tuple[str, ...]:
    """The probability before and after, or its error if that is known, and the kinds of set.

    Links enlarge a map by its place, so with two classes the map for “after” comes last.
    """
    before = "error" if source.truth else "probability"
    after = f"calibrated_{before}"
    sets = "probability_sets", "cautious_sets" if has_density else "predicted"
    if len(source.classes) == 2:
        return before, "venn_abers_width", *sets, after
    return before, after, *sets


def lacking_layers(source: Source, *, has_density: bool) -> set[str]:
    """Those that would only say why they are blank."""
    is_had = {
        "cautious_sets": has_density,
        "venn_abers": len(source.classes) == 2,
        "error": bool(source.truth),
    }
    return {
        id_ for id_ in calibration_layers() for part in is_had if part in id_ and not is_had[part]
    }


@lru_cache(maxsize=64)
def calibration_layers(name: str = "", method: str = "") -> dict[str, Layer]:
    """For the class ``name`` and a calibrator. The ids are always the same, and outlast both."""
    p, after = f"p({name})", f"after {method}"

    def scalar(title: str, meaning: str, bar: ColorBar) -> Layer:
        return Layer("scalar", title, meaning, "Calibration", bar=bar)

    def share(title: str, meaning: str) -> Layer:
        return scalar(title, meaning, color_bar(Scale(0, 1), colors.sequential.ice))

    def error(title: str) -> Layer:
        bar = replace(color_bar(ERROR_SCALE, colors.diverging.balance), labels=ERROR_LABELS)
        return scalar(title, f"Estimated minus true {p}: red is too high.", bar)

    widths = color_bar(Scale(0, 1, "sqrt"), getattr(colors.sequential, COLORS["epistemic"]))
    width = scalar("Venn-Abers width", "Bright where one more label would matter.", widths)
    return {
        "error": error(f"Error in {p}"),
        "calibrated_error": error(f"Error {after}"),
        "probability": share(f"Estimated {p}", "What the model says, before calibration."),
        "calibrated_probability": share(f"{p} {after}", "What it says after the calibrator."),
        "venn_abers_low": share(
            "Venn-Abers, low", f"Calibrated {p} if this point were not {name}."
        ),
        "venn_abers_high": share("Venn-Abers, high", f"Calibrated {p} if this point were {name}."),
        "venn_abers_width": width,
        "probability_sets": set_layer("Sets on p(k|x)", "Stripes: several classes. Blank: none."),
        "cautious_sets": set_layer("Cautious sets", "By density, so blank far from the data."),
    }


def _missing(reason: str) -> Missing:
    return {"missing": reason}


def probability_payload(maps: Cells, method: str, code: int) -> Map:
    return pack_field(maps.probability(method, code), maps.grid)


def error_payload(maps: Cells, method: str, code: int, scenario: Scenario) -> Map:
    return pack_field(maps.error(method, code, scenario), maps.grid)


def interval_payload(maps: Cells, code: int, which: str) -> Map:
    """The Venn-Abers interval's ``"low"`` end, ``"high"`` end or ``"width"``."""
    low, high = maps.interval(code)
    return pack_field({"low": low, "high": high, "width": high - low}[which], maps.grid)


def conformal_payload(maps: Cells, conformity: str, alpha: float) -> Map | Missing:
    if conformity == "density" and not maps.answers.has_density:
        return _missing("Cautious sets need a density, and this model only draws boundaries.")
    return pack_sets(maps.sets(conformity, alpha), maps.grid)


def calibration_field(study: CalibrationSweep, layer: str, maps: Job[Cells]) -> Job[Map | Missing]:
    source = study.partition.source
    if layer in SETS:
        return Job(conformal_payload, maps, SETS[layer], study.alpha)
    if layer.startswith("venn_abers_"):
        if not study.has_two_classes:
            return Job(_missing, "Venn-Abers intervals need exactly two classes.")
        return Job(interval_payload, maps, study.code, layer.removeprefix("venn_abers_"))
    method = study.method if layer.startswith("calibrated_") else UNCALIBRATED
    if layer.endswith("probability"):
        return Job(probability_payload, maps, method, study.code)
    if not source.truth:
        return Job(_missing, "An error needs the truth, which only a scenario has.")
    return Job(error_payload, maps, method, study.code, study.truth_job)
