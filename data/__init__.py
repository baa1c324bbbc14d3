"""Model-labelled training examples."""
