"""The shipped model: weights as npz, metadata as JSON."""
