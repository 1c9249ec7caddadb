"""Runs an ordinary Gym or Gymnasium script in a process of its own, and records what it does."""
