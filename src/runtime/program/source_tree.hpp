// Lays a kernel file and all that it may include out in a temporary folder, for a compiler to read.
//
//   all/   the file itself, a link to each entry of its folders, and the built-in files
//   0, 1   a link to each folder, for a name that leads out of it with `..`
//
// So the first of the folders to have a name wins, wherever it is included from, and the current
// folder never does. Drivers cannot take a path with a space, so it is named through /proc.
#pragma once

#include <filesystem>

#include "base/file.hpp"
#include "base/temporary.hpp"
#include "check/records.hpp"
#include "runtime/program/kernel_source.hpp"

namespace puzzler::ocl {

class SourceTree {
 public:
  explicit SourceTree(const KernelSource& source);

  /// What the compiler is given: the prelude, and a line that includes the file.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string include_options() const;
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path; }
  /// How this process names the folder.
  [[nodiscard]] std::string root() const;
  /// The text or the options, for another program that is run in the folder.
  [[nodiscard]] std::string from_inside(std::string_view text) const;

 private:
  const KernelSource& source_;
  TemporaryFolder folder_;
  File opened_;
};

/// A build log, with the files' true names.
std::string relocate(const KernelSource& source, std::string_view log);
/// "file:line: its text", for a line as the compiler named it.
std::string quote_line(const KernelSource& source, const check::Place& place);

}  // namespace puzzler::ocl
