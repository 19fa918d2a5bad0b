"""Chains on densities in the unit square, where their stationary distributions can be computed."""
