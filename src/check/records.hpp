// What the checks know of devices, buffers, kernels and launches. The runtime and the layer both
// fill these in, and get the same answers.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/limits.hpp"
#include "puzzler/buffer.hpp"

namespace puzzler::check {

using Sides = std::array<std::uint64_t, 3>;

/// The product of the sides, or `unlimited` if that does not fit.
std::uint64_t volume(const Sides& sides);
/// "500" or "640 x 480".
std::string to_string(const Sides& sides, unsigned dimensions);

/// A line of source code. Without debug information, `line` is 0 and `file` is "program+0x1a2b".
struct Place {
  std::string file{};
  int line = 0;

  [[nodiscard]] std::string text() const;
};

/// The most that one launch may hold.
struct LaunchLimits {
  std::uint64_t items_per_side = unlimited;
  Sides groups_per_side{unlimited, unlimited, unlimited};
  std::uint64_t groups = unlimited;
  std::uint64_t items = unlimited;
};

struct Device {
  std::string label;
  std::uint64_t max_buffer_bytes = unlimited;
  std::uint64_t global_bytes = unlimited;
  std::uint64_t local_bytes = unlimited;
  std::uint64_t constant_bytes = unlimited;
  std::uint64_t max_constant_arguments = unlimited;
  std::uint64_t max_group_size = unlimited;
  Sides max_group_sides{unlimited, unlimited, unlimited};
  LaunchLimits launch{};

  /// The smaller device that --limits asks for.
  [[nodiscard]] Device within(const Limits& limits) const;
};

struct Buffer {
  /// Its own, or that of the parameter it was given to, or a number such as "#3".
  std::string name;
  std::uint64_t bytes = 0;
  Place made_at{};
  std::string element = "bytes";
  std::uint64_t element_bytes = 1;
  bool is_image = false;

  /// "buffer 'totals' (500 ulong, made at engine.cpp:12)"
  [[nodiscard]] std::string describe() const;
  /// "'totals' (500 ulong)"
  [[nodiscard]] std::string brief() const;
};

enum class Space { value, global, constant, local };

struct Parameter {
  Parameter(std::string name, std::string type_name, Space space);

  std::string name;
  std::string type_name;  ///< "uint4*".
  Space space;
  bool is_const = false;
  /// The built-in scalar type that it is, points to or is a vector of; else kind `other`.
  detail::ValueType scalar{detail::ValueType::other, 0};
  /// The size of what it is or points to; 0 if that is not known.
  std::uint64_t bytes = 0;

  /// The type, less any star.
  [[nodiscard]] std::string element() const;
  /// An image, or a pipe.
  [[nodiscard]] bool is_image() const;
  /// "global uint* totals"
  [[nodiscard]] std::string declaration() const;
};

/// The inputs of one clBuildProgram or clCompileProgram.
struct Unit {
  std::string text;
  std::string options;
  std::map<std::string, std::string> headers{};
};

struct Kernel {
  std::string name;
  std::uint64_t max_group_size = unlimited;
  std::optional<Sides> required_group{};
};

/// A launch's range and groups. The sides past its dimensions are 1.
struct Shape {
  unsigned dimensions;
  Sides items;
  Sides group;
};

/// OpenCL C's ten scalar types.
struct Scalar {
  std::string_view name;
  detail::ValueType type;
};
extern const std::array<Scalar, 10> scalars;

/// "uint", or "12-byte struct".
std::string type_name(detail::ValueType type);
/// "500", or "{...}" unless `value` is one number of that type.
std::string value_text(detail::ValueType type, std::span<const std::byte> value);

}  // namespace puzzler::check
