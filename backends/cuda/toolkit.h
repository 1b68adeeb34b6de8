// Finding the libraries of the CUDA Toolkit.
#ifndef LANEWISE_BACKENDS_CUDA_TOOLKIT_H
#define LANEWISE_BACKENDS_CUDA_TOOLKIT_H

enum { OLDEST_MAJOR = 12 };

// Opens libNAME.so.MAJOR, or gives NULL. Looks where the system's loader does, then in CUDA_HOME,
// CUDA_PATH and /usr/local/cuda. In the Python package, the plugin's run path leads the loader to
// NVIDIA's wheels.
void *toolkit_open(const char *name, int major);

#endif
