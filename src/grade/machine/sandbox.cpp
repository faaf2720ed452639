#include "grade/machine/sandbox.hpp"

#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <set>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "grade/machine/system_calls.hpp"
#include "host/installation.hpp"
#include "host/machine.hpp"
#include "model/registry.hpp"

namespace puzzler::grade {
namespace {

/// Root is exempt from the limit on processes and owns the system's files, so code runs as this.
constexpr uid_t nobody = 65534;
/// The kernel's limit counts threads, and is there to outrun a fork bomb.
constexpr int threads_per_process = 16;
constexpr const char* engines_library = "libpuzzler_engines.so";

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

/// Shows `path`, read-only, at `inside`. Folders that bubblewrap makes unasked are closed to
/// `nobody`.
void show(Words& mounts, const fs::path& path, const fs::path& inside) {
  fs::path folder = "/";
  for (const fs::path& part : inside.parent_path().relative_path())
    append(mounts, {"--dir", folder /= part});
  append(mounts, {"--ro-bind", path, inside});
}

bool is_lexically_within(const std::string& path, const Words& folders) {
  return std::any_of(folders.begin(), folders.end(),
                     [&](const std::string& folder) { return path.starts_with(folder + "/"); });
}

bool is_within(const fs::path& path, const Words& folders) {
  return std::any_of(folders.begin(), folders.end(), [&](const std::string& folder) {
    return weakly_canonical(path).string().starts_with(weakly_canonical(fs::path(folder)).string() +
                                                       "/");
  });
}

/// The folders that the libraries outside `exposed` need. A driver keeps its compiler and its
/// headers beside its lib/, so that is shown too, but never a folder that holds anything `hidden`.
Words folders_of(const Words& libraries, const Words& exposed, const Words& hidden) {
  const auto may_show = [&](const fs::path& folder) {
    return folder.parent_path().has_relative_path() &&
           std::none_of(hidden.begin(), hidden.end(), [&](const std::string& path) {
             return is_within(fs::path(path) / "x", {folder});
           });
  };
  std::set<std::string> shown;
  for (const fs::path library : libraries) {
    for (const fs::path& file : {absolute(library).lexically_normal(), weakly_canonical(library)}) {
      if (is_within(file, exposed) && is_lexically_within(file, exposed)) continue;
      const fs::path folder = file.parent_path();
      const bool is_lib = folder.filename().string().starts_with("lib");
      shown.insert(is_lib && may_show(folder.parent_path()) ? folder.parent_path()
                   : may_show(folder)                       ? folder
                                                            : file);
    }
  }
  Words folders;
  for (const std::string& path : shown) {
    if (!is_lexically_within(path, folders)) folders.push_back(path);
  }
  return folders;
}

/// What drivers are set up with, and what Slurm says about the GPUs that a task may use.
Words driver_variables() {
  Words variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    for (const char* start :
         {"RUSTICL_", "POCL_", "OCLGRIND_", "HSA_", "ROCR_", "ZE_", "CL_CONFIG_", "GALLIUM_DRIVER=",
          "LP_NUM_THREADS=", "HIP_VISIBLE_DEVICES=", "GPU_DEVICE_ORDINAL=", "GPU_MAX_",
          "CUDA_DEVICE_ORDER="}) {
      // A path, such as that of a cache, would lead nowhere inside.
      if (variable.starts_with(start) && variable.find("=/") == std::string::npos)
        variables.push_back(variable);
    }
  }
  return variables;
}

/// The plugins that define the puzzles being graded. Submitted code can read them.
Words defining_plugins(const Config& config) {
  std::set<std::string> plugins;
  for (const PuzzleRules& rules : config.puzzles) plugins.insert(find_puzzle(rules.name).plugin);
  plugins.erase("");
  for (const EngineEntry* engine : all_engines()) {
    if (!plugins.contains(engine->plugin) || engine->name.ends_with(".ref")) continue;
    fail(ErrorKind::usage,
         "{} defines a puzzle, so submissions can read it, but it also holds the engine {}; "
         "move engines to a second plugin",
         shell_word(engine->plugin), engine->name);
  }
  return {plugins.begin(), plugins.end()};
}

Words device_files() {
  Words files;
  for (const fs::directory_entry& entry : fs::directory_iterator("/dev")) {
    const std::string name = entry.path().filename();
    if (name.starts_with("nvidia") || name == "dri" || name == "kfd" || name == "dxg")
      files.push_back(entry.path());
  }
  return files;
}

/// Some GPUs' files are open only to a group.
std::string device_groups() {
  std::set<std::string> groups{std::to_string(nobody)};
  for (const char* path : {"/dev/kfd", "/dev/dri/renderD128"}) {
    if (struct stat status{}; stat(path, &status) == 0 && status.st_gid != 0)
      groups.insert(std::to_string(status.st_gid));
  }
  return join({groups.begin(), groups.end()}, ",");
}

Words build_files() {
  const fs::path prefix = prefix_folder();
  Words mounts;
  const auto add = [&](const fs::path& path) {
    show(mounts, path, "/puzzler" / path.lexically_relative(prefix));
  };
  add(prefix / "include/puzzler");
  add(prefix / "lib/pkgconfig/puzzler.pc");
  add(prefix / "lib/cmake/puzzler");
  // One by one, since in a checkout the engines' source is beside them.
  for (const PuzzleEntry* puzzle : all_puzzles()) {
    if (puzzle->plugin.empty()) add(data_folder() / "puzzles" / puzzle->name / "puzzle.hpp");
  }
  return mounts;
}

}  // namespace

Words loaded_libraries() {
  Words paths;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* into) {
        if (fs::path(library->dlpi_name).has_parent_path())
          static_cast<Words*>(into)->emplace_back(library->dlpi_name);
        return 0;
      },
      &paths);
  return paths;
}

fs::path runner_program() { return prefix_folder() / "lib/puzzler/runner"; }

Sandbox::Sandbox(const Plan& plan, const Words& drivers)
    : plan_(plan), definitions_(defining_plugins(plan.config)) {
  show_system(drivers);
  show_puzzler();
  if (plan.confined) write_system_call_filter(filter_);
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_with_errno("cannot make a pipe");
  close(ends[0]);
  lifeline_.emplace(ends[1], "a pipe");
}

void Sandbox::show_system(const Words& drivers) {
  Words hidden = plan_.hidden;
  append(hidden, plan_.plugins);
  append(hidden, {plan_.store.folder(), variable("HOME")});
  if (data_folder() == prefix_folder()) hidden.push_back(prefix_folder());
  for (const fs::path& prefix : {prefix_folder(), fs::path("/usr"), fs::path("/usr/local")})
    hidden.push_back(prefix / "lib" / engines_library);
  std::erase_if(hidden, [](const fs::path& path) {
    std::error_code unreachable;
    return !exists(path, unreachable);
  });
  std::sort(hidden.begin(), hidden.end());

  exposed_ = {"/usr", "/sys", "/etc/alternatives", "/opt/rocm", "/opt/intel"};
  append(exposed_, {"/etc/ld.so.cache", "/etc/ld.so.conf", "/etc/ld.so.conf.d"});
  append(exposed_, plan_.config.expose);
  for (const fs::path path : {"/bin", "/sbin", "/lib", "/lib64"}) {
    if (is_symlink(path)) {
      append(mounts_, {"--symlink", read_symlink(path), path});
    } else {
      exposed_.push_back(path);
    }
  }
  Words system = exposed_;
  append(system, {"/bin", "/lib", "/lib64"});
  append(exposed_, folders_of(drivers, system, hidden));
  for (const fs::path path : exposed_) {
    if (exists(path)) show(mounts_, path, path);
  }

  // Whatever of ours lies within those is covered up again.
  Words covered;
  for (const fs::path path : hidden) {
    if (!is_within(path, exposed_) || is_within(path, covered)) continue;
    covered.push_back(canonical(path));
    append(mounts_, is_directory(path)
                        ? Words{"--tmpfs", covered.back(), "--remount-ro", covered.back()}
                        : Words{"--ro-bind", "/dev/null", covered.back()});
  }
}

void Sandbox::show_puzzler() {
  show(mounts_, runner_program(), "/puzzler/lib/puzzler/runner");
  show(mounts_, runner_program().replace_filename("instrument"), "/puzzler/lib/puzzler/instrument");
  for (const fs::path library : loaded_libraries()) {
    const std::string name = library.filename();
    if (name == engines_library ||
        std::count(plan_.plugins.begin(), plan_.plugins.end(), library) > 0)
      continue;
    if (name.starts_with("libpuzzler") || !is_within(library, exposed_))
      show(mounts_, library, "/puzzler/lib/" + name);
  }
  const Words inside = definitions();
  for (std::size_t i = 0; i < inside.size(); ++i) show(mounts_, definitions_[i], inside[i]);
}

std::string Sandbox::runner() const {
  return plan_.confined ? "/puzzler/lib/puzzler/runner" : runner_program();
}

Words Sandbox::definitions() const {
  Words paths = definitions_;
  for (std::size_t i = 0; plan_.confined && i < paths.size(); ++i)
    paths[i] = fmt::format("/puzzler/puzzle{}.so", i);
  return paths;
}

void Sandbox::furnish(const fs::path& cell) const {
  for (const char* folder : {"work", "cache"}) create_directories(cell / folder);
  if (plan_.confined && geteuid() == 0)
    output_of({{"chown", "-hR", fmt::format("{0}:{0}", nobody), cell / "work", cell / "cache"}},
              600);
}

Words Sandbox::environment(const fs::path& cell, const DeviceAccess* device) const {
  const std::string cache = plan_.confined ? "/cache" : cell / "cache";
  const std::string prefix = plan_.confined ? "/puzzler" : prefix_folder();
  Words libraries{prefix + "/lib"};
  const std::string inherited = variable("LD_LIBRARY_PATH");  // In containers, it finds the driver.
  for (const std::string_view folder : split(inherited, ':')) {
    if (!folder.empty() && (!plan_.confined || is_within(fs::path(folder) / "x", exposed_)))
      libraries.emplace_back(folder);
  }
  Words variables{"PATH=/usr/local/bin:/usr/bin:/bin", "LANG=C.UTF-8", "HOME=" + cache,
                  "LD_LIBRARY_PATH=" + join(libraries, ":"),
                  "PKG_CONFIG_PATH=" + prefix + "/lib/pkgconfig", "CMAKE_PREFIX_PATH=" + prefix,
                  "PUZZLER_THREADS=" + plan_.threads,
                  // It would stop a program's threads with ptrace, and fail at the filter.
                  "LSAN_OPTIONS=detect_leaks=0"};
  for (const std::string& variable : plan_.config.term.environment) {
    const std::string start = variable.substr(0, variable.find('=') + 1);
    std::erase_if(variables, [&](const std::string& ours) { return ours.starts_with(start); });
    variables.push_back(variable);
  }
  if (device == nullptr) return variables;
  append(variables, driver_variables());
  append(variables, device->environment);
  // Some loaders need the last slash.
  if (!plan_.confined) variables.push_back("OCL_ICD_VENDORS=" + device->vendors_folder + "/");
  return variables;
}

/// bubblewrap's own --die-with-parent takes hold only once it has set up, and until then its first
/// process would wait for ever. So a shell leaves a guard in their process group, which ends the
/// group when the lifeline closes. It also opens the filter, afresh for each reader.
Words Sandbox::confinement() const {
  constexpr const char* guard =
      R"(exec 8<"$1" 9<"$2"; shift 2; (read -r _ <&8; kill -9 0) <&- >&- 2>&- & exec "$@" 8<&-)";
  const std::string bubblewrap = find_program("bwrap");
  if (bubblewrap.empty()) fail(ErrorKind::io, "the program 'bwrap' is not installed");
  const auto path_of = [](const File& file) {
    return fmt::format("/proc/{}/fd/{}", getpid(), file.descriptor());
  };
  Words words{"/bin/sh", "-c", guard, "sandbox", path_of(*lifeline_), path_of(filter_)};
  append(words, {bubblewrap, "--seccomp", "9", "--die-with-parent", "--cap-drop", "ALL"});
  append(words, {"--unshare-net", "--unshare-pid", "--unshare-ipc", "--unshare-cgroup-try"});
  append(words, {"--unshare-uts", "--hostname", "sandbox"});
  return words;
}

Invocation Sandbox::invoke(const fs::path& cell, const Words& command,
                           const DeviceAccess* device) const {
  const std::string disk = std::to_string(mebibytes(limits().disk_mib));
  Words words;
  Words bounds{"prlimit", "--core=0", "--fsize=" + disk};
  if (plan_.confined) {
    words = confinement();
    append(words, {"--proc", "/proc", "--dev", "/dev"});
    for (const char* scratch : {"/tmp", "/dev/shm"})
      append(words, {"--perms", "1777", "--size", disk, "--tmpfs", scratch});
    append(words, {"--bind", cell / "work", "/work", "--chdir", "/"});
    append(words, {"--bind", cell / "cache", "/cache"});
    append(words, mounts_);
    if (device == nullptr) {
      append(words, build_files());
    } else {
      show(words, device->vendors_folder + "/device.icd", "/etc/OpenCL/vendors/device.icd");
      for (const std::string& file : device_files()) append(words, {"--dev-bind", file, file});
    }
    append(words, {"--remount-ro", "/dev", "--remount-ro", "/"});
    append(words, geteuid() != 0
                      ? Words{"--unshare-user", "--disable-userns", "--"}
                      : Words{"--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--", "setpriv",
                              "--inh-caps=-all", fmt::format("--reuid={}", nobody),
                              fmt::format("--regid={}", nobody), "--groups=" + device_groups()});
    // Its own session keeps its signals from the guard. Only its own user may enter its folder.
    append(words, {"setsid", "env", "--chdir=/work", "PWD=/work"});
    bounds.push_back(fmt::format("--nproc={:.0f}", threads_per_process * limits().processes));
  }
  append(words, bounds);
  words.emplace_back("--");
  append(words, command);
  return {words, environment(cell, device), cell / "work"};
}

}  // namespace puzzler::grade
