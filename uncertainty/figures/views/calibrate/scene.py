"""The scene of the Calibrate page."""

from dataclasses import replace

from uncertainty.figures.scene.labels import short_names
from uncertainty.figures.scene.types import Scene, Steps
from uncertainty.figures.views.calibrate import charts
from uncertainty.figures.views.calibrate.maps import calibration_field, calibration_layers
from uncertainty.figures.views.calibrate.settings import CalibrateSettings
from uncertainty.figures.views.sweep.maps import sweep_scene


def calibrate_scene(view: CalibrateSettings) -> Scene:
    """The prediction's maps, reliability and scores. It offers Explore's maps too."""
    study = view.study
    own = calibration_layers(short_names(view.source.classes, 15)[study.code], study.method)
    # Without a probe of the sweep's, the viewer reads every map at the nearest cell.
    others = replace(view, maps=tuple(id_ for id_ in view.maps if id_ not in own), probe=())
    scene = sweep_scene(others.blank_scene, [("", study.sweep)], view.window)
    maps = [study.maps(n, view.grid) for n in study.answers]
    fields = {
        id_: Steps(calibration_field(study, id_, one) for one in maps)
        for id_ in view.maps
        if id_ in own
    }
    judged = view.judged_study
    intervals = [charts.interval_chart(judged)] if study.has_two_classes else []
    hidden = view.lacking.difference(view.maps)
    scene = replace(
        scene,
        view=view.view_state(view.n),
        layers={**{id_: one for id_, one in own.items() if id_ not in hidden}, **scene.layers},
        rows=[replace(row, fields={**row.fields, **fields}) for row in scene.rows],
        charts=[*charts.assessment_charts(judged, view.score), *intervals],
        texts=charts.calibration_texts(judged),
        subject=", ".join(filter(None, (view.model.title, scene.subject))),
    )
    return view.saying_whose(scene)
