"""The published equations, networks and data sets, and the project's equations scored on those sets."""
