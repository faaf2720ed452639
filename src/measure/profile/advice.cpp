#include "measure/profile/advice.hpp"

#include "base/text.hpp"

namespace puzzler {
namespace {

// Shares of all the kernels' time, of the run's, and of a ceiling.
constexpr double least_kernel_share = 0.05;
constexpr double least_launch_share = 0.25;
constexpr double least_transfer_share = 0.4;
constexpr double least_host_share = 0.5;
constexpr double near_limit = 0.6;
constexpr double many_commands = 50;
constexpr std::size_t max_sentences = 3;

std::string percent(double share) { return fmt::format("{:.0f}%", 100 * share); }
std::string times(double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 9.95 ? 1 : 0); }

/// "12 ms (40% of the run)"
std::string part(double seconds, const RunProfile& profile) {
  return fmt::format("{} ({} of the {})", format_seconds(seconds),
                     percent(seconds / profile.time.work()),
                     profile.is_solve ? "solve" : "run, set-up apart");
}

struct Wording {
  std::string_view kind;
  std::string fault;
  std::string_view cure;
};

Wording words_for_launch(const KernelProfile& kernel) {
  const layer::Sample& usual =
      *std::ranges::max_element(kernel.samples, {}, &layer::Sample::launches);
  const double groups = usual.groups / usual.launches;
  const std::string shape =
      fmt::format("runs as {:.0f} group{} of {} item{}", groups, groups < 1.5 ? "" : "s",
                  usual.group_items, usual.group_items == 1 ? "" : "s");
  if (usual.group_items < check::pz_warp_items)
    return {"too_few_items", shape + ", so most of each warp is empty",
            "use groups of 64 to 256 items"};
  return {"too_few_items", shape + ", which leaves most of a GPU idle",
          "split the work among more items, in more groups"};
}

Wording words_for(const Cure& cure, const KernelProfile& kernel) {
  if (!cure.line) return words_for_launch(kernel);
  const layer::Counts& at = kernel.lines.at(*cure.line);
  switch (cure.fault) {
    case Fault::strided_access:
      return {
          "strided_access",
          fmt::format("has neighbouring items touch memory far apart, so a warp fetches {} bytes "
                      "for each that it uses",
                      times(at[layer::fetched_bytes] / at[layer::used_bytes])),
          "let neighbouring items touch neighbouring elements, through local memory if need be"};
    case Fault::bank_conflict:
      return {
          "bank_conflict",
          fmt::format("has a warp's items queue for the same banks of local memory, so an access "
                      "takes {} turns",
                      times(at[layer::local_passes] / at[layer::local_requests])),
          "pad each row of the array by one element, or let neighbouring items touch "
          "neighbouring elements"};
    case Fault::divergence:
      return {"divergence",
              fmt::format("sends a warp's items different ways, which leaves {} of the lanes idle",
                          percent(at[layer::idled_slots] / kernel.counts[layer::slots])),
              "arrange the work so that each 32 neighbouring items take the same way"};
    default:
      return {"contended_atomics",
              "has many items change one address atomically, one after another",
              "add up within each item or group first, and make one atomic change for each group"};
  }
}

void advise_on_kernel(const RunProfile& profile, const KernelProfile& kernel, double share,
                      std::vector<Advice>& advice) {
  for (const Cure& each : profile.is_gpu ? forecast(kernel, profile.ceilings, kernel.seconds)
                                         : forecast(kernel, typical_gpu, std::nullopt)) {
    const Wording words = words_for(each, kernel);
    const double seconds = share * profile.time.kernels * (1 - 1 / each.gain);
    const std::string where =
        each.line ? fmt::format(", at {}:{},", each.line->file, each.line->line) : "";
    advice.push_back(
        {words.kind,
         fmt::format("{} '{}'{} {}; to make it about {} times faster{}, {}.",
                     profile.is_gpu ? "Kernel" : "On a GPU with warps of 32 items, kernel",
                     kernel.name, where, words.fault, times(each.gain),
                     profile.is_gpu ? " and save " + format_seconds(seconds) : " there",
                     words.cure),
         seconds, kernel.name, each.line, each.gain});
  }
}

/// What small commands cost only for being commands.
std::optional<Advice> advise_on_launches(const RunProfile& profile) {
  double launches = 0;
  double seconds = profile.time.gaps;
  const KernelProfile* commonest = nullptr;
  for (const KernelProfile& kernel : profile.kernels) {
    launches += kernel.launches;
    seconds += std::min(kernel.seconds, kernel.launches * profile.ceilings.launch / 2);
    if (commonest == nullptr || kernel.launches > commonest->launches) commonest = &kernel;
  }
  if (launches < many_commands || seconds < least_launch_share * profile.time.work())
    return std::nullopt;
  return Advice{
      "many_launches",
      fmt::format("There are {:.0f} launches, most often of kernel '{}', and starting them "
                  "takes {}; to save most of that, do more in each launch and do not wait "
                  "between them.",
                  launches, commonest->name, part(seconds, profile)),
      seconds, commonest->name};
}

std::optional<Advice> advise_on_transfers(const RunProfile& profile) {
  double seconds = 0;
  double all = 0;
  double repeated = 0;
  double bytes = 0;
  const layer::Activity* slowest = nullptr;
  for (const layer::Activity& each : profile.transfers) {
    all += each.seconds;
    if (each.kind == "fill" || each.kind == "copy") continue;
    if (slowest == nullptr) slowest = &each;
    seconds += each.seconds;
    repeated += each.seconds * (1 - 1 / static_cast<double>(each.count));
    bytes += static_cast<double>(each.bytes);
  }
  if (slowest == nullptr || seconds <= 0) return std::nullopt;
  const double unhidden = profile.time.transfers / all;
  if (seconds * unhidden < least_transfer_share * profile.time.work()) return std::nullopt;

  double saved = std::min(seconds * unhidden, profile.time.kernels);
  std::string_view cure = "move the data in pieces while kernels run, or move less";
  if (const double unpinned = seconds - bytes * profile.ceilings.bus_byte; repeated > seconds / 2) {
    saved = repeated * unhidden;
    cure = "leave on the device whatever goes back and forth between launches";
  } else if (profile.is_gpu && unpinned > seconds / 2) {
    saved = unpinned * unhidden;
    cure = "move it through pinned memory (CL_MEM_ALLOC_HOST_PTR), or move less";
  }
  if (saved < least_kernel_share * profile.time.work()) return std::nullopt;
  return Advice{
      "transfers",
      fmt::format("Moving {} to and from the device takes {}, led by {} {}{} of '{}'; to "
                  "save up to {}, {}.",
                  format_size(static_cast<std::uint64_t>(bytes)), part(seconds * unhidden, profile),
                  slowest->count, slowest->kind, slowest->count == 1 ? "" : "s", slowest->name,
                  format_seconds(saved), cure),
      saved};
}

std::optional<Advice> advise_on_threads(const std::vector<ThreadedRun>& runs) {
  const ThreadedRun& most = runs.front();
  const ThreadedRun& least = runs.back();
  const double threads = most.threads;
  if (most.busy_cores < near_limit * threads && threads > 1) {
    return Advice{
        "host",
        fmt::format("The solve keeps only {:.1f} of {} cores busy; to make it up to {} times "
                    "faster, share its serial parts among the threads.",
                    most.busy_cores, threads, times(threads / most.busy_cores)),
        most.seconds * (1 - most.busy_cores / threads)};
  }
  const double ideal = least.seconds * least.threads / threads;
  if (ideal > most.seconds / 2) return std::nullopt;
  return Advice{
      "host",
      fmt::format("The cores are busy, but {} threads are only {} times as fast as {}; to "
                  "save up to {}, look for locks, shared cache lines, tiny tasks or "
                  "needless passes through memory.",
                  threads, times(least.seconds / most.seconds), least.threads,
                  format_seconds(most.seconds - ideal)),
      most.seconds - ideal};
}

std::optional<Advice> advise_on_host(const RunProfile& profile) {
  const Timeline& time = profile.time;
  if (!profile.scaling.empty()) return advise_on_threads(profile.scaling);
  if (profile.is_solve && time.set_up > least_host_share * time.whole()) {
    return Advice{
        "host",
        fmt::format("Building programs and making OpenCL objects takes {} of each solve; to "
                    "save that, do it once, in the engine's set-up step.",
                    format_seconds(time.set_up)),
        time.set_up};
  }
  if (time.host < least_host_share * time.work()) return std::nullopt;
  return Advice{"host",
                fmt::format("The device is idle for {} while the host works; to save most of that, "
                            "move the host's work into a kernel, or onto more threads.",
                            part(time.host, profile)),
                time.host};
}

/// What there is to say of the slowest kernel, when it has no fault.
std::string verdict_on(const KernelProfile& kernel, const RunProfile& profile) {
  if (kernel.lines.empty() || profile.device.empty())
    return fmt::format("Kernel '{}' takes {}, but its work could not be counted.", kernel.name,
                       format_seconds(kernel.seconds));
  const Bound bound = bound_of(kernel, profile.ceilings, profile.is_gpu);
  const double share = bound.seconds / kernel.seconds;
  if (share >= near_limit) {
    return fmt::format(
        "Kernel '{}' is near its limit, at {} of this device's ceiling for {}, so only a method "
        "that "
        "needs less would be much faster.",
        kernel.name, percent(share), bound.name);
  }
  if (!profile.is_gpu) {
    return fmt::format(
        "Nothing was found that would slow kernel '{}' on a GPU, where its limit "
        "would be {}.",
        kernel.name, bound_of(kernel, typical_gpu, true).name);
  }
  return fmt::format(
      "Kernel '{}' reaches {} of its nearest ceiling, for {}, and has none of the faults that a "
      "profile looks for.",
      kernel.name, percent(share), bound.name);
}

}  // namespace

std::vector<Advice> advise(const RunProfile& profile) {
  std::vector<Advice> advice;
  double all = 0;
  for (const KernelProfile& kernel : profile.kernels) all += kernel.seconds;
  for (const KernelProfile& kernel : profile.kernels) {
    if (kernel.seconds > least_kernel_share * all)
      advise_on_kernel(profile, kernel, kernel.seconds / all, advice);
  }
  for (const auto& each :
       {advise_on_launches(profile), advise_on_transfers(profile), advise_on_host(profile)}) {
    if (each) advice.push_back(*each);
  }
  std::ranges::sort(advice, std::greater(), &Advice::seconds);
  return advice;
}

std::vector<std::string> summarise(const RunProfile& profile, const std::vector<Advice>& advice) {
  std::vector<std::string> sentences;
  sentences.reserve(advice.size() + 1);
  for (const Advice& each : advice) sentences.push_back(each.message);
  if (!profile.kernels.empty() && std::ranges::none_of(advice, [&](const Advice& each) {
        return each.kernel == profile.kernels[0].name;
      })) {
    sentences.push_back(verdict_on(profile.kernels[0], profile));
  }
  if (sentences.empty()) {
    sentences.push_back(
        profile.scaling.empty()
            ? "No kernel ran."
            : fmt::format("The solve keeps {:.1f} of {} cores busy, so more speed must "
                          "come from the work of each thread.",
                          profile.scaling[0].busy_cores, profile.scaling[0].threads));
  }
  sentences.resize(std::min(sentences.size(), max_sentences));
  return sentences;
}

}  // namespace puzzler
