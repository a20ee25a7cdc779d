"""Models of a measured target."""
