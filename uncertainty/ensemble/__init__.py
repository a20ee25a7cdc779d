"""Draw training sets, fit a member to each, and reduce the members to measures."""

from uncertainty.ensemble.ensemble import Ensemble
from uncertainty.ensemble.fitting import fit_ensemble
from uncertainty.ensemble.given import as_ensemble
from uncertainty.ensemble.held_out import HeldOut
from uncertainty.ensemble.scores import Maps, Scores

__all__ = ["Ensemble", "HeldOut", "Maps", "Scores", "as_ensemble", "fit_ensemble"]
