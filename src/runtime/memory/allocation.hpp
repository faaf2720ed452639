// The device memory behind a Buffer.
#pragma once

#include <optional>
#include <string>

#include "layer/guards.hpp"
#include "runtime/device/context.hpp"

namespace puzzler::ocl {

class Allocation {
 public:
  /// Checks the size against the device's limits first: drivers accept impossible sizes, and fail
  /// or abort later.
  Allocation(Context& context, Name name, detail::ValueType type, const Extent& extent,
             Access access);
  Allocation(const Allocation&) = delete;
  Allocation& operator=(const Allocation&) = delete;
  ~Allocation();

  [[nodiscard]] Context& context() const { return *context_; }
  /// Null for an empty buffer, which kernels receive as a null pointer.
  [[nodiscard]] cl_mem memory() const;
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t bytes() const { return count_ * type.bytes; }
  /// Only in debug mode.
  [[nodiscard]] const std::optional<Guards>& guards() const { return guards_; }

  /// For debug mode's own use: reads it all, without logging. It must not be empty.
  [[nodiscard]] List<std::byte> contents() const;

  /// "buffer 'totals' (500 ulong, made at engine.cpp:12)"
  [[nodiscard]] std::string describe() const;

  /// Makes the buffer look shorter, for a stream's last batch.
  void shorten(std::uint64_t count) { count_ = std::min(count_, count); }

  const std::string name;
  const Site site;
  const detail::ValueType type;
  const Access access;
  const bool count_may_have_wrapped;

 private:
  void check_fits(const Extent& extent) const;
  void obtain_memory();

  std::shared_ptr<Context> context_;
  std::uint64_t count_;
  std::uint64_t counted_bytes_;
  bool pooled_ = false;
  Block block_;
  std::optional<Guards> guards_;
  std::list<const Allocation*>::iterator place_;
};

/// "500" or "640 x 480".
std::string to_string(const Sides& sides, unsigned dimensions);

}  // namespace puzzler::ocl
