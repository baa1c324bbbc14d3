"""Views of verdicts for people and programs."""
