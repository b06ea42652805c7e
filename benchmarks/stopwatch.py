"""Runs a command, and ends standard error with its exit code, seconds and peak megabytes.

A process of its own, because Linux counts the memory of a parent towards the peak of its child.
"""

import os
import signal
import sys
import time

limit, *command = sys.argv[1:]
started = time.perf_counter()
child = os.posix_spawnp(command[0], command, os.environ)
signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(limit))
_, status, usage = os.wait4(child, 0)
seconds = time.perf_counter() - started
print(f"\n{os.waitstatus_to_exitcode(status)} {seconds} {usage.ru_maxrss / 1024}", file=sys.stderr)
