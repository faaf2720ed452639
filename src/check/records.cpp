#include "check/records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstring>

namespace puzzler::check {

using detail::ValueType;

constinit const std::array<Scalar, 10> scalars{{
    {"char", {ValueType::signed_integer, 1}},
    {"short", {ValueType::signed_integer, 2}},
    {"int", {ValueType::signed_integer, 4}},
    {"long", {ValueType::signed_integer, 8}},
    {"uchar", {ValueType::unsigned_integer, 1}},
    {"ushort", {ValueType::unsigned_integer, 2}},
    {"uint", {ValueType::unsigned_integer, 4}},
    {"ulong", {ValueType::unsigned_integer, 8}},
    {"float", {ValueType::real, 4}},
    {"double", {ValueType::real, 8}},
}};

std::uint64_t volume(const Sides& sides) {
  return saturating_product(saturating_product(sides[0], sides[1]), sides[2]);
}

std::string to_string(const Sides& sides, unsigned dimensions) {
  std::string text = std::to_string(sides[0]);
  for (unsigned d = 1; d < dimensions; ++d) text += fmt::format(" x {}", sides.at(d));
  return text;
}

std::string Place::text() const { return line == 0 ? file : fmt::format("{}:{}", file, line); }

Device Device::within(const Limits& limits) const {
  Device small = *this;
  const auto lower = [](std::uint64_t& limit, std::uint64_t to) { limit = std::min(limit, to); };
  lower(small.global_bytes, limits.global_mem);
  lower(small.max_buffer_bytes, std::min(limits.max_alloc, limits.global_mem));
  lower(small.local_bytes, limits.local_mem);
  lower(small.constant_bytes, limits.constant_mem);
  lower(small.max_group_size, std::min(limits.work_group, limits.launch_items));
  for (std::uint64_t& side : small.max_group_sides) lower(side, small.max_group_size);
  for (std::uint64_t& side : small.launch.groups_per_side) lower(side, limits.launch_groups);
  lower(small.launch.items, limits.launch_items);
  return small;
}

std::string Buffer::describe() const {
  const std::string start = brief();
  return fmt::format("{}{}, made at {})",
                     name.empty() ? "a new buffer"
                     : is_image   ? "image "
                                  : "buffer ",
                     start.substr(0, start.size() - 1), made_at.text());
}

std::string Buffer::brief() const {
  const bool is_whole = bytes % element_bytes == 0;
  return fmt::format("{0}{1}{0} ({2} {3})", name.empty() || name.starts_with('#') ? "" : "'", name,
                     is_whole ? bytes / element_bytes : bytes, is_whole ? element : "bytes");
}

Parameter::Parameter(std::string name, std::string type_name, Space space)
    : name(std::move(name)), type_name(std::move(type_name)), space(space) {
  const std::string type = element();
  const std::size_t letters = type.find_last_not_of("0123456789") + 1;
  for (const Scalar& known : scalars) {
    if (known.name != type.substr(0, letters)) continue;
    std::uint64_t lanes = 1;
    std::from_chars(type.data() + letters, type.data() + type.size(), lanes);
    scalar = known.type;
    bytes = scalar.bytes * (lanes == 3 ? 4 : lanes);
  }
}

std::string Parameter::element() const { return type_name.substr(0, type_name.find('*')); }

bool Parameter::is_image() const {
  return space == Space::global && type_name.find('*') == std::string::npos;
}

std::string Parameter::declaration() const {
  std::string_view prefix;
  if (space == Space::global && !is_image()) prefix = "global ";
  if (space == Space::constant) prefix = "constant ";
  if (space == Space::local) prefix = "local ";
  return fmt::format("{}{} {}", prefix, type_name, name);
}

std::string type_name(ValueType type) {
  for (const Scalar& known : scalars) {
    if (known.type == type) return std::string(known.name);
  }
  return fmt::format("{}-byte struct", type.bytes);
}

std::string value_text(ValueType type, std::span<const std::byte> value) {
  const auto as = [&](auto number) {
    std::memcpy(&number, value.data(), value.size());
    return number;
  };
  if (type.kind == ValueType::other || type.bytes != value.size() || type.bytes > 8) return "{...}";
  if (type.kind == ValueType::real)
    return type.bytes == 4 ? fmt::format("{}", as(0.0F)) : fmt::format("{}", as(0.0));
  if (type.kind == ValueType::unsigned_integer) return std::to_string(as(std::uint64_t{0}));
  const std::size_t spare_bits = 64 - 8 * type.bytes;
  return std::to_string(as(std::int64_t{0}) << spare_bits >> spare_bits);
}

}  // namespace puzzler::check
