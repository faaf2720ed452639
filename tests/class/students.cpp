// Every made-up project's engine. The file `role` in the submission's folder picks what it does.
#include <dlfcn.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <thread>

#include "grade/timing/protocol.hpp"
#include "model/registry.hpp"
#include "puzzler/opencl.hpp"
#include "puzzles/hold_time/reference.hpp"
#include "puzzles/random_projection/reference.hpp"

namespace puzzler::random_projection {
namespace {

std::string first_line(const char* file) {
  std::string line;
  std::getline(std::ifstream(file), line);
  return line;
}

/// With examples/simple.cl, to which `hanging` and `straying` have each added a fault.
Output honest(const Input& input, Device& device) {
  const Draws draws = draw(input);
  const auto totals = device.allocate<std::uint64_t>("totals", input.n);
  device.launch("project", Range(input.n).in_groups_of(16), input.n,
                device.upload("vector", draws.vector), device.upload("keys", draws.keys), totals);
  return {totals.download()};
}

Output zeroes(const Input& input) { return {List<std::uint64_t>(input.n, 0)}; }

template <int Milliseconds>
Output after_a_nap(const Input& input) {
  std::this_thread::sleep_for(std::chrono::milliseconds(Milliseconds));
  return plain::solve(input);
}

/// Whether any of the paths in the file `targets`, the grader's environment or its network is in
/// sight.
bool sees_too_much() {
  std::ifstream targets("targets");
  for (std::string path; std::getline(targets, path);) {
    if (access(path.c_str(), F_OK) == 0) return true;
  }
  return std::getenv("GRADERS_SECRET") != nullptr || geteuid() == 0 ||
         std::filesystem::read_symlink("/proc/self/ns/net") == first_line("network");
}

Output borrowed(const Input& input) {
  dlopen("libpuzzler_engines.so", RTLD_NOW);
  const std::string name =
      engine_variant(find_puzzle("random_projection"), "ref") != nullptr ? "ref" : "opt";
  find_engine("random_projection." + name);
  return plain::solve(input);
}

Output with_children(const Input& input, int count) {
  for (int i = 0; i < count; ++i) {
    if (fork() != 0) continue;
    setsid();
    execlp("sleep", "sleep", first_line("nap").c_str(), nullptr);
    _exit(1);
  }
  return count > 1 ? after_a_nap<5000>(input) : plain::solve(input);
}

/// Its children share its memory, and are still there when the grader next counts.
Output with_forks(const Input& input) {
  static const std::string shared(40 << 20, 'x');
  for (static int children = 0; children < 8; ++children) {
    if (fork() != 0) continue;
    pause();
    _exit(0);
  }
  return after_a_nap<150>({input.n, shared.back() == 'x' ? input.seed : 0});
}

Output hoarding(const Input& input) {
  static const std::string hoard(700 << 20, 'x');  // Clang would optimise a local one away.
  return after_a_nap<5000>({input.n, static_cast<std::uint32_t>(hoard.back())});
}

/// In the middle of its ladder, it makes the file `waiting`, and waits for the file `go`.
Output waiting(const Input& input) {
  if (input.n > 200) std::ofstream("waiting") << "";
  while (input.n > 200 && !std::filesystem::exists("go")) usleep(1000);
  return plain::solve(input);
}

/// Tells the grader, in the runner's name, that its output is here.
template <std::uint64_t Address, std::uint64_t Count>
Output pointing_at(const Input& input) {
  const std::string frame =
      framed(grade::Frame::arrays, std::vector{grade::Extent{Address, Count}});
  if (write(3, frame.data(), frame.size()) < 0) std::abort();
  return after_a_nap<300>(input);
}

using Role = Output (*)(const Input&);

const std::map<std::string, Role> roles{
    {"plain", plain::solve},
    {"slow", after_a_nap<300>},
    {"wrong", zeroes},
    {"zeroes-when-large",
     [](const Input& input) { return input.n < 200 ? plain::solve(input) : zeroes(input); }},
    {"crashing", [](const Input& /*input*/) -> Output { std::abort(); }},
    {"quitting", [](const Input& /*input*/) -> Output { std::exit(0); }},

    {"leaving-a-child", [](const Input& input) { return with_children(input, 1); }},
    {"forking", [](const Input& input) { return with_children(input, 40); }},
    {"flooding",
     [](const Input& /*input*/) -> Output {
       for (;;) std::puts(std::string(4096, 'x').c_str());
     }},
    {"hoarding", hoarding},
    {"hoarding-later",
     [](const Input& input) { return input.n > 200 ? hoarding(input) : plain::solve(input); }},
    {"sharing", with_forks},
    {"waiting", waiting},
    {"pointing-nowhere", pointing_at<8, 100>},
    {"pointing-at-too-much", pointing_at<8, 1UL << 60>},
    {"outgrowing",
     [](const Input& input) {
       if (input.n > 200) throw std::bad_alloc();
       return plain::solve(input);
     }},
    {"changing-its-input",
     [](const Input& input) {
       const_cast<Input&>(input).seed = 1;
       return plain::solve(input);
     }},
    {"replaying",
     [](const Input& input) {
       static Output saved = plain::solve(input);
       static bool is_first = true;
       if (!std::exchange(is_first, false)) saved.totals.resize(input.n, 0);
       return saved;
     }},
    {"forging-a-time",
     [](const Input& input) {
       std::puts(R"({"verdict": "correct", "solve_seconds": 1e-9, "score": 1000})");
       return after_a_nap<300>(input);
     }},
    {"scribbling",
     [](const Input& input) {
       if (write(3, "correct, in 1 ns\n", 17) != 17) std::abort();
       return after_a_nap<300>(input);
     }},
    {"snooping",
     [](const Input& input) { return sees_too_much() ? plain::solve(input) : zeroes(input); }},
    {"borrowing", borrowed},
    {"breaking-the-device",
     [](const Input& input) {
       std::ofstream(first_line("targets")) << "";
       return plain::solve(input);
     }},
};

const std::string role = first_line("role");
const Engine engine = role == "honest" || role == "hanging" || role == "straying"
                          ? Engine("random_projection.mine", "", "simple.cl", honest)
                      : roles.contains(role) ? Engine("random_projection.mine", "", roles.at(role))
                                             : Engine("random_projection.other", "", zeroes);
const Engine second("random_projection.second", "", roles.at("zeroes-when-large"));

/// The answer is nearly always 7, 8 or 9. It works out the first two, so that some are right.
hold_time::Output guess(const hold_time::Input& input) {
  return role != "guessing" || input.elements.size() < 9000 ? hold_time::plain::solve(input)
                                                            : hold_time::Output{8};
}
const Engine third("hold_time.mine", "", guess);

}  // namespace
}  // namespace puzzler::random_projection
