"""What works without a server: the viewer as a file or in a notebook, tables and a script."""
