"""Matrix products and random draws."""
