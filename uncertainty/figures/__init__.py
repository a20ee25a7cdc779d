"""Results as Plotly figures and as scenes for the viewer."""
