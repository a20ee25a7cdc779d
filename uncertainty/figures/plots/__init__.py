"""Plotly figures for scripts, and the color scales that the viewer shares with them."""
