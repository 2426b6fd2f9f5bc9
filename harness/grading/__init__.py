"""Private. A class: who handed in what, which work counts, and each student's row."""
