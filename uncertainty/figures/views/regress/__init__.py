"""The Regress page: curves and bands for a measured target."""
