// What the compiler does not report about a kernel file, read from its text. Conditionals are not
// evaluated.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace puzzler::ocl {

class SourceScan {
 public:
  /// `text` must outlive the scan.
  explicit SourceScan(std::string_view text);

  /// A built-in such as get_global_id, whose value splitting would change, that `kernel` calls
  /// itself or through its functions and macros.
  [[nodiscard]] std::optional<std::string_view> launch_dependent_call(
      std::string_view kernel) const;

  /// "uint*" for "word*" after `typedef uint word;`. Other names are returned as they are.
  [[nodiscard]] std::string resolve_typedefs(std::string_view type) const;

 private:
  using Tokens = std::vector<std::string_view>;

  void note_directive(const Tokens& tokens);
  void note_declaration(const Tokens& tokens);

  /// The words that each function and macro uses.
  std::map<std::string_view, Tokens> uses_;
  /// Empty for a name that is defined more than once.
  std::map<std::string_view, std::string> typedefs_;
};

}  // namespace puzzler::ocl
