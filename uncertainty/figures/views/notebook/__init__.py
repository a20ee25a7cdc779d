"""The scene of `explore`: a user's own model, computed in advance for a viewer without a server."""
