"""Settings for the processes that we own: jobs and commands. The Python API changes none of them."""

import ctypes
import os
import platform

_TRIM_THRESHOLD, _MMAP_MAX = -1, -4  # from glibc's malloc.h


def quiet_libraries() -> None:
    """Call before `transformers` is imported. The user's own settings of these variables stand."""
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def bound_kernel_cache() -> None:
    """Call before torch computes. oneDNN would keep a kernel for each of 1,024 shapes: about 500 MB."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "128")
    os.environ.setdefault("LRU_CACHE_CAPACITY", "128")  # torch's own list of them


def reuse_memory() -> None:
    """Keep freed memory for the next tensor. glibc would map each large one anew, page by page."""
    if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_MAX, 0)
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)
