"""The lessons' figure about regression on a line."""
