// Holding submitted code still while the clock is stopped.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

namespace puzzler::grade {

class Freezer {
 public:
  /// Call before `root` has run any submitted code, so that its family is just the sandbox and the
  /// one process inside.
  explicit Freezer(pid_t root);

  [[nodiscard]] pid_t innermost() const { return founders_.back(); }

  /// Stops every thread of the family. Returns the last moment at which one was seen to be running;
  /// or nothing if that still goes on at `deadline`.
  std::optional<double> freeze(double deadline);

  /// Whether no thread has run since freeze(). A process can arrange to be woken.
  [[nodiscard]] bool has_held() const;

  void thaw() const;

 private:
  struct Sweep {
    std::vector<pid_t> family;
    std::vector<pid_t> running{};
    double last_seen_running = 0;
    /// How often each thread has given up its core. Stopping again would add one.
    std::map<pid_t, std::uint64_t> switches{};
  };

  [[nodiscard]] Sweep sweep() const;

  std::vector<pid_t> founders_;
  Sweep frozen_{};
};

}  // namespace puzzler::grade
