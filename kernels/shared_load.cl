// Reads a word that other work-items may be changing atomically. OpenCL 1.2 has no atomic load. A
// volatile one serves on real devices; SPIR, which Oclgrind checks for races, gets an atomic
// operation.
#ifdef __SPIR__
#define SHARED_LOAD(space, pointer) atomic_or((volatile space uint*)(pointer), 0)
#else
#define SHARED_LOAD(space, pointer) (*(volatile space uint*)(pointer))
#endif
