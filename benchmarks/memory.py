"""Peak memory. It imports no torch, which would count towards it."""

import resource
import sys


def peak_memory(usage: resource.struct_rusage | None = None) -> int:
    """In bytes, by default of this process."""
    usage = usage or resource.getrusage(resource.RUSAGE_SELF)
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
