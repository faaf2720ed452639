// The parameters to vary, and their values.
#pragma once

#include <optional>

#include "host/defines.hpp"
#include "measure/tune/search.hpp"
#include "model/registry.hpp"

namespace puzzler::tune {

struct Space {
  std::vector<std::pair<std::string, std::vector<std::string>>> axes;

  [[nodiscard]] Shape shape() const;
  [[nodiscard]] std::uint64_t size() const { return variants_in(shape()); }
  [[nodiscard]] Values values_of(Variant variant) const;
  /// Names that do not vary are ignored.
  [[nodiscard]] std::optional<Variant> find(const Values& values) const;
};

/// Each of `varied` is NAME=V1,V2,... or the bare name of a declared parameter. Without any, all
/// the declared parameters vary, but for those that are `fixed` by --define.
Space choose_space(const EngineEntry& engine, const std::vector<std::string>& varied,
                   const Values& fixed);

}  // namespace puzzler::tune
