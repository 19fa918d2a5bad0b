"""Fetch, verify, read and split data sets."""
