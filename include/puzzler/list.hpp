// Host containers for inputs, outputs and large working arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <span>
#include <string_view>
#include <vector>

namespace puzzler {

/// Refuses, before anything is allocated, a job whose `count` items of `bytes_each` will not fit in
/// host memory. `what` names the job in the error.
void require_memory(std::uint64_t count, std::uint64_t bytes_each, std::string_view what);

namespace detail {

void* allocate_host(std::size_t bytes);
void release_host(void* block, std::size_t bytes) noexcept;
void copy_bytes(std::span<const std::byte> from, std::byte* to);

template <class T>
struct HostAllocator {
  using value_type = T;

  HostAllocator() = default;
  template <class U>
  HostAllocator(const HostAllocator<U>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_host(count * sizeof(T))); }
  void deallocate(T* block, std::size_t count) { release_host(block, count * sizeof(T)); }

  template <class U>
  void construct(U* place) {
    ::new (static_cast<void*>(place)) U;  // No parentheses: numbers stay uninitialised.
  }

  bool operator==(const HostAllocator&) const = default;
};

}  // namespace detail

/// A std::vector that is pooled, 64-byte aligned and checked against the memory available.
/// `List<int>(n)` is UNINITIALISED; write `List<int>(n, 0)` for zeroes.
template <class T>
using List = std::vector<T, detail::HostAllocator<T>>;

/// Copies numbers with every thread. One core cannot keep up with a GPU's bus.
template <class T>
void parallel_copy(std::span<const T> from, T* to) {
  detail::copy_bytes(std::as_bytes(from), reinterpret_cast<std::byte*>(to));
}

/// A list of lists, held flat: list i is items[offsets[i]] up to items[offsets[i + 1]].
struct Lists {
  List<std::uint64_t> offsets{0};
  List<std::uint32_t> items;

  [[nodiscard]] std::size_t size() const { return offsets.size() - 1; }
  std::span<const std::uint32_t> operator[](std::size_t i) const {
    return {items.data() + offsets[i], items.data() + offsets[i + 1]};
  }
  /// Makes a list of the items pushed since the last call.
  void end_list() { offsets.push_back(items.size()); }
};

/// A string of bits, one to a byte in memory and eight to a byte in files.
struct Bits {
  List<std::uint8_t> values;
};

}  // namespace puzzler
