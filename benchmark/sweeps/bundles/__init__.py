"""A paper's artifact: runs with all that it takes to run them again, but the data."""
