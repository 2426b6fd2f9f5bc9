"""Private. What is asked: rules, simulators and tests. Knows nothing of processes."""
