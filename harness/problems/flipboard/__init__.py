"""Private. The flip board, BOJ 31096."""
