import base64
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.support import opened
from uncertainty.data.pictures import pictures_of
from uncertainty.figures.jobs import Runner
from uncertainty.figures.views.reject.charts import STOPS
from uncertainty.figures.views.reject.scene import reject_scene
from uncertainty.figures.views.reject.settings import RejectSettings


def blocks(dataset_id, **settings):
    options = opened(RejectSettings, {"scenario": dataset_id, "estimator": "gaussian", **settings})
    scene = reject_scene(options)
    return options, {block.id: block for block in scene.texts}


@pytest.mark.parametrize("dataset_id", ["digits", "fashion-mnist"])
def test_each_picture_is_of_a_test_row_that_belongs_in_its_gallery(dataset_id):
    (options, texts), run = blocks(dataset_id), Runner()
    study, pictures = run(options.plan.job), pictures_of(dataset_id)
    sheet = run(texts["galleries"].sheet)
    pixels = np.array(Image.open(BytesIO(base64.b64decode(sheet["url"].split(",")[1]))))
    unfamiliar, several, wrong = run(texts["galleries"].payloads[STOPS.index(0.05)])["galleries"]

    def shown(gallery):
        assert gallery["pictures"]
        for picture in gallery["pictures"]:
            top, left = (sheet["side"] * n for n in divmod(picture["index"], sheet["columns"]))
            tile = pixels[top : top + sheet["side"], left : left + sheet["side"]]
            (row,) = pictures.rows[(pictures.images == tile).all(axis=(1, 2))]
            (point,) = np.flatnonzero(study.test.rows == row)
            assert picture["caption"].startswith(str(study.test.y[point]))
            yield study.p_values[point] > 0.05, study.test.codes[point]

    assert not any(chosen.any() for chosen, _ in shown(unfamiliar))
    assert all(chosen.sum() > 1 for chosen, _ in shown(several))
    assert all(chosen.sum() == 1 and not chosen[code] for chosen, code in shown(wrong))


def test_hiding_a_class_says_that_the_network_has_seen_it():
    _, texts = blocks("fashion-mnist", hide=2)
    notes = " ".join(Runner()(texts["notes"].payloads)["sentences"])
    assert "Class Bag is hidden" in notes
    assert "has itself seen the hidden class" in notes
    assert "galleries" not in blocks("wine")[1]


@pytest.mark.parametrize(("dataset_id", "are_few"), [("digits", False), ("fashion-mnist", True)])
def test_galleries_say_if_only_some_points_have_a_picture(dataset_id, are_few):
    (sentence,) = Runner()(blocks(dataset_id)[1]["galleries"].payloads[3])["sentences"]
    assert ("have a picture" in sentence) == are_few
