"""The Data page's settings and its scenario editor."""
