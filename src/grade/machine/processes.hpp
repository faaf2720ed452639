// What /proc says about a process and those that it started. Any of them may end at any moment, and
// then has nothing to count.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

namespace puzzler::grade {

std::vector<pid_t> threads_of(pid_t process);

/// `root` and its descendants, parents first. An orphan in a sandbox stays among them.
std::vector<pid_t> family_of(pid_t root);

struct Usage {
  std::uint64_t resident_bytes = 0;
  /// With that of the children that it has waited for.
  double cpu_seconds = 0;
};

Usage usage_of(pid_t process);

/// Its resident memory, with each shared page divided among those that share it. Slow to find.
std::uint64_t own_bytes_of(pid_t process);

}  // namespace puzzler::grade
