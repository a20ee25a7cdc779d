"""Tables with the faults of real ones."""

import numpy as np
import pandas as pd

import uncertainty as um


def blobs(n, seed=0, gap=6.0):
    """Column a tells the two classes apart, and b does not."""
    rng = np.random.default_rng(seed)
    is_ill = rng.random(n) < 0.5
    columns = {"a": rng.normal(gap * is_ill), "b": rng.normal(size=n)}
    return pd.DataFrame(columns).round(3).assign(label=np.where(is_ill, "ill", "well"))


def dataset(frame, **options):
    return um.Dataset(frame.drop(columns="label"), frame["label"], **options)


def read(frame, **options):
    return um.read_table(frame.to_csv(index=False).encode(), **options)


def visits(n_patients, seed=0, each=6, gap=0.0):
    """A patient's rows are nearly the same, so a model can learn them by heart."""
    rng, patients = np.random.default_rng(seed), blobs(n_patients, seed, gap)
    patients["patient_id"] = [f"P{seed}-{number}" for number in range(n_patients)]
    rows = patients.loc[patients.index.repeat(each)].sample(frac=1, random_state=0)
    rows[["a", "b"]] += rng.normal(0, 0.002, (len(rows), 2)).round(4)
    return rows.reset_index(drop=True)


def episodes(n, seed=0, length=40):
    """Sensors that wander, and a label that holds for a while and has nothing to do with them."""
    rng = np.random.default_rng(seed)
    sensors = np.sin(np.cumsum(rng.normal(0, 0.05, (n, 6)), axis=0)).round(3)
    return (
        pd.DataFrame(sensors)
        .add_prefix("sensor")
        .assign(
            date=pd.date_range("2010-01-01", periods=n),
            label=rng.choice(["up", "down"], -(-n // length)).repeat(length)[:n],
        )
    )
