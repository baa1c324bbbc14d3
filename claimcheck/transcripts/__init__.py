"""Reads a transcript, in any supported format, into events."""

from claimcheck.transcripts.transcript import Transcript, events_from_bytes, read_events

__all__ = ["Transcript", "events_from_bytes", "read_events"]
