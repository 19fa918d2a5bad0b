"""The schema of the config, whose files explain each value.

A job's identity covers these values and not this code, so it must hold no behaviour beyond
validation.
"""
