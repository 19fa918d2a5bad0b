"""What notebooks use to read results and show them, and the assembly of the page."""
