"""Each claim of the sources as a test on the result tables, and the rules for verdicts."""
