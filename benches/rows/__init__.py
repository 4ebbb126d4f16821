"""The groups of benchmark rows."""
