"""The lessons' two figures about a coin."""
