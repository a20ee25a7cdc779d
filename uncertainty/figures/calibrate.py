"""The scene of the Calibrate page, and its numbers."""

from dataclasses import replace

import pandas as pd

from uncertainty.data import Source
from uncertainty.figures import calibrate_charts as charts
from uncertainty.figures.calibrate_maps import calibration_field, calibration_layers, default_maps
from uncertainty.figures.scene import Scene, Steps
from uncertainty.figures.sweep_maps import sweep_layout
from uncertainty.figures.view import View
from uncertainty.studies.calibration import CalibrationSweep
from uncertainty.studies.jobs import Run
from uncertainty.studies.settings import Choice, Options

SCORE = Choice("score", "Score", "What is drawn against the training size.", "ece", charts.SCORES)


def calibrate_scene(options: Options, source: Source) -> Scene:
    """One member's maps, and all members' reliability and scores. It offers Explore's maps too."""
    study = CalibrationSweep.read(options, source)
    own = calibration_layers(study)
    view = View.read(
        options,
        source,
        sizes=list(study.answers),
        own_layers=own,
        default_maps=default_maps(source),
    )
    # Without a probe of the sweep's, the viewer reads every map at the nearest cell.
    others = replace(view, maps=tuple(id_ for id_ in view.maps if id_ not in own), probe=())
    layout = sweep_layout([study.sweep], [""], others)
    member = view.member - 1
    maps = [study.maps(n, member, view.grid) for n in study.answers]
    layout["rows"][0]["fields"] |= {
        id_: Steps(calibration_field(study, id_, one) for one in maps)
        for id_ in view.maps
        if id_ in own
    }
    layout["charts"] = charts.assessment_charts(study, options.get(SCORE))
    if study.has_two_classes:
        layout["charts"].append(charts.interval_chart(study, member))
    texts = charts.calibration_texts(study)
    return Scene(layout | {"view": view.state, "layers": own | layout["layers"], "texts": texts})


def calibrate_numbers(options: Options, source: Source, run: Run) -> pd.DataFrame:
    """The scores, bins and set metrics at every size, one number to a row."""
    return CalibrationSweep.read(options, source).numbers(run)
