"""Ensembles for a measured target."""
