"""Test images that a cautious classifier rejects, hedges on, or gets wrong."""

import base64
from io import BytesIO

import numpy as np
from PIL import Image

from uncertainty.arrays import Bools, Floats, Ints
from uncertainty.data.pictures import Pictures, pictures_of
from uncertainty.evaluation.conformal.pooled import POOLED
from uncertainty.evaluation.rejection.study import RejectionStudy
from uncertainty.figures.scene.payloads import Gallery, Sheet, Words

PICTURES_SHOWN = 14
SHEET_COLUMNS = 32


def _pictured(study: RejectionStudy, dataset_id: str) -> tuple[Pictures, Ints, Ints]:
    """The test points that have a picture, and which picture each has."""
    pictures = pictures_of(dataset_id)
    assert pictures is not None
    assert study.test.rows is not None
    _, points, places = np.intersect1d(study.test.rows, pictures.rows, return_indices=True)
    return pictures, points, places


def sheet_payload(study: RejectionStudy, dataset_id: str) -> Sheet:
    pictures, _, places = _pictured(study, dataset_id)
    side, rows = pictures.images.shape[1], -(-len(places) // SHEET_COLUMNS)
    tiles = np.zeros((rows * SHEET_COLUMNS, side, side), np.uint8)
    tiles[: len(places)] = pictures.images[places]
    sheet = tiles.reshape(rows, SHEET_COLUMNS, side, side).swapaxes(1, 2).reshape(rows * side, -1)
    Image.fromarray(sheet).save(content := BytesIO(), "png", compress_level=1)
    url = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    return {"url": url, "side": side, "columns": SHEET_COLUMNS}


def galleries_payload(study: RejectionStudy, dataset_id: str, alpha: float) -> Words:
    """The clearest cases of each kind at one level. Counts are over all test points."""
    pictures, points, _ = _pictured(study, dataset_id)
    sets = study.p_values > alpha
    sizes = sets.sum(axis=1)
    confidence = study.probabilities.max(axis=1)
    is_wrong = (sizes == 1) & (sets.argmax(axis=1) == study.predicted) & ~study.correct

    def gallery(title: str, chosen: Bools, rank: Floats) -> Gallery:
        places = np.flatnonzero(chosen[points])
        places = places[np.argsort(rank[points[places]], kind="stable")[:PICTURES_SHOWN]]
        return {
            "title": f"{title}: {chosen.sum():,} of {len(chosen):,}",
            "pictures": [{"index": int(p), "caption": caption(points[p])} for p in places],
        }

    def caption(point: int) -> str:
        answer = " or ".join(map(str, study.classes[sets[point]]))
        return f"{study.test.y[point]} → {answer}" if answer else str(study.test.y[point])

    rejected = "Given no label" if study.conformity in POOLED else "Rejected as unfamiliar"
    galleries = [
        gallery(rejected, sizes == 0, study.p_values.max(axis=1)),
        gallery("Given several labels", sizes > 1, confidence),
        gallery("Confidently wrong", is_wrong, -confidence),
    ]
    sentence = "Under each picture: its true class → the answer. The clearest cases come first."
    if len(points) < len(sizes):
        sentence += f" Only {len(points):,} of the {len(sizes):,} test points have a picture here."
    return Words(sentences=[f"{sentence} {pictures.credit}"], galleries=galleries)
