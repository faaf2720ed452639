// The device memory behind a Buffer.
#pragma once

#include <string>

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
  [[nodiscard]] cl_mem memory() const { return block_.memory.get(); }
  [[nodiscard]] std::uint64_t count() const { return count_; }
  [[nodiscard]] std::uint64_t bytes() const { return count_ * type.bytes; }

  [[nodiscard]] check::Buffer record() const;
  [[nodiscard]] std::string describe() const { return record().describe(); }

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
  std::list<const Allocation*>::iterator place_;
};

}  // namespace puzzler::ocl
