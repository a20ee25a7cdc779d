"""Models compared on the same samples, over sources, sizes and seeds."""
