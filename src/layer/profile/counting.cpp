#include "layer/profile/counting.hpp"

#include <bit>

#include "base/numbers.hpp"
#include "check/launch.hpp"
#include "driver/limits.hpp"
#include "layer/report.hpp"
#include "layer/sanitize/shadows.hpp"
#include "layer/sanitize/twin_launch.hpp"
#include "layer/watch/breakdown.hpp"

namespace puzzler::layer {
namespace {

constexpr std::uint64_t sampled_items = 8192;
constexpr std::uint64_t max_sampled_groups = 128;
constexpr std::uint64_t max_events = std::uint64_t{1} << 21;
// Of launches that are alike, the first is counted, and then each that has this many times as many
// before it.
constexpr std::uint64_t launches_apart = 8;

struct Series {
  std::uint64_t launches = 0;
  std::uint64_t next_counted = 1;
  std::size_t sample = 0;
};

struct State {
  bool is_on = false;
  /// By kernel, by the size of a group, and by the number of groups to within a factor of four.
  std::map<std::tuple<const Program*, std::string, std::uint64_t, int>, Series> series;
  std::vector<Sample> samples;
};

State& state() {
  static auto* const kept = new State;
  return *kept;
}

class CountingLaunch {
 public:
  CountingLaunch(Command& command, const Kernel& kernel, const Geometry& geometry)
      : kernel_(kernel),
        geometry_(geometry),
        context_(*command.queue->context),
        queue_(context_.own_queue(command.queue->device.id)),
        twin_(prepare_twin(command, kernel, geometry)) {}

  /// With too many events, it runs again on fewer groups.
  void count(Sample& sample) {
    const std::uint64_t group = check::volume(geometry_.shape.group);
    Trace trace = run(std::min(max_sampled_groups, divide_up(sampled_items, group)));
    if (const std::uint64_t most = most_events(trace); most > max_events / trace.items)
      trace = run(std::max<std::uint64_t>(1, max_events / (2 * most * group)));
    if (most_events(trace) > max_events / trace.items)
      report_unchecked(fmt::format("the last accesses of kernel '{}', which are too many to trace",
                                   kernel_.name));
    trace.events.resize(std::min(most_events(trace), max_events / trace.items) * trace.items);
    read(events_.get(), std::span(trace.events));
    read_trace(twin_.plan->probes, twin_.sizes, trace, sample);
  }

 private:
  static std::uint64_t most_events(const Trace& trace) {
    return std::ranges::max(std::span(trace.tallies).first(trace.items));
  }

  [[nodiscard]] ocl::MemoryHandle allocate(std::uint64_t bytes) const {
    return ocl::MemoryHandle(
        ocl::create("clCreateBuffer", clCreateBuffer, context_.handle, 0, bytes, nullptr));
  }

  void read(cl_mem memory, auto values) const {
    ocl::check(clEnqueueReadBuffer(queue_, memory, CL_TRUE, 0, values.size_bytes(), values.data(),
                                   0, nullptr, nullptr),
               "clEnqueueReadBuffer");
  }

  void set(cl_uint index, const auto& value) const {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is passed by its size.
    ocl::check(clSetKernelArg(twin_.handle, index, sizeof value, &value), "clSetKernelArg");
  }

  /// Parameters that share a buffer share its copy.
  std::vector<ocl::MemoryHandle> give_copies() {
    std::vector<ocl::MemoryHandle> made;
    std::map<const Memory*, cl_mem> copies;
    for (const bool only_written : {true, false}) {
      for (const check::Region& region : twin_.plan->regions) {
        const auto memory =
            region.parameter >= 0 ? kernel_.arguments.at(region.parameter).buffer() : nullptr;
        if (!memory || region.is_written != only_written) continue;
        const Memory& root = memory->root();
        if (only_written && !copies.contains(&root)) {
          copies[&root] = made.emplace_back(allocate(root.buffer.bytes)).get();
          if (root.buffer.bytes > 0)
            ocl::check(clEnqueueCopyBuffer(queue_, root.handle, copies[&root], 0, 0,
                                           root.buffer.bytes, 0, nullptr, nullptr),
                       "clEnqueueCopyBuffer");
        }
        if (!copies.contains(&root)) continue;
        const cl_buffer_region part{memory->origin, memory->buffer.bytes};
        set(region.parameter,
            !memory->parent ? copies[&root]
                            : made.emplace_back(ocl::create("clCreateSubBuffer", clCreateSubBuffer,
                                                            copies[&root], 0,
                                                            CL_BUFFER_CREATE_TYPE_REGION, &part))
                                  .get());
      }
    }
    return made;
  }

  Trace run(std::uint64_t most_groups) {
    const check::Shape& shape = geometry_.shape;
    const std::uint64_t group = check::volume(shape.group);
    const std::uint64_t groups = check::volume(shape.items) / group;
    const cl_uint shift = std::bit_width(divide_up(groups, most_groups) - 1);
    Trace trace{divide_up(groups, std::uint64_t{1} << shift) * group, group, groups, {}, {}};
    trace.tallies.resize((twin_.plan->probes.blocks.size() + 1) * trace.items);
    const ocl::MemoryHandle tallies = allocate(trace.tallies.size() * 4);
    fill_bytes(queue_, tallies.get(), std::array{Part{0, trace.tallies.size() * 4}}, 0);
    const std::vector<ocl::MemoryHandle> copies = give_copies();
    set(twin_.arguments, tallies.get());
    set(twin_.arguments + 1, events_.get());
    set(twin_.arguments + 2, shift);
    set(twin_.arguments + 3, static_cast<cl_uint>(trace.items));
    set(twin_.arguments + 4, static_cast<cl_uint>(max_events / trace.items));
    ocl::check(
        clEnqueueNDRangeKernel(queue_, twin_.handle, shape.dimensions, geometry_.offset.data(),
                               shape.items.data(), shape.group.data(), 0, nullptr, nullptr),
        "clEnqueueNDRangeKernel");
    read(tallies.get(), std::span(trace.tallies));
    return trace;
  }

  const Kernel& kernel_;
  const Geometry& geometry_;
  Context& context_;
  cl_command_queue queue_;
  Twin twin_;
  ocl::MemoryHandle events_ = allocate(max_events * 16);
};

}  // namespace

void begin_counting() { state().is_on = true; }
bool counting() { return state().is_on; }

std::vector<Sample> take_samples() { return std::exchange(state(), {}).samples; }

void count_launch(Command& command, const Kernel& kernel, cl_kernel handle, Geometry geometry) {
  // Whatever a CPU's driver would choose, a GPU's would choose something like this.
  if (const Device& device = command.queue->device; !std::exchange(geometry.has_group, true)) {
    geometry.shape.group =
        ocl::limits_of(handle, kernel.name, device.id)
            .required_group.value_or(check::dividing_group(
                geometry.shape.items, std::min<std::uint64_t>(256, device.shown.max_group_size),
                device.shown));
  }
  const std::uint64_t group = check::volume(geometry.shape.group);
  const std::uint64_t groups = check::volume(geometry.shape.items) / group;
  const std::tuple key(kernel.program.get(), kernel.name, group, (std::bit_width(groups) + 1) / 2);
  if (Series& series = state().series[key]; ++series.launches >= series.next_counted) {
    series.next_counted *= launches_apart;
    series.sample = state().samples.size();
    const std::size_t place = series.sample;
    Sample sample{kernel.name, command.queue->device.real.label, 0, 0, group};
    state().samples.push_back(sample);
    attempt(fmt::format("the inside of kernel '{}'", kernel.name), [&] {
      if (!can_wait())
        fail(ErrorKind::launch, "it was queued behind a user event or in a callback");
      wait_for_commands();
      const Pause pause("counting");
      CountingLaunch(command, kernel, geometry).count(sample);
      state().samples[place].lines = std::move(sample.lines);
      state().samples[place].least_bytes = sample.least_bytes;
    });
  }
  Sample& last = state().samples[state().series[key].sample];
  ++last.launches;
  last.groups += static_cast<double>(groups);
}

}  // namespace puzzler::layer
