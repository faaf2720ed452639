// How well `.opt` chooses, on a ladder of sizes from 10 up: the time of its choice over that of the
// better engine. Each size's times go to standard error. Any argument
// limits the run to one puzzle.
#include <filesystem>

#include "base/json.hpp"
#include "bench/harness.hpp"

namespace puzzler::bench {
namespace {

/// A ladder ends after a step that takes this long, with either engine; or half as long to make
/// its input.
constexpr double longest_seconds = 0.45;

/// Where it ends at the latest: integral's work stops growing, and a picture has a largest size.
std::uint32_t last_scale(const PuzzleEntry& puzzle) {
  return puzzle.name == "integral" || puzzle.name == "julia" ? 40000 : 20000000;
}

struct Choices {
  void add(std::uint32_t n, bool picked_opencl, double picked_seconds, double other_seconds) {
    const double loss = picked_seconds / std::min(picked_seconds, other_seconds);
    worst = std::max(worst, loss);
    misses += loss > 1.2 ? 1 : 0;
    if (picked_opencl && first_opencl == 0) first_opencl = n;
  }

  void append_cells(std::vector<std::string>& row) const {
    row.insert(row.end(), {first_opencl == 0 ? "never" : count_cell(first_opencl),
                           std::to_string(misses), fmt::format("{:.2f}", worst)});
  }

  std::uint32_t first_opencl = 0;
  int misses = 0;
  double worst = 1;
};

struct Fresh {
  bool used_opencl;
  double seconds;  ///< Of the whole process, less the making of its input.
};

Fresh in_fresh_process(const std::string& engine, std::uint32_t n, double making = 0) {
  const std::filesystem::path program =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../../bin/run_puzzle";
  const std::string command =
      fmt::format("exec timeout 120 {} {} {} 0 --seed=1 --verify=none --json",
                  shell_word(program.string()), shell_word(engine), n);
  const double start = now_seconds();
  // This does not fork, which takes tens of milliseconds once a process has used a GPU.
  // NOLINTNEXTLINE(bugprone-command-processor): the words are quoted.
  std::FILE* const output = popen(command.c_str(), "r");
  if (output == nullptr) fail(ErrorKind::io, "this did not start: {}", command);
  const Json result = Json::parse(output, nullptr, false);
  if (pclose(output) != 0) fail(ErrorKind::io, "this failed: {}", command);
  return {result["solved_by"].get<std::string>().ends_with(".opencl"),
          std::max(1e-3, now_seconds() - start - making)};
}

void climb(const PuzzleEntry& puzzle) {
  in_fresh_process(puzzle.name + ".opencl", 30);  // Fills the program cache.
  const double opening = in_fresh_process(puzzle.name + ".opencl", 30).seconds;
  Choices warm;
  Choices fresh;
  std::uint32_t n = 10;
  for (int steps = 1;; ++steps, n += n / 2) {
    const double start = now_seconds();
    const Document input = generate_input(puzzle, n, 1);
    const double making = now_seconds() - start;
    Verifier verifier(input, Verify::engine, INFINITY, true);
    const double host = median(measure_engine("tbb", input, verifier).seconds);
    const double device = median(measure_engine("opencl", input, verifier).seconds);
    const bool on_host = picks_host(input);
    warm.add(n, !on_host, on_host ? host : device, on_host ? device : host);

    // No run of .opencl is much quicker than a tiny one.
    const Fresh picked = in_fresh_process(puzzle.name, n, making);
    const double other =
        picked.seconds < opening && !picked.used_opencl
            ? opening
            : in_fresh_process(puzzle.name + (picked.used_opencl ? ".tbb" : ".opencl"), n, making)
                  .seconds;
    fresh.add(n, picked.used_opencl, picked.seconds, other);
    fmt::print(
        stderr,
        "{} {}: warm .tbb {:.3g} .opencl {:.3g} picks {}; fresh picks {} {:.3g} other {:.3g}\n",
        puzzle.name, n, host, device, on_host ? ".tbb" : ".opencl",
        picked.used_opencl ? ".opencl" : ".tbb", picked.seconds, other);

    if (std::max({host, device, 2 * making}) > longest_seconds || n > last_scale(puzzle)) {
      std::vector<std::string> row{puzzle.name, std::to_string(steps), count_cell(n)};
      warm.append_cells(row);
      fresh.append_cells(row);
      return print_row(row);
    }
  }
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  using namespace puzzler;
  return bench::run([&] {
    bench::print_head({"Puzzle", "Sizes", "Up to", "Warm: `.opencl` from", "Over 1.2", "Worst",
                       "Fresh: `.opencl` from", "Over 1.2", "Worst"},
                      1);
    for (const PuzzleEntry* puzzle : all_puzzles()) {
      if (argc == 1 || puzzle->name == argv[1]) bench::climb(*puzzle);
    }
  });
}
