"""From results to pictures, without a server."""
