"""Measurements, and the invented weeks that some of them use."""
