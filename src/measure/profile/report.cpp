#include "measure/profile/report.hpp"

#include "measure/profile/advice.hpp"

namespace puzzler {
namespace {

Json describe_line(const check::SourceLine& line, const layer::Counts& counts) {
  return {{"file", line.file},
          {"line", line.line},
          {"text", line.text},
          {"operations", counts[layer::operations]},
          {"lane_slots", counts[layer::slots]},
          {"idle_lane_slots", std::max(0.0, counts[layer::slots] - counts[layer::busy_slots])},
          {"used_bytes", counts[layer::used_bytes]},
          {"fetched_bytes", counts[layer::fetched_bytes]},
          {"local_requests", counts[layer::local_requests]},
          {"local_turns", counts[layer::local_passes]},
          {"conflict_turns", counts[layer::conflicting_passes]},
          {"atomic_requests", counts[layer::atomic_requests]},
          {"atomics_on_one_address", counts[layer::atomics_in_turn]}};
}

Json describe_kernel(const KernelProfile& kernel, const RunProfile& profile) {
  const bool is_counted = !kernel.lines.empty() && !profile.device.empty() && kernel.seconds > 0;
  const auto counted = [&](const auto& value) { return is_counted ? Json(value) : Json(); };
  const Bound bound = bound_of(kernel, profile.ceilings, profile.is_gpu);
  Json lines = Json::array();
  for (const auto& [line, counts] : kernel.lines) lines.push_back(describe_line(line, counts));
  return {{"name", kernel.name},
          {"launches", static_cast<std::uint64_t>(kernel.launches)},
          {"seconds", kernel.seconds},
          {"bytes", counted(kernel.bytes(profile.is_gpu))},
          {"operations", counted(kernel.counts[layer::operations])},
          {"bytes_per_second", counted(kernel.bytes(profile.is_gpu) / kernel.seconds)},
          {"operations_per_second", counted(kernel.counts[layer::operations] / kernel.seconds)},
          {"bound", counted(bound.name)},
          {"share_of_ceiling", counted(bound.seconds / kernel.seconds)},
          {"lines", lines}};
}

Json describe_advice(const Advice& advice) {
  return {{"kind", advice.kind},
          {"message", advice.message},
          {"kernel", advice.kernel.empty() ? Json() : Json(advice.kernel)},
          {"file", advice.line ? Json(advice.line->file) : Json()},
          {"line", advice.line ? Json(advice.line->line) : Json()},
          {"saves_seconds", advice.seconds},
          {"gain", advice.gain ? Json(*advice.gain) : Json()}};
}

Json describe_device(const RunProfile& profile) {
  if (profile.device.empty()) return nullptr;
  const Ceilings& ceilings = profile.ceilings;
  return {{"name", profile.device},
          {"is_gpu", profile.is_gpu},
          {"bytes_per_second", 1 / ceilings.device_byte},
          {"operations_per_second", 1 / ceilings.instruction},
          {"bus_bytes_per_second", 1 / ceilings.bus_byte},
          {"launch_seconds", ceilings.launch}};
}

Json list_of(const auto& items, const auto& describe_one) {
  Json list = Json::array();
  for (const auto& item : items) list.push_back(describe_one(item));
  return list;
}

}  // namespace

Json describe(const RunProfile& profile) {
  const std::vector<Advice> advice = advise(profile);
  const Timeline& time = profile.time;
  const auto kernel = [&](const KernelProfile& each) { return describe_kernel(each, profile); };
  const auto transfer = [](const layer::Activity& each) -> Json {
    return {{"kind", each.kind},
            {"name", each.name},
            {"count", each.count},
            {"bytes", each.bytes},
            {"seconds", each.seconds}};
  };
  const auto run = [](const ThreadedRun& each) -> Json {
    return {{"threads", each.threads}, {"seconds", each.seconds}, {"busy_cores", each.busy_cores}};
  };
  return {{"summary", summarise(profile, advice)},
          {"advice", list_of(advice, describe_advice)},
          {"seconds", time.whole()},
          {"time",
           {{"kernels", time.kernels},
            {"transfers", time.transfers},
            {"gaps", time.gaps},
            {"host", time.host},
            {"set_up", time.set_up}}},
          {"device", describe_device(profile)},
          {"kernels", list_of(profile.kernels, kernel)},
          {"transfers", list_of(profile.transfers, transfer)},
          {"scaling", list_of(profile.scaling, run)},
          {"uncounted", profile.uncounted}};
}

}  // namespace puzzler
