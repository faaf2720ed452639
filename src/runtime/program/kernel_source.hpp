// Finding and reading kernel files. What they mean is left to the device's compiler.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/settings.hpp"

namespace puzzler::ocl {

struct KernelText {
  std::string path;  ///< As messages give it.
  std::string text;
  bool is_built_in = false;
};

struct KernelSource {
  /// Its own. Empty for an engine that has no kernel file.
  std::string path;
  std::string text{};
  /// Where its includes are looked for, before the built-in files.
  std::vector<std::string> folders{};
  std::string options{};
  /// Where its compiled programs are kept, if anywhere.
  std::string cache_folder{};

  /// Changes with the text of any file that it might include.
  std::string fingerprint{};
  /// False if it may include a file that the fingerprint misses, such as one named by a macro.
  bool is_fingerprint_whole = true;
  /// The text of those of its files that are not built in.
  std::string users_text{};
  /// Macros among the options that are an engine's parameters, so that it may not redefine them.
  std::vector<std::string> parameters{};

  [[nodiscard]] std::optional<KernelText> find(const std::string& name) const;
};

/// Files are looked for in the PUZZLER_KERNEL_DIR folder, then in `engine_folder`, then among the
/// built-in ones.
KernelSource find_kernel_source(const std::string& name, const Settings& settings,
                                const std::string& engine_folder = {});
KernelSource make_kernel_source(const KernelText& file, const Settings& settings,
                                const std::string& engine_folder = {});

/// By their base names.
const std::map<std::string, KernelText>& built_in_kernels();

}  // namespace puzzler::ocl
