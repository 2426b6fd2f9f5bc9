"""The reference counter, with a hole in the way back under its top bit. Fails from k = 524289."""


def rows(k):
    laps, spare = divmod(k - 1, 4)
    bits = f"{laps:018b}"[::-1]
    top, bottom = "12" + "1" * 20, "233" + "2" * 17 + "11"
    front = "4" + "4213"[spare] + "4" + bits.replace("0", "4") + "0"
    back = "444" + bits.replace("1", "4").replace("0", "1") + "0"
    return "\n".join([top, front, bottom, top, back, bottom])


print("3 22", rows(1), "2 2", sep="\n", flush=True)
print(rows(int(input())))
