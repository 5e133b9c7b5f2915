"""Measures Luxkiln's speed, error and memory. Needs the folder ../shared beside the repository."""
