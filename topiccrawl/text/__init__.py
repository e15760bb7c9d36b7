"""Normalises, segments and matches Chinese and English text."""
