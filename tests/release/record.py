"""Write `files/` and `recorded/`. Run it on a released commit only, never to make a test pass.

    python -m tests.release.record

It adds the files and cases that are missing, and leaves those of earlier releases as they are.
"""

import json
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.release import internals
from tests.release.pins import RECORDED, SCENARIO, TABLE, plain, printed, recorded

TOPICS = ("streams", "estimators", "signatures", "commands", "links", "files")


def save_files():
    from tests.release import test_files as files

    for path, scenario in ((SCENARIO, files.FRUIT), (files.SCENARIO_2, files.CURVES)):
        if not path.exists():
            path.write_text(internals.saved_scenario(scenario), encoding="utf-8")
    if not files.REDUCTION.exists():
        files.REDUCTION.write_bytes(internals.saved_reduction())
    if not TABLE.exists():
        X, y = files.FRUIT.sample(40, seed=1)
        rows = [f"{a:.2f},{b:.2f},{label}" for (a, b), label in zip(X, y, strict=True)]
        TABLE.write_text("\n".join(["x,y,kind", *rows, "1.5,,apple\n"]), encoding="utf-8")
    if not files.MAPS.exists():
        printed(*files.MAPS_COMMAND, "--out", files.MAPS)
    if not files.NETWORK_2.exists():
        with TemporaryDirectory() as folder:
            outputs = "--out", files.FEATURES_2, "--save-network", files.NETWORK_2
            images = files.write_images(Path(folder))
            printed("features", images, "--size", 4, "--n-features", 2, *outputs)


def record(topic):
    cases = dict(recorded(topic))
    for name, observe in import_module(f"tests.release.test_{topic}").CASES.items():
        if name not in cases:
            cases[name] = plain(observe())
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in cases.items()]
    (RECORDED / f"{topic}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    for topic in TOPICS:
        if not (path := RECORDED / f"{topic}.json").exists():
            path.write_text("{}", encoding="utf-8")
    save_files()
    for topic in TOPICS:
        record(topic)
