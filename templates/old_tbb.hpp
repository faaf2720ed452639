// What oneTBB dropped from TBB in 2021, for code that was written before then. `puzzler grade` puts
// this ahead of every C++ source if its config says "build": {"old_tbb": true}.
#pragma once
#pragma GCC system_header

#if defined(__cplusplus) && __cplusplus >= 201103L && __has_include(<oneapi/tbb/version.h>)

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/mutex.h>
#include <oneapi/tbb/parallel_for_each.h>

// The old headers brought these with them.
#include <algorithm>
#include <atomic>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <thread>

namespace tbb {

/// Each operation keeps its default order, whichever of these it asks for.
enum memory_semantics { full_fence, acquire, release, relaxed };

/// Unlike std::atomic it can be copied, and so can be kept in a vector or a struct.
template <class T>
class atomic {
  using Step = typename std::conditional<std::is_pointer<T>::value, std::ptrdiff_t, T>::type;

 public:
  atomic() = default;
  constexpr atomic(T value) : value_(value) {}
  atomic(const atomic&) = default;

  T operator=(T value) {
    store(value);
    return value;
  }
  atomic& operator=(const atomic& other) {
    store(other.load());
    return *this;
  }
  operator T() const volatile { return load(); }
  T operator->() const { return load(); }

  template <memory_semantics = acquire>
  T load() const volatile {
    T value;
    __atomic_load(&value_, &value, __ATOMIC_ACQUIRE);
    return value;
  }
  template <memory_semantics = release>
  void store(T value) {
    __atomic_store(&value_, &value, __ATOMIC_RELEASE);
  }
  template <memory_semantics = full_fence>
  T fetch_and_store(T value) {
    T before;
    __atomic_exchange(&value_, &value, &before, __ATOMIC_SEQ_CST);
    return before;
  }
  /// Returns what it held, whether or not that was `comparand`.
  template <memory_semantics = full_fence>
  T compare_and_swap(T value, T comparand) {
    __atomic_compare_exchange(&value_, &comparand, &value, false, __ATOMIC_SEQ_CST,
                              __ATOMIC_SEQ_CST);
    return comparand;
  }
  template <memory_semantics = full_fence>
  T fetch_and_add(Step step) {
    // The built-in counts a pointer's step in bytes.
    constexpr Step scale =
        std::is_pointer<T>::value ? sizeof(typename std::remove_pointer<T>::type) : 1;
    return __atomic_fetch_add(&value_, step * scale, __ATOMIC_SEQ_CST);
  }
  template <memory_semantics = full_fence>
  T fetch_and_increment() {
    return fetch_and_add(1);
  }
  template <memory_semantics = full_fence>
  T fetch_and_decrement() {
    return fetch_and_add(Step(-1));
  }

  T operator+=(Step step) { return fetch_and_add(step) + step; }
  T operator-=(Step step) { return *this += Step(0) - step; }
  T operator++() { return *this += 1; }
  T operator--() { return *this -= 1; }
  T operator++(int) { return fetch_and_increment(); }
  T operator--(int) { return fetch_and_decrement(); }

 private:
  T value_;
};

class task_scheduler_init {
 public:
  enum : int { automatic = -1, deferred = -2 };

  task_scheduler_init(int threads = automatic, std::size_t /*stack_bytes*/ = 0) {
    if (threads != deferred) initialize(threads);
  }
  void initialize(int threads = automatic, std::size_t /*stack_bytes*/ = 0) {
    is_active_ = true;
    if (threads > 0)
      limit_.reset(new global_control(global_control::max_allowed_parallelism, threads));
  }
  void terminate() {
    is_active_ = false;
    limit_.reset();
  }
  bool is_active() const { return is_active_; }
  static int default_num_threads() { return info::default_concurrency(); }

 private:
  bool is_active_ = false;
  std::unique_ptr<global_control> limit_;
};

class recursive_mutex : public std::recursive_mutex {
 public:
  using scoped_lock = std::unique_lock<std::recursive_mutex>;
};

template <class Item>
using parallel_do_feeder = feeder<Item>;

template <class... Arguments>
void parallel_do(Arguments&&... arguments) {
  parallel_for_each(std::forward<Arguments>(arguments)...);
}

using tbb_thread = std::thread;
namespace this_tbb_thread = std::this_thread;

}  // namespace tbb

#endif
