"""Replaces a name of the program that imports all of it."""
a = 41
