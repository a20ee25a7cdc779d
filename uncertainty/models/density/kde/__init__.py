"""Kernel densities, and the fast exact ways to sum their kernels."""
