// Build logs whose locations ignore #line, as those of NVIDIA's compiler do.
#ifndef LANEWISE_BACKENDS_OPENCL_LOG_H
#define LANEWISE_BACKENDS_OPENCL_LOG_H

// A copy of `log` in which each line that starts with "<kernel>:LINE:" has the name and the line
// that the #line directives of `source` give that location. NULL if the host is out of memory.
char *log_translate(const char *log, const char *source);

#endif
