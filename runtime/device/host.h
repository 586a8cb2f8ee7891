/* Enough of the runtime's interface for common host code to compile. None of it is ever run. */
#define __FENCELINE_RUNTIME(api, properties)                                                       \
    enum api##Error_t{api##Success};                                                               \
    enum api##MemcpyKind{api##MemcpyHostToHost, api##MemcpyHostToDevice, api##MemcpyDeviceToHost,  \
                         api##MemcpyDeviceToDevice, api##MemcpyDefault};                           \
    typedef struct __fenceline_stream *api##Stream_t;                                              \
    typedef struct __fenceline_event *api##Event_t;                                                \
    struct properties {                                                                            \
        char name[256];                                                                            \
        size_t totalGlobalMem, sharedMemPerBlock;                                                  \
        int major, minor, multiProcessorCount, warpSize, cooperativeLaunch;                        \
        int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];     \
    };                                                                                             \
    __FENCELINE_CALLS(api, GetDeviceProperties, StreamWaitEvent, MemGetInfo, GetSymbolAddress)     \
    __FENCELINE_CALL(api, OccupancyMaxActiveBlocksPerMultiprocessor)                               \
    const char *api##GetErrorString(api##Error_t);                                                 \
    const char *api##GetErrorName(api##Error_t);                                                   \
    __FENCELINE_CALLS(api, Malloc, MallocManaged, MallocHost, MallocAsync)                         \
    __FENCELINE_CALLS(api, Free, FreeHost, FreeAsync, DeviceReset)                                 \
    __FENCELINE_CALLS(api, Memcpy, MemcpyAsync, MemcpyToSymbol, MemcpyFromSymbol)                  \
    __FENCELINE_CALLS(api, Memset, MemsetAsync, DeviceSynchronize, StreamSynchronize)              \
    __FENCELINE_CALLS(api, GetLastError, PeekAtLastError, SetDevice, GetDevice)                    \
    __FENCELINE_CALLS(api, StreamCreate, StreamDestroy, EventCreate, EventDestroy)                 \
    __FENCELINE_CALLS(api, EventRecord, EventSynchronize, EventElapsedTime, GetDeviceCount)        \
    __FENCELINE_CALLS(api, LaunchCooperativeKernel, HostAlloc, HostMalloc, HostFree)               \
    api##Error_t api##ConfigureCall(dim3, dim3, size_t = 0, api##Stream_t = 0);                    \
    extern "C" unsigned __##api##PushCallConfiguration(dim3, dim3, size_t = 0, api##Stream_t = 0);
#define __FENCELINE_CALL(api, name)                                                                \
    template <class... Arguments> api##Error_t api##name(const Arguments &...);
#define __FENCELINE_CALLS(api, a, b, c, d)                                                         \
    __FENCELINE_CALL(api, a)                                                                       \
    __FENCELINE_CALL(api, b) __FENCELINE_CALL(api, c) __FENCELINE_CALL(api, d)

#ifdef __HIP__
__FENCELINE_RUNTIME(hip, hipDeviceProp_t)
#define hipLaunchKernelGGL(kernel, grid, block, bytes, stream, ...)                                \
    kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__)
#else
__FENCELINE_RUNTIME(cuda, cudaDeviceProp)
#endif
