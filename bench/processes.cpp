// What a user waits for: the course's three programs on files in memory, beside the time that `cat`
// takes over the same bytes. Any argument limits the run to one puzzle.
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/json.hpp"
#include "base/temporary.hpp"
#include "bench/harness.hpp"
#include "model/field_arrays.hpp"

namespace puzzler::bench {
namespace {

constexpr double starting_seconds = 5e-3;

const std::map<std::string, std::uint32_t> process_sizes{
    {"decompose", 2000},      {"edit_distance", 100000000},
    {"gaussian_blur", 16384}, {"heat_world", 4096},
    {"hold_time", 10000000},  {"integral", 1000},
    {"ising", 200},           {"ising_spin", 500},
    {"julia", 8000},          {"logic_sim", 3000},
    {"mining", 8000},         {"random_projection", 20000},
    {"random_walk", 30000},   {"rank", 1000000}};

struct Cost {
  double seconds = INFINITY;
  double peak_bytes = 0;
};

/// The best of three runs of a shell command, which writes the file `made`.
Cost cost_of(const std::string& command, const char* made) {
  Cost cost;
  for (int run = 0; run < 3; ++run) {
    unlink(made);
    const std::array<const char*, 4> words{"sh", "-c", command.c_str(), nullptr};
    const double start = now_seconds();
    pid_t child = 0;
    int status = posix_spawn(&child, "/bin/sh", nullptr, nullptr,
                             const_cast<char* const*>(words.data()), environ);
    rusage usage{};
    if (status != 0 || wait4(child, &status, 0, &usage) < 0 || status != 0)
      fail(ErrorKind::io, "this failed: {}", command);
    cost = {std::min(cost.seconds, now_seconds() - start), 1024.0 * usage.ru_maxrss};
  }
  return cost;
}

double bytes_in(const Document& document) {
  std::size_t bytes = 0;
  for (const FieldArray& array : arrays_of(document.fields())) bytes += array.bytes().size();
  return static_cast<double>(bytes);
}

struct Costs {
  Cost create, execute, compare, copy, move;
};

Costs time_programs(const std::string& bin, const std::string& puzzle, std::uint32_t n) {
  const auto program = [&](const char* name) { return "exec " + shell_word(bin + name); };
  return {cost_of(fmt::format("{} {} {} 0 --seed=1 >in", program("create_puzzle_input"), puzzle, n),
                  "in"),
          cost_of(fmt::format("{} {}.opt 0 <in >out", program("execute_puzzle"), puzzle), "out"),
          cost_of(program("compare_puzzle_output") + " in out out 0", "copy"),
          cost_of("exec cat in >copy", "copy"),
          cost_of("cat in >/dev/null; exec cat out >copy", "copy")};
}

void print_costs(const std::string& puzzle, std::uint32_t n, const Costs& costs) {
  const Document input = generate_input(find_puzzle(puzzle), n, 1);
  Verifier verifier(input, Verify::none, 0, false);  // The survey checks the same solves.
  const Measurement warm = measure_engine("tbb", input, verifier);
  const double needed = bytes_in(input) + static_cast<double>(warm.peak_host_bytes.value_or(0));

  std::vector<std::string> row{puzzle, count_cell(n)};
  for (const auto& [cost, yardstick] :
       {std::pair(costs.create, costs.copy.seconds),
        std::pair(costs.execute, costs.move.seconds + median(warm.seconds)),
        std::pair(costs.compare, costs.move.seconds)}) {
    row.push_back(time_cell(cost.seconds));
    row.push_back(fmt::format("{:.2f}×", cost.seconds / (yardstick + starting_seconds)));
  }
  for (const double bytes : {costs.execute.peak_bytes, needed})
    row.push_back(fmt::format("{:.0f}", bytes * 0x1p-20));
  print_row(row);
}

/// A fresh process pins memory, starts threads and meets new pages, all in its first solve.
void print_first_solve(const std::string& puzzle, std::uint32_t n, double first) {
  const double warm = time_engine("opencl", generate_input(find_puzzle(puzzle), n, 1), 5).seconds;
  print_row({puzzle, count_cell(n), time_cell(first), time_cell(warm)});
}

double first_solve(const std::string& bin, const std::string& puzzle, std::uint32_t n) {
  cost_of(fmt::format("exec {} {}.opencl {} 0 --seed=1 --verify=none --json >run",
                      shell_word(bin + "run_puzzle"), puzzle, n),
          "run");
  return read_json("run")["solve_seconds"];
}

void time_processes(std::string_view only) {
  const std::string bin =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../../bin/";
  setenv("TMPDIR", "/dev/shm", 0);
  const TemporaryFolder folder;
  std::filesystem::current_path(folder.path);
  // The programs go first, since a child's peak memory starts from its parent's.
  std::map<std::string, Costs> costs;
  for (const auto& [puzzle, n] : process_sizes) {
    if (only.empty() || only == puzzle) costs[puzzle] = time_programs(bin, puzzle, n);
  }
  std::map<std::string, double> firsts;
  cost_of(shell_word(bin + "run_puzzle") + " julia 9 --device gpu --json >run 2>log || true",
          "run");
  if (read_json("run")["verdict"] == "correct") {
    for (const char* puzzle :
         {"gaussian_blur", "heat_world", "hold_time", "julia", "random_walk", "rank"}) {
      if (costs.contains(puzzle))
        firsts[puzzle] = first_solve(bin, puzzle, process_sizes.at(puzzle));
    }
  }
  print_head({"Puzzle", "n", "Create", "÷ copy", "Execute", "÷ move and solve", "Compare", "÷ move",
              "Peak, MiB", "Needed, MiB"},
             1);
  for (const auto& [puzzle, each] : costs) print_costs(puzzle, process_sizes.at(puzzle), each);
  if (firsts.empty()) return;
  fmt::print("\n");
  print_head({"Puzzle", "n", "First solve", "Warm solve"}, 1);
  for (const auto& [puzzle, first] : firsts)
    print_first_solve(puzzle, process_sizes.at(puzzle), first);
}

}  // namespace
}  // namespace puzzler::bench

int main(int argc, char** argv) {
  return puzzler::bench::run([&] { puzzler::bench::time_processes(argc > 1 ? argv[1] : ""); });
}
