// Processes that build variants into the program cache, side by side. Threads would not do, as a
// driver compiles under a lock, and a compiler that hangs cannot be stopped.
#pragma once

#include <sys/types.h>

#include <list>

#include "measure/tune/target.hpp"

namespace puzzler::tune {

class Builders {
 public:
  /// Call before this process has used OpenCL or TBB. Its later children may take turns to build.
  Builders(const Request& request, const Target& target);
  Builders(const Builders&) = delete;
  Builders& operator=(const Builders&) = delete;
  ~Builders();

  /// Returns when no builder is busy, so that none disturbs a timing. No build is begun after
  /// `deadline`. Returns the variants that were given up after `limit_seconds`; any other failure
  /// is left for the variant's own turn to find.
  std::vector<Variant> build(const std::vector<Variant>& variants, double deadline,
                             double limit_seconds);

 private:
  struct Builder {
    Builder(pid_t id, int descriptor) : id(id), socket(descriptor, "a builder's socket") {}
    pid_t id;
    File socket;
    bool is_alive = true;
    std::optional<Variant> job;
    double began = 0;
  };

  std::list<Builder> builders_;
};

}  // namespace puzzler::tune
