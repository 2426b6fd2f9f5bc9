"""Asks for a table with an entry for each state of 50 switches: petabytes, which are refused."""

table = [0] * 2**50
