"""Measures what a model forgets as a thread grows, with and without the restored ledger."""
