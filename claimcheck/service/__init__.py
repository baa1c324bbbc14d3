"""The resident process that keeps the model and the sessions in memory between hook calls."""
