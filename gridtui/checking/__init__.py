"""Reads the rule that a user's code applies off what its table does, and names its mistakes.

It goes by behaviour, never by source text. So one mechanism serves scripts, learner files and the
line on screen. It accuses only where a known mistake gives the very numbers that were written.
"""
