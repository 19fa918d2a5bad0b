"""Read and prepare a user's own data."""
