"""Densities from the distance to the k-th neighbor."""
