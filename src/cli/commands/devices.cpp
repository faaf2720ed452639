// `puzzler devices`
#include <algorithm>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "cli/commands/commands.hpp"
#include "cli/program.hpp"
#include "host/machine.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::cli {
namespace {

std::string device_entry(const ocl::Hardware& hardware, bool selected) {
  const DeviceInfo& info = hardware.info;
  const check::LaunchLimits& launch = hardware.limits.launch;
  const auto has = [&](std::string_view extension) {
    return info.extensions.find(extension) != std::string::npos ? "yes" : "no";
  };
  std::string text = fmt::format("\n{}  {}  {}{}\n", hardware.index(), hardware.type(), info.name,
                                 selected ? "  [selected]" : "");
  const auto line = [&](std::string_view label, const std::string& value) {
    text += fmt::format("  {:<17} {}\n", label, value);
  };
  line("select with",
       fmt::format("PUZZLER_DEVICE={}, or HPCE_SELECT_PLATFORM={} HPCE_SELECT_DEVICE={}",
                   hardware.index(), hardware.platform_index, hardware.device_index));
  line("driver", fmt::format("{} {}, {}", hardware.platform, hardware.driver, hardware.language));
  line("compute units", fmt::format("{} at {} MHz", info.compute_units, hardware.clock_mhz));
  line("global memory", format_size(info.global_bytes));
  line("largest buffer", format_size(info.max_buffer_bytes));
  line("local memory", format_size(info.local_bytes));
  line("constant memory", fmt::format("{}, in up to {} arguments", format_size(info.constant_bytes),
                                      hardware.limits.max_constant_arguments));
  line("work-group",
       fmt::format("{} items, within {}; a kernel may allow fewer", hardware.limits.max_group_size,
                   ocl::to_string(hardware.limits.max_group_sides, 3)));
  line("one launch",
       fmt::format("{} groups, {} items a side{}", ocl::to_string(launch.groups_per_side, 3),
                   launch.items_per_side,
                   launch.items == unlimited ? "" : fmt::format(", {} in all", launch.items)));
  line("address bits", std::to_string(hardware.address_bits));
  line("double", has("cl_khr_fp64"));
  line("64-bit atomics", has("cl_khr_int64_base_atomics"));
  return text;
}

}  // namespace

void devices_command(const PuzzlerArguments& arguments) {
  const Settings settings = apply(arguments.options);
  const std::vector<ocl::Hardware> all = ocl::find_hardware(settings.limits);
  std::vector<ocl::Hardware> selected;
  std::string note;
  try {
    selected = ocl::select_hardware(settings);
  } catch (const Error& error) {
    // This is the command that people run to mend a bad choice, so it must still list the devices.
    note = fmt::format("\nNothing is selected: {}\n", error.what());
  }

  std::string text = fmt::format("host  {}, {} threads, {} of memory available\n", cpu_name(),
                                 thread_count(), format_size(host_capacity_bytes()));
  for (const ocl::Hardware& hardware : all) {
    text += device_entry(hardware,
                         std::any_of(selected.begin(), selected.end(),
                                     [&](const auto& chosen) { return chosen.id == hardware.id; }));
  }
  results().write(text + note);
}

}  // namespace puzzler::cli
