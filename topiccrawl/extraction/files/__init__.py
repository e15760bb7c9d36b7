"""Extracts the title and text of attachments."""
