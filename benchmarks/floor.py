"""The least that any judge must do: spawn, send k, read to the end, wait. It checks nothing."""

import os
import sys
import time


def bare_loop(binary: str, values: range) -> float:
    began = time.perf_counter()
    for k in values:
        (their_input, our_input), (our_output, their_output) = os.pipe(), os.pipe()
        actions = [(os.POSIX_SPAWN_DUP2, their_input, 0), (os.POSIX_SPAWN_DUP2, their_output, 1)]
        pid = os.posix_spawn(binary, [binary], {}, file_actions=actions)
        os.close(their_input)
        os.close(their_output)
        os.write(our_input, b"%d\n" % k)
        while os.read(our_output, 65536):
            pass
        os.close(our_input)
        os.close(our_output)
        os.waitpid(pid, 0)
    return time.perf_counter() - began


if __name__ == "__main__":
    bare_loop(sys.argv[1], range(*map(int, sys.argv[2:])))
