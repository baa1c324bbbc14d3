"""Audits past sessions: finds them, judges each in a worker, and adds up the claims."""
