"""The lessons' figure about which point to label next."""
