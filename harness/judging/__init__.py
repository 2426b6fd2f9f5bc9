"""Private. Joins problems and programs: one test, one submission, a batch."""
