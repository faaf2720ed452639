#include "runtime/device/selection.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runtime/device/doctor.hpp"

namespace puzzler::ocl {
namespace {

std::pair<std::size_t, std::size_t> parse_index(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, ':');
  if (parts.size() != 2) fail(ErrorKind::usage, "not an index");
  return {parse_integer(parts[0], "a platform", 0, INT32_MAX),
          parse_integer(parts[1], "a device", 0, INT32_MAX)};
}

[[noreturn]] void missing(std::string_view what, const std::vector<Hardware>& all) {
  fail(ErrorKind::device, "there is no OpenCL {}.{}", what, list_devices(all));
}

std::vector<Hardware> pick_listed(const DeviceChoice& choice, const std::vector<Hardware>& all) {
  std::vector<Hardware> chosen;
  for (const auto& index : choice.indices) {
    const auto found = std::find_if(all.begin(), all.end(), [&](const Hardware& hardware) {
      return index == std::pair(hardware.platform_index, hardware.device_index);
    });
    if (found == all.end()) missing(fmt::format("device {}:{}", index.first, index.second), all);
    chosen.push_back(*found);
  }
  return chosen;
}

}  // namespace

std::string list_devices(const std::vector<Hardware>& devices) {
  if (devices.empty())
    return " No OpenCL driver offers a device; `puzzler doctor` says what to do." +
           likely_obstacles();
  std::string list = " The devices are:";
  for (const Hardware& hardware : devices) {
    list += fmt::format("\n  PUZZLER_DEVICE={}  {}  {}{}", hardware.index(), hardware.type(),
                        hardware.info.name, hardware.is_too_old() ? "  (too old)" : "");
  }
  return list;
}

DeviceChoice parse_device_choice(std::string_view text) {
  const std::string word = lower_case(trim(text));
  if (word.empty() || word == "auto") return {DeviceChoice::automatic};
  if (word == "cpu") return {DeviceChoice::cpu};
  if (word == "gpu") return {DeviceChoice::gpu};
  if (word == "gpus") return {DeviceChoice::gpus};

  DeviceChoice choice{DeviceChoice::listed};
  try {
    for (const std::string_view entry : split(word, ','))
      choice.indices.push_back(parse_index(entry));
  } catch (const Error&) {
    fail(ErrorKind::usage,
         "PUZZLER_DEVICE (--device) must be auto, cpu, gpu, gpus, or indices such as 0:0 or "
         "1:0,1:1, not {}.{}",
         quote(text), list_devices(find_hardware()));
  }
  for (const auto& index : choice.indices) {
    if (std::count(choice.indices.begin(), choice.indices.end(), index) > 1) {
      fail(ErrorKind::usage, "PUZZLER_DEVICE (--device) lists {}:{} twice", index.first,
           index.second);
    }
  }
  return choice;
}

std::vector<Hardware> select_hardware(const Settings& settings) {
  const DeviceChoice choice = parse_device_choice(settings.device);
  std::vector<Hardware> all = find_hardware(settings.limits);
  // Oclgrind's simulated device stands in for whichever was chosen.
  if (settings.debug == DebugMode::deep && !all.empty()) return all;
  if (choice.kind == DeviceChoice::listed) return pick_listed(choice, all);

  const std::vector<Hardware> listed = all;
  std::erase_if(all, std::mem_fn(&Hardware::is_too_old));
  const bool wants_cpu = choice.kind == DeviceChoice::cpu;
  std::vector<Hardware> chosen;
  std::copy_if(all.begin(), all.end(), std::back_inserter(chosen), [&](const Hardware& hardware) {
    return wants_cpu ? hardware.is_cpu : hardware.info.is_gpu;
  });
  if (chosen.empty() && choice.kind == DeviceChoice::automatic) {
    if (all.empty()) missing(listed.empty() ? "device" : "device that has OpenCL C 1.2", listed);
    chosen = all;
  }
  if (chosen.empty()) {
    missing(fmt::format("{}, which PUZZLER_DEVICE (--device) asks for", wants_cpu ? "CPU" : "GPU"),
            listed);
  }
  if (choice.kind != DeviceChoice::gpus) chosen.resize(1);
  return chosen;
}

}  // namespace puzzler::ocl
