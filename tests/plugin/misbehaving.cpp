// Host engines that go wrong in ways the harness must survive and report.
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "model/registry.hpp"
#include "puzzles/random_projection/puzzle.hpp"

namespace puzzler::random_projection {
namespace {

Output right(const Input& input) {
  return std::any_cast<Output>(find_engine("random_projection.tbb").on_host(input));
}

Output last_wrong(const Input& input) {
  Output output = right(input);
  ++output.totals.back();
  return output;
}

Output too_short(const Input& /*input*/) { return {}; }

/// After its first answer it returns whatever its memory happens to hold.
Output lazy(const Input& input) {
  static bool solved = false;
  return std::exchange(solved, true) ? Output{List<std::uint64_t>(input.n)} : right(input);
}

Output chatty(const Input& input) {
  std::printf("host chatter\n");
  return right(input);
}

Output throws(const Input& /*input*/) { throw std::out_of_range("my own exception"); }
Output aborts(const Input& /*input*/) { std::abort(); }
Output exits(const Input& /*input*/) { std::exit(0); }

/// Starts a second process, and both wait for a minute.
Output forks(const Input& /*input*/) {
  fork();
  std::fprintf(stderr, "pid=%d\n", getpid());
  sleep(60);
  _exit(0);
}

/// Right below n = 45, which is not one of the sizes that `puzzler check` begins with.
template <Output (*fault)(const Input&)>
Output from_45(const Input& input) {
  return input.n < 45 ? right(input) : fault(input);
}

const std::array engines{
    Engine("random_projection.wrong_from_45", "", from_45<last_wrong>),
    Engine("random_projection.aborts_from_45", "", from_45<aborts>),
    Engine("random_projection.last_wrong", "", last_wrong),
    Engine("random_projection.\"a\"", "has a name that a spreadsheet would misread", right),
    Engine("random_projection.too_short", "", too_short),
    Engine("random_projection.lazy", "", lazy),
    Engine("random_projection.chatty", "", chatty),
    Engine("random_projection.throws", "", throws),
    Engine("random_projection.aborts", "", aborts),
    Engine("random_projection.exits", "", exits),
    Engine("random_projection.forks", "", forks),
};

}  // namespace
}  // namespace puzzler::random_projection
