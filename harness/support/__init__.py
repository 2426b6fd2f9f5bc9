"""Private. Small tools that every layer may use: errors, text, YAML, paths."""
