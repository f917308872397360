"""Measures a model against labelled rows. Needs scikit-learn and scipy, but not torch."""
