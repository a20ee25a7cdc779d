"""Uncertainty Maps: ``streamlit run app.py``."""

from uncertainty.dashboard.page import navigate

navigate()
