"""Measures of samples and features, and the verdicts drawn from them."""
