"""Run a command, and write its resource usage to a file as JSON: ``python measure_child.py USAGE_FILE COMMAND...``.

Linux never reports a child's peak memory below that of its parent, so `measure_command` starts it from this small one.
"""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    start_time = time.perf_counter()
    exit_code = subprocess.call(sys.argv[2:])
    wall_seconds = time.perf_counter() - start_time
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    Path(sys.argv[1]).write_text(json.dumps([usage.ru_utime + usage.ru_stime, wall_seconds, usage.ru_maxrss / 2**20]))
    sys.exit(exit_code)
