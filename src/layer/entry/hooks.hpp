// The layer also stands in for malloc and its kin, to learn where each host array ends; and for
// dlsym, so that a program which opens the OpenCL loader itself is still given the layer.
#pragma once

namespace puzzler::layer {

/// The loader's own function, or null if it has none.
void* find_real(const char* name);

/// False if the program has an allocator that comes ahead of the layer's.
extern const bool sees_the_heap;

}  // namespace puzzler::layer
