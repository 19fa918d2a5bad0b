"""One function for each rule, in a module of the rule's name and a folder of its file's name.

A stage takes its `Job`, and then the rule's inputs, outputs and params by their names.
"""
