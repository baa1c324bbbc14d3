"""Tool calls to facts: what ran, how it ended and what changed."""
