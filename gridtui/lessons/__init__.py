"""Lessons: runs, and scenes of them with captions and questions. See docs/lessons.md."""
