"""Private. Results as terminal text, JSON, spreadsheets and pages."""
