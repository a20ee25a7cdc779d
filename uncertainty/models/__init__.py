"""Classifiers, each with the settings that pages, links and commands offer for it."""
