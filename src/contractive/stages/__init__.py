"""One function per rule, in a module of the same name: files and settings in, files out.

A stage takes its job and its output paths by position, and its inputs and settings by keyword.
"""
