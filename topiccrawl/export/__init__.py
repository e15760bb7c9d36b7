"""Writes documents to files for spreadsheets, Word and programs."""
