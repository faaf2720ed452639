#include "grade/machine/machine.hpp"

#include <unistd.h>

#include <array>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "grade/records.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"
#include "runtime/device/doctor.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::grade {
namespace {

constexpr double probe_seconds = 120;
constexpr std::uint64_t least_free_bytes = 4 << 20;

/// A compiler or a driver that cannot write a file seldom says so.
void require_space(const fs::path& cell) {
  const std::uint64_t available = space(cell).available;
  if (available >= least_free_bytes) return;
  fail(ErrorKind::io,
       "the grader's disk is full: {} has only {} free. Free some space, and run the same command "
       "again.",
       quote(cell.parent_path().parent_path().parent_path().string()), format_size(available));
}

ocl::Hardware choose_hardware(const Settings& settings) {
  if (ocl::parse_device_choice(settings.device).kind == ocl::DeviceChoice::automatic) {
    // Otherwise a GPU with a broken driver would quietly give way to the CPU.
    for (const ocl::Diagnosis& diagnosis : ocl::diagnose(ocl::find_hardware())) {
      if (diagnosis.is_fault)
        fail(ErrorKind::device, "{}\nFix: {}", diagnosis.problem, diagnosis.fix);
    }
  }
  return ocl::select_hardware(settings).front();
}

void require_confinement(const Sandbox& sandbox, const fs::path& cell) {
  try {
    output_of(sandbox.invoke(cell, {"true"}, nullptr), probe_seconds);
  } catch (const Error& error) {
    fail(ErrorKind::device,
         "submissions cannot be confined here, so none was run: {}\n"
         "Install bubblewrap 0.8 or later, and allow user namespaces or run as root; see "
         "docs/sandbox.md. "
         "--no-sandbox runs submissions unconfined, as you.",
         error.what());
  }
}

/// Without these every submission would fail, and be blamed for it.
void require_tools(const Sandbox& sandbox, const fs::path& cell) {
  const auto run = [&](const Words& command) {
    output_of(sandbox.invoke(cell, command, nullptr), probe_seconds);
  };
  Words ready = sandbox.definitions();
  ready.insert(ready.begin(), {sandbox.runner(), "ready"});
  try {
    run(ready);
    run({"make", "--version"});
  } catch (const Error& error) {
    fail(ErrorKind::device,
         "a submission needs make, and puzzler's files and any puzzle's plugin must be readable by "
         "all: {}",
         error.what());
  }
  try {
    run({"sh", "-c",
         "flags=$(pkg-config --cflags puzzler) && g++ $flags -MM -include puzzler/error.hpp -xc++ "
         "/dev/null"});
  } catch (const Error& error) {
    // A class of course-style checkouts can still be graded.
    log_line(LogLevel::error, "projects from `puzzler new` cannot be built on this machine: {}",
             error.what());
  }
}

/// Makes a folder under `parent` for each driver, with an ICD file that names it alone.
Words folders_of_drivers(const fs::path& parent) {
  Words folders;
  const auto add_driver = [&](std::string_view library) {
    const fs::path folder = folders.emplace_back(parent / std::to_string(folders.size()));
    create_directories(folder);
    replace_file(folder / "device.icd", fmt::format("{}\n", trim(library)));
    permissions(folder / "device.icd", fs::perms::others_read, fs::perm_options::add);
  };
  const auto add_file = [&](const fs::path& path) {
    if (access(path.c_str(), R_OK) == 0) add_driver(File::open(path).read_rest(4096));
  };
  // Khronos's loader, which comes with CUDA, takes libraries from this as well.
  const std::string libraries = variable("OCL_ICD_FILENAMES");
  for (const std::string_view library : split(libraries, ':')) {
    if (!library.empty()) add_driver(library);
  }
  const fs::path vendors = ocl::vendors_folder();
  if (is_directory(vendors)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(vendors)) {
      if (entry.path().extension() == ".icd") add_file(entry);
    }
  } else if (vendors.extension() == ".icd") {
    add_file(exists(vendors) ? vendors : "/etc/OpenCL/vendors" / vendors);
  } else {
    add_driver(vendors.native());
  }
  return folders;
}

/// NVIDIA's driver can hide its other GPUs. Slurm may have hidden some already.
std::string only_gpu(std::size_t index) {
  const std::string visible = variable("CUDA_VISIBLE_DEVICES");
  return "CUDA_VISIBLE_DEVICES=" +
         (visible.empty() ? std::to_string(index) : std::string(split(visible, ',').at(index)));
}

}  // namespace

struct Machine::Survey {
  std::string device{};
  std::size_t index = 0;
  bool is_nvidia = false;
  std::string host{};
  Words drivers{};

  void fields(RecordFields& field) {
    field("device", device);
    field("index", index);
    field("is_nvidia", is_nvidia);
    field("host", host);
    field("drivers", drivers);
  }

  /// Only a child process may call it, so that this one never loads a driver.
  static Survey take(const Settings& settings) {
    const Words ours = loaded_libraries();
    const ocl::Hardware hardware = choose_hardware(settings);
    Survey survey{
        hardware.info.name, hardware.device_index, hardware.info.nvidia_sm != 0,
        fmt::format("{}, {} thread{}", cpu_name(), thread_count(), thread_count() == 1 ? "" : "s"),
        loaded_libraries()};
    std::erase_if(survey.drivers, [&](const std::string& library) {
      return std::count(ours.begin(), ours.end(), library) > 0;
    });
    return survey;
  }

  /// The config's variables become the grader's too, since a driver may need them to be found.
  static Survey of(const Plan& plan) {
    for (const std::string& variable : plan.config.term.environment) {
      const std::size_t equals = variable.find('=');
      setenv(variable.substr(0, equals).c_str(), variable.c_str() + equals + 1, 1);
    }
    const Supervised run = supervise(
        [&](const Post& post) { post(to_text(json_of(take(plan.settings)))); }, probe_seconds);
    if (run.interrupt != 0) throw Error(*run.failure);
    if (run.failure) throw Error(ErrorKind::device, run.failure->what());
    Json json = Json::parse(run.post);
    RecordFields field(json, true);
    Survey survey;
    survey.fields(field);
    return survey;
  }
};

Machine::Machine(const Plan& plan) : Machine(plan, Survey::of(plan)) {}

Machine::Machine(const Plan& plan, const Survey& survey)
    : sandbox(plan, survey.drivers), device(survey.device), host(survey.host) {
  std::array<char, 256> node{};
  gethostname(node.data(), node.size() - 1);
  cell_.path = plan.store.vault() / "probes" / slug(fmt::format("{}-{}", node.data(), getpid()));
  remove_tree(cell_.path);
  sandbox.furnish(cell_.path);
  if (plan.confined) require_confinement(sandbox, cell_.path);
  require_tools(sandbox, cell_.path);
  if (!plan.device.empty() && plan.device != device)
    fail(ErrorKind::device, "this class was begun on {}, but the device here is {}",
         quote(plan.device), quote(device));
  find_access(survey);
}

Machine::Cell::~Cell() {
  std::error_code ignored;
  remove_all(path, ignored);
}

/// OpenCL does not say which file a platform came from, so each is tried.
void Machine::find_access(const Survey& survey) {
  const std::size_t index = survey.index;
  const Words drivers = folders_of_drivers(cell_.path / "drivers");
  std::string failures;
  for (const std::size_t inside : {std::size_t{0}, index}) {
    for (const std::string& folder : drivers) {
      access = {folder,
                {fmt::format("PUZZLER_DEVICE=0:{}", inside), "HPCE_SELECT_PLATFORM=0",
                 fmt::format("HPCE_SELECT_DEVICE={}", inside)}};
      if (survey.is_nvidia) access.environment.push_back(only_gpu(index));
      try {
        return probe();
      } catch (const Error& error) {
        if (error.kind() != ErrorKind::device) throw;
        failures +=
            fmt::format("\nWith {}, {}", trim(File::open(folder + "/device.icd").read_rest(4096)),
                        error.what());
      }
    }
    if (index == 0) break;
  }
  fail(ErrorKind::device,
       "{} does not work inside the sandbox. If its driver needs more folders or variables, list "
       "them under \"expose\" or \"environment\" in the config.{}",
       quote(device), failures);
}

void Machine::probe() const {
  // It prints as soon as it has passed, since a GPU then takes a while to close.
  Process runner(sandbox.invoke(cell_.path, {sandbox.runner(), "probe", device}, &access));
  const Process::Stop stop =
      runner.run_until(now_seconds() + probe_seconds, [&] { return !runner.output.empty(); });
  if (stop == Process::Stop::satisfied) return;
  require_space(cell_.path);
  fail(ErrorKind::device, "the device failed its test: {}",
       stop == Process::Stop::deadline
           ? "it hung for " + format_seconds(probe_seconds)
           : fmt::format("it ended with status {}. {}", runner.status(), trim(runner.log.text())));
}

}  // namespace puzzler::grade
