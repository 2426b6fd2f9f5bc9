# expect: ILE missing-flush
import sys

print("1 2\n40\n40\n1 1")
sys.stdin.readline()
print("40\n40")
