"""What a user can choose, and how a link holds it."""
