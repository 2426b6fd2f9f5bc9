"""The reference counter, but it reads only six digits of k. Only k = 1000000 fails."""


def print_board(k):
    laps, spare = divmod(k - 1, 4)
    for start, digits in (("4213"[spare], "41"), ("4", "14")):
        switches = "".join(digits[laps >> place & 1] for place in range(18))
        print("12" + "1" * 20, f"4{start}4{switches}0", "233" + "2" * 19, sep="\n")


print(3, 22)
print_board(1)
print(2, 2, flush=True)
print_board(int(input()[:6]))
