"""The study of a cautious classifier's prediction sets."""
