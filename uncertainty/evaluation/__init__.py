"""Judging predictions: rejection, sets, calibration, the scorecard and the review decision."""
