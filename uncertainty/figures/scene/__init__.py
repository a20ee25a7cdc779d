"""The typed description of a figure that the viewer draws, free of any host."""
