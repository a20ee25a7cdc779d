"""A table's held-out rows, the most uncertain first, with the reasons."""

import numpy as np
import pandas as pd

from uncertainty.ensemble import Ensemble
from uncertainty.ensemble.held_out import HeldOut
from uncertainty.ensemble.label_issues import SUPPORT
from uncertainty.evaluation.review import reasons

RANKED_BY = "total_entropy"


def uncertain_rows(ensemble: Ensemble, held: HeldOut) -> pd.DataFrame:
    """Under their places in the table."""
    assert held.rows is not None
    table = held.to_frame([RANKED_BY]).set_axis(pd.Index(held.rows))
    table["why"] = reasons(held.scores, held.X, ensemble.source)
    table[SUPPORT] = held.label_probability
    return table.iloc[np.argsort(-table[RANKED_BY].to_numpy(), kind="stable")]
