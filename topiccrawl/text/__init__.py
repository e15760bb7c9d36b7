"""Normalising, segmenting and matching text, in Chinese and English alike."""
