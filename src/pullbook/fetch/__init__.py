"""Saves repositories from GitHub as dumps: the only code that uses the network."""
