"""Finds, downloads and checks model files."""
