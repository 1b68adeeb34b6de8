#!/usr/bin/env python3
"""Prints which test suites this machine can run, before anything has been built.

The words are "cuda" for an NVIDIA GPU, "opencl-gpu" for a GPU with OpenCL, and "pocl". For PoCL,
the folder that is the only argument gets its ICD file, so that OCL_ICD_VENDORS can hide the rest.
"""

import ctypes
import shutil
import sys
from pathlib import Path

CL_DEVICE_TYPE_GPU = 4


def load(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name)
    except OSError:
        return None


def has_cuda_gpu() -> bool:
    cuda = load("libcuda.so.1")
    count = ctypes.c_int(0)
    if cuda and cuda.cuInit(0) == 0:
        cuda.cuDeviceGetCount(ctypes.byref(count))
    return count.value > 0


def has_opencl_gpu() -> bool:
    opencl = load("libOpenCL.so.1")
    if not opencl:
        return False

    platforms = (ctypes.c_void_p * 32)()
    opencl.clGetPlatformIDs(len(platforms), platforms, None)

    gpu = ctypes.c_uint64(CL_DEVICE_TYPE_GPU)
    count = ctypes.c_uint(0)
    return any(
        opencl.clGetDeviceIDs(ctypes.c_void_p(platform), gpu, 0, None, ctypes.byref(count)) == 0
        for platform in platforms
        if platform
    )


def isolate_pocl(folder: Path) -> bool:
    files = sorted(Path("/etc/OpenCL/vendors").glob("pocl*.icd"))
    if not files or not load("libOpenCL.so.1"):
        return False

    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(files[0], folder / "pocl.icd")
    return True


if __name__ == "__main__":
    suites = {
        "cuda": has_cuda_gpu(),
        "opencl-gpu": has_opencl_gpu(),
        "pocl": isolate_pocl(Path(sys.argv[1])),
    }
    print(*(name for name, found in suites.items() if found))
