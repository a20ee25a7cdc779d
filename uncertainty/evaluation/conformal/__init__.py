"""Prediction sets, and the alarm for unfamiliar points."""
