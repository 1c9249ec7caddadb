"""Runs a learner in a world, interpreted or compiled."""
