"""The one exception that is shown without a traceback."""


class UserError(Exception):
    """A fault in a file or a setting, whose message says how to mend it."""
