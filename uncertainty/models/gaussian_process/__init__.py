"""A Gaussian process on the logits, with a normal approximation of its posterior."""
