"""What Explore, Compare and Calibrate share: ensembles at every training size."""
