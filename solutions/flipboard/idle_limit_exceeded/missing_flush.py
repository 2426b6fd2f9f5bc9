"""Waits for k while its board still sits in the output buffer.

input() would flush for us; sys.stdin.readline() does not.
"""

import sys

print("1 2", "40", "40", "1 1", sep="\n")
sys.stdin.readline()
print("40", "40", sep="\n")
