#include "cli/options.hpp"

#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <random>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "base/trace.hpp"
#include "check/saves.hpp"
#include "host/log.hpp"
#include "host/machine.hpp"
#include "model/document.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::cli {
namespace {

constexpr int max_threads = 1024;

std::string device_choice(const Options& options) {
  if (!options.device.empty()) return options.device;
  if (variable("HPCE_SELECT_PLATFORM").empty() && variable("HPCE_SELECT_DEVICE").empty())
    return "auto";
  const auto index = [](const char* name) {
    try {
      return variable(name).empty() ? 0 : parse_integer(variable(name), name, 0, INT32_MAX);
    } catch (const Error& error) {
      fail(ErrorKind::usage, "{}.{}", error.what(), ocl::list_devices(ocl::find_hardware()));
    }
  };
  return fmt::format("{}:{}", index("HPCE_SELECT_PLATFORM"), index("HPCE_SELECT_DEVICE"));
}

std::string kernel_folder(const Options& options) {
  const bool ours = !options.kernel_dir.empty();
  std::string folder = ours ? options.kernel_dir : variable("HPCE_CL_SRC_DIR");
  std::error_code unreadable;
  if (!folder.empty() && !std::filesystem::is_directory(folder, unreadable)) {
    fail(ErrorKind::usage, "{} is {}, which is not a folder",
         ours ? "PUZZLER_KERNEL_DIR (--kernel-dir)" : "HPCE_CL_SRC_DIR", quote(folder));
  }
  return folder;
}

}  // namespace

std::string cache_folder(const Options& options) {
  if (!options.cache_dir.empty()) return options.cache_dir == "none" ? "" : options.cache_dir;
  if (!variable("XDG_CACHE_HOME").empty()) return variable("XDG_CACHE_HOME") + "/puzzler";
  return variable("HOME").empty() ? "" : variable("HOME") + "/.cache/puzzler";
}

std::string saves(const Options& options) {
  std::string list = join(options.saves, ",");
  check::parse_saves(list);
  return list;
}

Settings apply(const Options& options) {
  Settings chosen{.device = device_choice(options),
                  .debug = parse_debug_mode(options.debug),
                  .sanitize = check::parse_checks(options.sanitize),
                  .saves = saves(options),
                  .profile = options.profile,
                  .limits = parse_limits(options.limits),
                  .kernel_folder = kernel_folder(options),
                  .cache_folder = cache_folder(options),
                  .defines = parse_defines(options.defines)};
  if (!options.threads.empty()) {
    chosen.threads = static_cast<int>(
        parse_integer(options.threads, "PUZZLER_THREADS (--threads)", 1, max_threads));
  }
  if (chosen.debug == DebugMode::deep && chosen.sanitize.any())
    fail(ErrorKind::usage,
         "--sanitize runs on a real device and --debug=deep in a simulator, so choose one");
  ocl::parse_device_choice(chosen.device);
  if (!options.trace.empty()) join_trace(options.trace, create_trace(options.trace));
  ocl::prepare_process(chosen);
  for (const std::string& plugin : options.plugins) load_plugin(plugin);
  return chosen;
}

std::string repeat_flags(const Options& options) {
  std::string flags;
  const auto add = [&](std::string_view flag, const std::string& value) {
    if (!value.empty()) flags += fmt::format(" --{}={}", flag, shell_word(value));
  };
  add("device", device_choice(options) == "auto" ? "" : device_choice(options));
  add("threads", options.threads);
  add("debug", options.debug);
  if (check::parse_checks(options.sanitize).any())
    flags +=
        options.sanitize == "all" ? " --sanitize" : " --sanitize=" + shell_word(options.sanitize);
  add("limits", options.limits);
  add("kernel-dir", kernel_folder(options));
  for (const std::string& define : options.defines) add("define", define);
  for (const std::string& plugin : options.plugins) add("plugin", plugin);
  return flags;
}

void apply_log_level(const std::string& text) {
  if (text == "deep") fail(ErrorKind::usage, "write --debug=deep, with an equals sign");
  const std::int64_t level = parse_integer(text, "LOG_LEVEL", 0, INT64_MAX);
  set_log_level(level >= static_cast<int>(LogLevel::debug) ? LogLevel::debug : LogLevel(level));
}

std::uint32_t parse_scale(const std::string& text) {
  return parse_integer(text, "the size N", 1, max_scale);
}

std::uint32_t choose_seed(const std::optional<std::string>& flag) {
  if (flag) return parse_integer(*flag, "--seed", INT32_MIN, UINT32_MAX);
  if (const std::string course = variable("DT10_DET_SEED"); !course.empty()) {
    return parse_integer(course, "DT10_DET_SEED", INT32_MIN, INT32_MAX);
  }
  return std::random_device()() & INT32_MAX;  // So that DT10_DET_SEED can repeat it.
}

double parse_seconds(const std::string& text, std::string_view flag) {
  double seconds = 0;
  const char* const last = text.data() + text.size();
  const auto [end, status] = std::from_chars(text.data(), last, seconds);
  if (status != std::errc() || end != last || !(seconds > 0 && seconds < 1e9)) {
    fail(ErrorKind::usage, "{} must be a positive number of seconds, below 1e9, not {}", flag,
         quote(text));
  }
  return seconds;
}

std::optional<double> parse_timeout(const std::optional<std::string>& flag) {
  return flag ? std::optional(parse_seconds(*flag, "--timeout")) : std::nullopt;
}

void require_destination(const std::string& path, std::string_view flag,
                         std::string_view extension) {
  if (!lower_case(path).ends_with(extension))
    fail(ErrorKind::usage, "{} needs a file name that ends in {}, not {}", flag, extension,
         quote(path));
  if (access(std::filesystem::absolute(path).parent_path().c_str(), W_OK) != 0)
    fail_with_errno("cannot write to " + quote(path));
}

}  // namespace puzzler::cli
