"""The source study's classifiers and experiments. Needs the `train` extra."""
