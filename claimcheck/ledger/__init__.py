"""The user's words to requirements and their revisions."""
