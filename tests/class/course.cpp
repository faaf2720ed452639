// Every made-up course-style bin/execute_puzzle. It uses nothing of puzzler's. The file `role` in
// the submission's folder picks what it does.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <array>
#include <csignal>
#include <cstdint>
#include <fstream>
#include <iostream>
#include <random>
#include <string>
#include <vector>

namespace {

std::uint32_t read_word() {
  std::uint32_t word = 0;
  for (int i = 0; i < 4; ++i) word = word << 8 | std::cin.get();
  return word;
}

void write_number(std::uint64_t value, int bytes) {
  while (bytes-- > 0) std::cout.put(static_cast<char>(value >> 8 * bytes));
}

std::string read_string() {
  std::string text(read_word(), '\0');
  std::cin.read(text.data(), static_cast<std::streamsize>(text.size()));
  return text;
}

void write_string(const std::string& text) {
  write_number(text.size(), 4);
  std::cout << text;
}

void random_projection(std::uint32_t largest_n) {
  const std::uint32_t n = read_word();
  if (n > largest_n) throw std::bad_alloc();
  std::mt19937 random(read_word());
  std::vector<std::uint32_t> draws(2 * n);
  for (std::uint32_t& draw : draws) draw = random();
  write_number(n, 4);
  for (std::uint32_t row = 0; row < n; ++row) {
    std::uint64_t total = 0;
    for (std::uint32_t column = 0; column < n; ++column) {
      for (std::uint32_t k = 0; k < n * (draws[column] % 2); ++k) {
        const std::uint32_t r = 1664525 * (draws[n + k] + 19937 * (row * n + column)) + 1013904223;
        if (std::uint64_t{r / 256} * n < 1U << 28) total += r % 256;
      }
    }
    write_number(total, 8);
  }
}

/// The name of platform 0's first device of this type, or "".
std::string first_device(cl_device_type type) {
  cl_platform_id platform = nullptr;
  cl_device_id device = nullptr;
  std::array<char, 256> name{};
  clGetPlatformIDs(1, &platform, nullptr);
  if (clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS)
    clGetDeviceInfo(device, CL_DEVICE_NAME, name.size(), name.data(), nullptr);
  return name.data();
}

/// As the course's own programs begin. It goes on after any call that fails.
void crash_after_listing_platforms(std::size_t platform, const char* source) {
  std::array<cl_platform_id, 2> platforms{};
  cl_uint count = 0;
  clGetPlatformIDs(platforms.size(), platforms.data(), &count);
  std::cerr << "Found " << count << " platforms\n";
  if (platform < count) {
    cl_device_id device = nullptr;
    clGetDeviceIDs(platforms.at(platform), CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    if (source != nullptr) {
      clBuildProgram(clCreateProgramWithSource(context, 1, &source, nullptr, nullptr), 1, &device,
                     "", nullptr, nullptr);
    }
  }
  std::signal(SIGSEGV, SIG_DFL);  // The driver's compiler has a handler.
  std::raise(SIGSEGV);
}

}  // namespace

int main(int argc, char** argv) {
  std::string role;
  std::ifstream("role") >> role;
  if (role == "course-silent") return 0;
  if (role == "course-naming-its-device") {
    std::cerr << "platform 0 has " << first_device(CL_DEVICE_TYPE_ALL) << "; arguments " << argv[1]
              << " " << argv[2] << "\n";
    return 1;
  }
  if (role == "course-assuming-a-gpu" && first_device(CL_DEVICE_TYPE_GPU).empty()) {
    std::cerr << "Caught exception: clGetDeviceIDs\n";
    return 1;
  }
  if (role == "course-crashing") crash_after_listing_platforms(0, nullptr);
  if (role == "course-on-platform-1") crash_after_listing_platforms(1, nullptr);
  if (role == "course-with-a-bad-kernel")
    crash_after_listing_platforms(0, "kernel void k() { undeclared = 1; }");
  while (role == "course-flooding") std::cout << std::string(4096, 'x');

  read_string();
  const std::string puzzle = read_string();
  if (argc != 3 || puzzle != "random_projection") std::abort();
  read_word();
  if (role == "course-printing-times") std::cout << "took 0.001 s\n";
  write_string("puzzle.output.v0");
  write_string(puzzle);
  write_number(read_word(), 8);
  random_projection(role == "course-outgrowing" ? 200 : UINT32_MAX);
}
