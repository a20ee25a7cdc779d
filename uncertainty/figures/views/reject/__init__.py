"""The Reject page."""
