// Finding and reading kernel files.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace puzzler::ocl {

struct KernelSource {
  std::string path;  ///< As messages give it.
  /// With its `#include "..."` files in place. Every line ends in a bare newline.
  std::string text{};
  /// "file:line" for each line of the text.
  std::vector<std::string> origins{};
  std::string options{};

  /// What the compiler is given: the prelude, then the text.
  [[nodiscard]] std::string with_prelude() const;

  /// These take a line number as the compiler counts them.
  [[nodiscard]] std::string origin(std::size_t line) const;
  [[nodiscard]] std::string_view line_text(std::size_t line) const;

  /// A build log, with the true file names and line numbers.
  [[nodiscard]] std::string relocate(std::string_view log) const;
};

/// Files are looked for in the PUZZLER_KERNEL_DIR folder, then in `engine_folder`, then among the
/// embedded ones.
KernelSource find_kernel_source(const std::string& name, const std::string& engine_folder = {});
KernelSource make_kernel_source(const std::string& path, std::string_view bytes,
                                const std::string& engine_folder = {});

/// Registers a kernel file that is built into the program; scripts/embed.sh writes these.
struct EmbeddedKernel {
  EmbeddedKernel(const char* path, const char* text);
};

}  // namespace puzzler::ocl
