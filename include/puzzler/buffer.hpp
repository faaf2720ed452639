// Typed device memory. Device::allocate and Device::upload make it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "puzzler/list.hpp"
#include "puzzler/range.hpp"

struct _cl_mem;  // NOLINT(bugprone-reserved-identifier): OpenCL's own name.

namespace puzzler {

/// A line of host code. As a default argument it records the caller, for error messages.
struct Site {
  struct Here {};  // So that {first, count} is never taken for a Site.
  Site(Here /*tag*/ = {}, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : file(file), line(line) {}
  const char* file;
  int line;
};

/// The name of a buffer or kernel, and the line that gave it. Just pass a string.
struct Name {
  Name(const char* text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text(text), site({}, file, line) {}
  Name(const std::string& text, const char* file = __builtin_FILE(), int line = __builtin_LINE())
      : text(text), site({}, file, line) {}
  std::string_view text;
  Site site;
};

/// What kernels may do to a buffer. Debug mode reports a write to a read-only one.
enum class Access { read_write, read_only };

namespace ocl {
class Allocation;
}

template <class T>
class Buffer;

namespace detail {

/// A host type, as OpenCL C sees it.
struct ValueType {
  enum Kind : std::uint8_t { other, signed_integer, unsigned_integer, real } kind;
  std::size_t bytes;
  bool operator==(const ValueType&) const = default;
};

template <class T>
constexpr ValueType value_type() {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>,
                "a device cannot use host pointers or containers: upload() the data first");
  static_assert(!std::is_same_v<T, bool>, "OpenCL cannot share bool with the host: use uint8_t");
  if (std::is_floating_point_v<T>) return {ValueType::real, sizeof(T)};
  if (std::is_signed_v<T>) return {ValueType::signed_integer, sizeof(T)};
  if (std::is_unsigned_v<T>) return {ValueType::unsigned_integer, sizeof(T)};
  return {ValueType::other, sizeof(T)};
}

template <class T>
ocl::Allocation& allocation_of(const Buffer<T>& buffer) {
  return *buffer.memory_;
}

std::uint64_t element_count(const ocl::Allocation& buffer);
_cl_mem* native_memory(const ocl::Allocation& buffer);
void write(ocl::Allocation& buffer, Part part, std::span<const std::byte> from, Site site);
void read(ocl::Allocation& buffer, Part part, std::span<std::byte> into, Site site);
void copy(ocl::Allocation& buffer, Part part, ocl::Allocation& from, std::uint64_t first,
          Site site);
void zero(ocl::Allocation& buffer, Site site);

}  // namespace detail

/// Copies of a Buffer share one block of device memory, which the last of them returns to the
/// pool. Positions and counts are in elements. When a transfer returns, the host array is free.
template <class T>
class Buffer {
 public:
  explicit Buffer(std::shared_ptr<ocl::Allocation> memory) : memory_(std::move(memory)) {}
  // Moving copies, so that no Buffer is ever left without memory.
  Buffer(const Buffer&) = default;
  Buffer& operator=(const Buffer&) = default;

  [[nodiscard]] std::uint64_t size() const { return detail::element_count(*memory_); }

  /// Waits for earlier launches, and returns the whole buffer.
  [[nodiscard]] List<T> download(Site site = {}) const {
    List<T> host(size());
    read(host, site);
    return host;
  }

  /// Copies `part` of the buffer to the start of `into`; by default, as much as `into` holds.
  void read(std::span<T> into, Site site = {}) const { read(into, Part{0, into.size()}, site); }
  void read(std::span<T> into, Part part, Site site = {}) const {
    detail::read(*memory_, part, std::as_writable_bytes(into), site);
  }

  /// Fills `part` of the buffer from the start of `from`; by default, with all of `from`.
  void write(std::span<const T> from, Site site = {}) const {
    write(from, Part{0, from.size()}, site);
  }
  void write(std::span<const T> from, Part part, Site site = {}) const {
    detail::write(*memory_, part, std::as_bytes(from), site);
  }

  /// Fills `part` of the buffer from another on the same device, starting at its element `first`.
  void copy_from(const Buffer& from, std::uint64_t first, Part part, Site site = {}) const {
    detail::copy(*memory_, part, *from.memory_, first, site);
  }

  void zero(Site site = {}) const { detail::zero(*memory_, site); }

  /// Its `cl_mem`, for as long as a copy of this Buffer lives. Do not release it. It may be larger
  /// than size() says, and it is null if the buffer is empty.
  [[nodiscard]] _cl_mem* native() const { return detail::native_memory(*memory_); }

 private:
  friend ocl::Allocation& detail::allocation_of<>(const Buffer&);

  std::shared_ptr<ocl::Allocation> memory_;
};

}  // namespace puzzler
