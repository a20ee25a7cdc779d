"""A Gaussian process on the logits, by Laplace's approximation."""
