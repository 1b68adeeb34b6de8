// VkFFT, which is one header, fitted to a plugin that links no OpenCL and leaves the process alone.
#ifndef LANEWISE_BACKENDS_OPENCL_VKFFT_H
#define LANEWISE_BACKENDS_OPENCL_VKFFT_H

#include "backends/opencl/symbols.h"

#include <locale.h>
#include <stdio.h>

#define clBuildProgram opencl.clBuildProgram
#define clCreateBuffer opencl.clCreateBuffer
#define clCreateCommandQueue opencl.clCreateCommandQueue
#define clCreateKernel opencl.clCreateKernel
#define clCreateProgramWithBinary opencl.clCreateProgramWithBinary
#define clCreateProgramWithSource opencl.clCreateProgramWithSource
#define clEnqueueNDRangeKernel opencl.clEnqueueNDRangeKernel
#define clEnqueueReadBuffer opencl.clEnqueueReadBuffer
#define clEnqueueWriteBuffer opencl.clEnqueueWriteBuffer
#define clFinish opencl.clFinish
#define clGetDeviceInfo opencl.clGetDeviceInfo
#define clGetProgramBuildInfo opencl.clGetProgramBuildInfo
#define clGetProgramInfo opencl.clGetProgramInfo
#define clReleaseCommandQueue opencl.clReleaseCommandQueue
#define clReleaseKernel opencl.clReleaseKernel
#define clReleaseMemObject opencl.clReleaseMemObject
#define clReleaseProgram opencl.clReleaseProgram
#define clSetKernelArg opencl.clSetKernelArg

// It would change the locale of every thread, and print any kernel that does not compile.
#undef printf
#define printf(...) (void)0
#define setlocale(category, name) NULL

#define VKFFT_BACKEND 3
#include <vkFFT.h>

#undef printf
#undef setlocale

#endif
