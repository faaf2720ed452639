// What the host has to offer.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace puzzler {

/// The value on the "`key`: value" line of a file under /proc, or "" if there is none.
std::string proc_value(const char* path, std::string_view key);
/// The same, for a value in kB.
std::optional<std::uint64_t> proc_bytes(const char* path, std::string_view key);

/// The memory this process may use: the least of what was free when it first asked, its control
/// group's limit, its address-space limit and that of limit_host_capacity().
std::uint64_t host_capacity_bytes();
void limit_host_capacity(std::uint64_t bytes);

std::string cpu_name();

/// An environment variable, or "" if it is not set.
std::string variable(const char* name);

/// The size of the process's pool of threads. Setting 0 gives one for each core.
int thread_count();
void set_thread_count(int count);
/// Runs `work` with thread_count() TBB threads at its disposal.
void with_threads(const std::function<void()>& work);

/// A sentence, with a space before it, if `ulimit -v` is set; or "".
std::string advice_on_address_space();

/// Runs `work` so that its parallel loops start no threads, outside with_threads(). A process that
/// has started some cannot safely fork.
void without_threads(const std::function<void()>& work);

}  // namespace puzzler
