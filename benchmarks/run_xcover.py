"""Lists the exact covers of the options in a JSON file with xcover, as a process of its own."""

import json
import sys
import time
from pathlib import Path

from xcover import covers

options = json.loads(Path(sys.argv[1]).read_text())
list(covers([[0, 1], [2], [0], [1, 2]]))  # loads its compiled code, which is start-up rather than search
started = time.perf_counter()
solutions = [[int(option) for option in solution] for solution in covers(options)]
print(json.dumps({"seconds": time.perf_counter() - started, "solutions": solutions}))
