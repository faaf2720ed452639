// What the built-in kernels need to know about the device that they are compiled for.

#define IS_CPU PUZZLER_IS_CPU
#if IS_CPU
#define UNROLL_ON_GPU
#else
// A GPU needs this to keep a loop's arrays in registers. A CPU would only take longer to compile.
#define UNROLL_ON_GPU _Pragma("unroll")
#endif
// PoCL warns of a loop that it could not unroll, on some CPUs, and prints that it did so.
#ifdef __x86_64__
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

// A loop whose turns are shared among the items of a one-dimensional group of any size.
#define FOR_SHARE(i, count) for (uint i = get_local_id(0); i < (count); i += get_local_size(0))

// For a word that other work-items use meanwhile. OpenCL 1.2 has no atomic load or store. Volatile
// ones serve on real devices; Oclgrind would call them races, so it gets atomic operations.
#if PUZZLER_IS_OCLGRIND
#define SHARED_LOAD(space, pointer) atomic_or((volatile space uint*)(pointer), 0)
#define SHARED_STORE(space, pointer, value) atomic_xchg((volatile space uint*)(pointer), value)
#else
#define SHARED_LOAD(space, pointer) (*(volatile space uint*)(pointer))
#define SHARED_STORE(space, pointer, value) (*(volatile space uint*)(pointer) = (value))
#endif
