"""What claimcheck keeps between calls, and the context that it captures for the gate."""
