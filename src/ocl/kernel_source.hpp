// Finding and reading kernel files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace puzzler::ocl {

struct KernelSource {
  std::string path;  ///< As messages give it.
  std::string text;  ///< Without a byte-order mark; every line ends in a bare newline.

  /// The text after the prelude, with the compiler told the true file name and line numbers.
  [[nodiscard]] std::string with_prelude() const;
  /// A build log with the true file name and line numbers, where the compiler ignored being told.
  [[nodiscard]] std::string relocate(std::string_view log) const;
  /// Line `number`, counting from 1, or "".
  [[nodiscard]] std::string_view line(std::size_t number) const;
  /// A built-in that `kernel` calls, such as get_global_id, whose value splitting would change.
  [[nodiscard]] std::optional<std::string> launch_dependent_call(std::string_view kernel) const;
};

KernelSource make_kernel_source(std::string path, std::string_view bytes);

/// Looks in the PUZZLER_KERNEL_DIR folder, then in `engine_folder`, then among the embedded files.
KernelSource find_kernel_source(const std::string& name, const std::string& engine_folder = {});

/// Registers a kernel file that is built into the program; scripts/embed.sh writes these.
struct EmbeddedKernel {
  EmbeddedKernel(const char* path, const char* text);
};

}  // namespace puzzler::ocl
