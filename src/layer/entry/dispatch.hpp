// What happens to every call on its way to the driver.
#pragma once

#include <atomic>
#include <tuple>

#include "layer/command.hpp"
#include "layer/entry/hooks.hpp"
#include "layer/report.hpp"
#include "layer/watch/breakdown.hpp"

namespace puzzler::layer {

struct Entry {
  const char* name;
  const void* return_address;
};

/// A function that returns an object gives its status through its last parameter.
template <class... Args>
constexpr bool ends_in_status =
    std::is_same_v<std::tuple_element_t<sizeof...(Args), std::tuple<void, Args...>>, cl_int*>;

template <class Result, class... Args>
Result failure(cl_int status, Args... args) {
  if constexpr (ends_in_status<Args...>) {
    if (cl_int* const out = std::get<sizeof...(Args) - 1>(std::tuple(args...))) *out = status;
  }
  if constexpr (std::is_pointer_v<Result>) {
    return nullptr;
  } else {
    return status;
  }
}

template <class T>
void check_argument(T argument) {
  if constexpr (Handle<T>) check_alive(argument, Type<T>::name, Type<T>::invalid);
}

/// What a call that queues nothing counts as, in a profile. A wait is its commands' time.
inline std::string_view pause_of(std::string_view name) {
  return name == "clFinish" || name == "clFlush" || name == "clWaitForEvents" ? "" : "set-up";
}

/// Checks the call's handles, runs the handler, and explains a failure.
template <class Result, bool is_enqueue, class Handler, class... Args>
Result watch(const Entry& entry, Handler handler, Args... args) {
  Call current(entry.name, entry.return_address);
  const Pause pause(is_enqueue ? "" : pause_of(entry.name));
  std::tuple arguments(args...);
  cl_int status = CL_SUCCESS;
  if constexpr (ends_in_status<Args...>) std::get<sizeof...(Args) - 1>(arguments) = &status;
  Result result{};
  try {
    (check_argument(args), ...);
    result = std::apply(handler, arguments);
    if constexpr (!std::is_pointer_v<Result>) status = result;
  } catch (const ocl::CallError& error) {
    status = error.status;
  } catch (const std::bad_alloc&) {
    status = CL_OUT_OF_HOST_MEMORY;
  }
  current.conclude(status);
  const Result failed = failure<Result>(status, args...);
  return std::is_pointer_v<Result> ? result : failed;
}

/// The handler of a call that needs only the record of what it makes.
template <auto api>
constexpr auto plainly = [](auto... args) {
  const auto result = api(args...);
  if constexpr (Handle<std::remove_const_t<decltype(result)>>) {
    if (result != nullptr && *std::get<sizeof...(args) - 1>(std::tuple(args...)) == CL_SUCCESS)
      adopt(result);
  }
  return result;
};

template <class T>
void use_moved(T& argument) {
  if constexpr (std::is_same_v<T, cl_mem>) {
    if (life_of(argument) && !life_of(argument)->is_over())
      argument = record_of(argument)->for_driver();
  }
}

/// The handler of an enqueue. `prepare` gets the Command and the arguments between the queue and
/// the wait list, which it may change.
template <auto api, auto prepare>
constexpr auto enqueuing = []<class... Args>(Args... args) {
  constexpr std::size_t event_at = sizeof...(Args) - (ends_in_status<Args...> ? 2 : 1);
  std::tuple all(args...);
  auto command = std::make_unique<Command>(std::get<0>(all), std::get<event_at - 2>(all),
                                           std::get<event_at - 1>(all));
  [&]<std::size_t... i>(std::index_sequence<i...>) { prepare(*command, std::get<i + 1>(all)...); }
  (std::make_index_sequence<event_at - 3>());

  std::apply([](auto&... each) { (use_moved(each), ...); }, all);
  cl_event* const wanted = std::exchange(std::get<event_at>(all), &command->event);
  command->announce();
  const auto result = std::apply(api, all);
  if constexpr (ends_in_status<Args...>) {
    command->mapped = result;
    Command::follow(std::move(command), *std::get<event_at + 1>(all), wanted);
  } else {
    Command::follow(std::move(command), result, wanted);
  }
  return result;
};

/// The crash record is all that an ordinary run pays for.
void record_untracked(const char* name, cl_kernel kernel, std::uint64_t group_items);

inline void record_untracked(const char* name, cl_command_queue /*queue*/, cl_kernel kernel,
                             cl_uint dimensions, const std::size_t* /*offset*/,
                             const std::size_t* /*items*/, const std::size_t* group,
                             auto... /*rest*/) {
  std::uint64_t items = group != nullptr ? 1 : 0;
  for (cl_uint d = 0; group != nullptr && d < std::min(dimensions, 3U); ++d) items *= group[d];
  record_untracked(name, kernel, items);
}

void record_untracked(const char* name, cl_command_queue /*queue*/, cl_mem /*memory*/,
                      auto... /*rest*/) {
  record_untracked(name, nullptr, 0);
}

template <auto api, bool is_enqueue, class Handler, class... Args>
auto enter(const Entry& entry, Handler handler, Args... args) {
  using Result = decltype(api(args...));
  // Not a guarded static: a thread could wait for its guard while holding the layer's lock.
  static constinit std::atomic<void*> found = nullptr;
  if (found.load(std::memory_order_acquire) == nullptr) {
    const Visit driver(Where::driver);
    found = find_real(entry.name);
  }
  const auto real = reinterpret_cast<decltype(api)>(found.load(std::memory_order_relaxed));
  if (real == nullptr) return failure<Result>(CL_PLATFORM_NOT_FOUND_KHR, args...);
  if (this_thread.where == Where::layer) {
    const Visit driver(Where::driver);
    return real(args...);
  }
  if (this_thread.where == Where::driver) return real(args...);
  if (tracking()) return watch<Result, is_enqueue>(entry, handler, args...);
  if constexpr (is_enqueue && requires { record_untracked(entry.name, args...); })
    record_untracked(entry.name, args...);
  return real(args...);
}

}  // namespace puzzler::layer
