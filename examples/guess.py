"""Guess the number: find a secret from 1 to 1000 in at most 10 guesses.

The solution prints a guess, and the judge answers "higher", "lower" or "correct".
"""

TIME_LIMIT = 1  # seconds
MEMORY_LIMIT = 256  # MiB
TESTS = [1, 2, 499, 500, 501, 777, 999, 1000]


def interact(talk, secret):
    for turn in range(1, 11):
        guess = talk.read_int(f"guess {turn}", 1, 1000)
        if guess == secret:
            talk.send("correct")
            return
        talk.send("higher" if secret > guess else "lower")
    talk.reject(f"10 guesses were not enough to find {secret}")
