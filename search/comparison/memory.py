"""The most memory that this process has held, which each system reports in its own way."""

import ctypes
import re
import sys
from pathlib import Path


class _WindowsCounters(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", ctypes.c_uint32),
        ("page_faults", ctypes.c_uint32),
        ("peak_working_set", ctypes.c_size_t),
        ("others", ctypes.c_size_t * 7),
    )


def peak_megabytes() -> float | None:
    if sys.platform == "win32":
        this_process, counters = ctypes.c_void_p(-1), _WindowsCounters()
        read_counters = ctypes.WinDLL("kernel32").K32GetProcessMemoryInfo
        was_read = read_counters(this_process, ctypes.pointer(counters), ctypes.sizeof(counters))
        return counters.peak_working_set / 2**20 if was_read else None
    if sys.platform == "darwin":
        import resource

        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    status = Path("/proc/self/status")  # on Linux, getrusage would include the parent's peak
    peak = re.search(rb"VmHWM:\s*(\d+) kB", status.read_bytes()) if status.exists() else None
    return int(peak[1]) / 1024 if peak else None
