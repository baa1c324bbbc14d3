"""Fit, evaluate and export models. The only importer of scikit-learn."""
