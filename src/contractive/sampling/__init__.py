"""Markov chains over trained stacks."""
