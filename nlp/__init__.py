"""Text to claims and requests."""
