#include "layer/stray_writes.hpp"

#include <algorithm>

#include "layer/findings.hpp"
#include "runtime/memory/allocation.hpp"

namespace puzzler::ocl {

StrayWrites::StrayWrites(const Launch& launch) : launch_(launch) {
  for (const detail::Argument& argument : launch.arguments) {
    const Allocation* const buffer = argument.memory;
    if (buffer != nullptr && buffer->guards() && buffer->access == Access::read_only &&
        buffer->count() > 0) {
      before_[buffer] = buffer->contents();
    }
  }
}

void StrayWrites::check() const {
  for (std::size_t i = 0; i < launch_.arguments.size(); ++i) {
    if (const Allocation* const buffer = launch_.arguments[i].memory) {
      check_guards(*buffer, launch_.kernel.parameters[i]);
      check_unchanged(*buffer, launch_.kernel.parameters[i]);
    }
  }
}

void StrayWrites::check_guards(const Allocation& buffer, const Parameter& parameter) const {
  const std::optional<Guards>& guards = buffer.guards();
  const std::optional<std::int64_t> byte = guards ? guards->find_damage() : std::nullopt;
  if (!byte) return;
  const auto size = static_cast<std::int64_t>(buffer.type.bytes);
  if (*byte >= 0) report(buffer, parameter, "wrote past the end of", *byte / size);
  report(buffer, parameter, "wrote before the start of", (*byte + 1) / size - 1);
}

void StrayWrites::check_unchanged(const Allocation& buffer, const Parameter& parameter) const {
  const auto saved = before_.find(&buffer);
  if (saved == before_.end()) return;
  const List<std::byte> after = buffer.contents();
  const auto changed = std::mismatch(after.begin(), after.end(), saved->second.begin()).first;
  if (changed != after.end()) {
    report(buffer, parameter, "wrote to the read-only",
           (changed - after.begin()) / static_cast<std::int64_t>(buffer.type.bytes));
  }
}

void StrayWrites::report(const Allocation& buffer, const Parameter& parameter,
                         std::string_view fault, std::int64_t element) const {
  report_finding(fmt::format("{}: kernel '{}' {} {}, first at {}[{}]", to_string(launch_.site),
                             launch_.kernel.name, fault, buffer.describe(), parameter.name,
                             element));
}

}  // namespace puzzler::ocl
