// For the *_shared.h files, which hold what a kernel and its host code must agree on. Each is read
// both as OpenCL C and as C++, where its names go into the puzzle's namespace.
#ifndef PUZZLER_SHARED_H
#define PUZZLER_SHARED_H

#ifdef __cplusplus
namespace puzzler {
using uchar = unsigned char;
using uint = unsigned int;
using ulong = unsigned long;
}  // namespace puzzler
#define SHARED_BEGIN(puzzle) namespace puzzler::puzzle {
#define SHARED_END }
#define SHARED_CONSTANT(host_type, name, value) inline constexpr host_type name = value
#define SHARED_STRUCT(Name) struct Name
#else
#define SHARED_BEGIN(puzzle)
#define SHARED_END
// An enumerator can be the length of an array, which a `constant` variable cannot.
#define SHARED_CONSTANT(host_type, name, value) enum { name = value }
#define SHARED_STRUCT(Name) \
  typedef struct Name Name; \
  struct Name
#endif

#endif
