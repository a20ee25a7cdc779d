"""Lessons: their files, their figures and the numbers in their text."""
