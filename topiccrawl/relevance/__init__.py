"""The topic, and the scorers that decide which pages are kept."""
