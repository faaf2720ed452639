#include "grade/machine/machine.hpp"

#include <unistd.h>

#include <array>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "host/machine.hpp"
#include "puzzler/log.hpp"
#include "run/supervisor.hpp"
#include "runtime/device/doctor.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::grade {
namespace {

constexpr double probe_seconds = 120;

/// Runs in a child process, so that this one never loads a driver.
Json survey_devices(const std::string& choice) {
  if (ocl::parse_device_choice(choice).kind == ocl::DeviceChoice::automatic) {
    // Otherwise a GPU with a broken driver would quietly give way to the CPU.
    for (const ocl::Diagnosis& diagnosis : ocl::diagnose(ocl::find_hardware())) {
      if (diagnosis.is_fault)
        fail(ErrorKind::device, "{}\nFix: {}", diagnosis.problem, diagnosis.fix);
    }
  }
  const ocl::Hardware hardware = ocl::select_hardware().front();
  return {{"device", hardware.info.name},
          {"index", hardware.device_index},
          {"is_nvidia", hardware.info.nvidia_sm != 0},
          {"host", fmt::format("{}, {} thread{}", cpu_name(), thread_count(),
                               thread_count() == 1 ? "" : "s")}};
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
  const auto next_file = [&] {
    create_directories(fs::path(folders.emplace_back(parent / std::to_string(folders.size()))));
    return fs::path(folders.back()) / "device.icd";
  };
  // Khronos's loader, which comes with CUDA, takes libraries from this as well.
  const std::string libraries = variable("OCL_ICD_FILENAMES");
  for (const std::string_view library : split(libraries, ':')) {
    if (!library.empty()) replace_file(next_file(), std::string(library) + "\n");
  }
  const fs::path vendors = ocl::vendors_folder();
  if (is_directory(vendors)) {
    for (const fs::directory_entry& entry : fs::directory_iterator(vendors)) {
      if (entry.path().extension() == ".icd") create_symlink(absolute(entry.path()), next_file());
    }
  } else if (vendors.extension() == ".icd") {
    create_symlink(exists(vendors) ? absolute(vendors) : "/etc/OpenCL/vendors" / vendors,
                   next_file());
  } else {
    replace_file(next_file(), vendors.string() + "\n");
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

Machine::Machine(const Plan& plan) : sandbox(plan) {
  std::array<char, 256> node{};
  gethostname(node.data(), node.size() - 1);
  cell_ = plan.store.vault() / "probes" / slug(fmt::format("{}-{}", node.data(), getpid()));
  remove_tree(cell_);
  sandbox.furnish(cell_);
  if (plan.confined) require_confinement(sandbox, cell_);
  require_tools(sandbox, cell_);

  const Supervised run = supervise(
      [&](const Post& post) { post(to_text(survey_devices(plan.device_choice))); }, probe_seconds);
  if (run.interrupt != 0) throw Error(*run.failure);
  if (run.failure) throw Error(ErrorKind::device, run.failure->what());
  const Json survey = Json::parse(run.post);
  device = survey["device"];
  host = survey["host"];
  if (!plan.device.empty() && plan.device != device)
    fail(ErrorKind::device, "this class was begun on {}, but the device here is {}",
         quote(plan.device), quote(device));
  find_access(survey);
}

Machine::~Machine() {
  std::error_code ignored;
  remove_all(cell_, ignored);
}

/// OpenCL does not say which file a platform came from, so each is tried.
void Machine::find_access(const Json& survey) {
  const std::size_t index = survey["index"];
  const Words drivers = folders_of_drivers(cell_ / "drivers");
  std::string failures;
  for (const std::size_t inside : {std::size_t{0}, index}) {
    for (const std::string& folder : drivers) {
      access = {folder,
                {fmt::format("PUZZLER_DEVICE=0:{}", inside), "HPCE_SELECT_PLATFORM=0",
                 fmt::format("HPCE_SELECT_DEVICE={}", inside)}};
      if (survey["is_nvidia"]) access.environment.push_back(only_gpu(index));
      try {
        return probe();
      } catch (const Error& error) {
        failures +=
            fmt::format("\nWith {}, {}", trim(File::open(folder + "/device.icd").read_rest(4096)),
                        error.what());
      }
    }
    if (index == 0) break;
  }
  fail(ErrorKind::device,
       "{} does not work inside the sandbox. If its driver is outside /usr, list that folder under "
       "\"expose\" in the config.{}",
       quote(device), failures);
}

void Machine::probe() const {
  // It prints as soon as it has passed, since a GPU then takes a while to close.
  Process runner(sandbox.invoke(cell_, {sandbox.runner(), "probe", device}, &access));
  const Process::Stop stop =
      runner.run_until(now_seconds() + probe_seconds, [&] { return !runner.output.empty(); });
  if (stop == Process::Stop::satisfied) return;
  fail(ErrorKind::device, "the device failed its test: {}",
       stop == Process::Stop::deadline
           ? "it hung for " + format_seconds(probe_seconds)
           : fmt::format("it ended with status {}. {}", runner.status(), trim(runner.log.text())));
}

}  // namespace puzzler::grade
