// Running kernels. Every call is checked, and throws an Error that names the mistake:
//
//   Output solve(const Input& input, Device& device) {
//     const auto values = device.upload("values", input.values);
//     const auto squares = device.allocate<float>("squares", values.size());
//     device.launch("square", values.size(), values, squares);
//     return {squares.download()};
//   }
//   const Engine mine("squares.mine", "one item a value", "squares.cl", solve);
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "puzzler/buffer.hpp"
#include "puzzler/engine.hpp"
#include "puzzler/error.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): OpenCL's own names, so that <CL/cl.h> is not needed.
struct _cl_context;
struct _cl_device_id;
struct _cl_command_queue;
struct _cl_program;
// NOLINTEND(bugprone-reserved-identifier)

namespace puzzler {

/// A Device's handles, for calling OpenCL directly. They last as long as the process; do not
/// release them.
struct Native {
  _cl_context* context;
  _cl_device_id* device;
  _cl_command_queue* queue;  ///< In order, and the one that Device itself uses.
  _cl_program* program;      ///< The engine's kernel file, built. Null if it has none.
};

/// What an engine may size its work by. The limits include any set by PUZZLER_LIMITS.
struct DeviceInfo {
  std::string name;
  std::string vendor;
  std::string extensions;  ///< Separated by spaces.
  bool is_gpu;
  std::uint32_t compute_units;
  std::uint64_t global_bytes;
  std::uint64_t max_buffer_bytes;
  std::uint64_t local_bytes;
  std::uint64_t constant_bytes;
  /// NVIDIA's compute capability, as 90 for 9.0; otherwise 0. Kernels have it as PUZZLER_NVIDIA_SM.
  std::uint32_t nvidia_sm;
};

/// The argument for a `local T*` parameter: `count` elements in each work-group.
template <class T>
struct Local {
  explicit Local(std::integral auto count) : count(detail::to_size(count)) {}
  std::uint64_t count;
};

/// A job for Device::stream: `items` independent items, each with so many elements in and out.
struct StreamShape {
  std::uint64_t items;
  std::uint64_t inputs_per_item = 1;
  std::uint64_t outputs_per_item = 1;
  std::uint64_t extra_inputs = 0;  ///< Added once to each batch, for a halo.
  /// Batches are this large if the device has room. With 0 they are about 16 MiB.
  std::uint64_t items_per_batch = 0;
};

namespace ocl {
class Program;
class ShardPlan;
}  // namespace ocl

namespace detail {

struct Argument {
  template <class T>
  explicit Argument(const T& value) : kind(scalar), type(value_type<T>()), value(&value) {}
  template <class T>
  explicit Argument(const Buffer<T>& memory)
      : kind(buffer), type(value_type<T>()), memory(&allocation_of(memory)) {}
  template <class T>
  explicit Argument(const Local<T>& space)
      : kind(local), type(value_type<T>()), local_count(space.count) {}

  enum Kind { scalar, buffer, local } kind;
  ValueType type;
  const void* value = nullptr;
  ocl::Allocation* memory = nullptr;
  std::uint64_t local_count = 0;
};

struct StreamJob {
  using Memory = const std::shared_ptr<ocl::Allocation>&;
  StreamShape shape;
  ValueType input;
  ValueType output;
  std::function<void(Part, void* inputs, std::size_t count)> produce;
  std::function<void(Part, Memory inputs, Memory outputs)> compute;
  std::function<void(Part, const void* outputs, std::size_t count)> consume;
};

}  // namespace detail

/// An open device, with the engine's kernels built. Its commands run in the order given.
class Device {
 public:
  explicit Device(ocl::Program& program) : program_(&program) {}

  [[nodiscard]] const DeviceInfo& info() const;
  [[nodiscard]] Native native() const;
  /// Device memory that no live buffer holds.
  [[nodiscard]] std::uint64_t free_bytes() const;
  /// The most work-items that a one-dimensional group of `kernel` may have.
  [[nodiscard]] std::uint64_t max_group_size(Name kernel) const;
  /// How many of its work-items run in step: a warp, on a GPU. Groups are best a multiple of it.
  [[nodiscard]] std::uint64_t group_multiple(Name kernel) const;

  /// An UNINITIALISED buffer. Give a product as `{rows, columns}`, so that it cannot wrap.
  template <class T>
  Buffer<T> allocate(Name name, Extent count, Access access = Access::read_write) {
    return Buffer<T>(allocate_memory(name, detail::value_type<T>(), count, access));
  }

  /// A buffer of zeroes.
  template <class T>
  Buffer<T> zeroes(Name name, Extent count) {
    const Buffer<T> buffer = allocate<T>(name, count);
    buffer.zero(name.site);
    return buffer;
  }

  /// A buffer that holds a copy of a List, vector, array or span.
  template <class Container>
  auto upload(Name name, const Container& host, Access access = Access::read_write) {
    const auto buffer = allocate<typename Container::value_type>(name, host.size(), access);
    buffer.write(host, name.site);
    return buffer;
  }

  /// Queues a kernel. Each argument is a number, a plain struct, a Buffer or a Local. An integer
  /// converts to its parameter's type if the value fits; other types must match.
  ///
  /// A kernel whose first parameter is a `LaunchRange` (which is not passed here) may be split into
  /// several launches, and has its range rounded up to whole groups.
  template <class... Args>
  void launch(Name kernel, const Range& range, const Args&... args) {
    const std::array<detail::Argument, sizeof...(Args)> arguments{detail::Argument(args)...};
    launch_kernel(kernel, range, arguments);
  }

  /// Passes a job of any size through the device in batches, overlapping transfers with kernels.
  /// For each batch, in order:
  ///   produce(Part, std::span<In>)                         fills the inputs on the host;
  ///   compute(Part, const Buffer<In>&, const Buffer<Out>&) launches kernels;
  ///   consume(Part, std::span<const Out>)                  takes the outputs on the host.
  /// Later batches are produced before earlier ones are consumed.
  template <class In, class Out>
  void stream(Name name, StreamShape shape, auto produce, auto compute, auto consume) {
    using Memory = detail::StreamJob::Memory;
    stream_job(name, {shape, detail::value_type<In>(), detail::value_type<Out>(),
                      [&](Part part, void* inputs, std::size_t count) {
                        produce(part, std::span(static_cast<In*>(inputs), count));
                      },
                      [&](Part part, Memory inputs, Memory outputs) {
                        compute(part, Buffer<In>(inputs), Buffer<Out>(outputs));
                      },
                      [&](Part part, const void* outputs, std::size_t count) {
                        consume(part, std::span(static_cast<const Out*>(outputs), count));
                      }});
  }

  /// Waits for everything queued. Transfers to the host do this themselves.
  void finish();

 private:
  std::shared_ptr<ocl::Allocation> allocate_memory(Name name, detail::ValueType type, Extent count,
                                                   Access access);
  void launch_kernel(Name kernel, const Range& range, std::span<const detail::Argument> arguments);
  void stream_job(Name name, const detail::StreamJob& job);

  ocl::Program* program_;
};

/// One device's share of a job; see Devices::shard.
class Shard {
 public:
  Shard(ocl::ShardPlan& plan, std::size_t index, Device& device)
      : plan_(&plan), index_(index), device_(&device) {}

  /// The next items for this device, or nothing when the job is all handed out. A faster device
  /// gets more, and a device may get none. A lone device gets everything at once.
  std::optional<Part> next();

 private:
  ocl::ShardPlan* plan_;
  std::size_t index_;
  Device* device_;
  bool has_part_ = false;
};

/// Every device chosen by PUZZLER_DEVICE.
class Devices {
 public:
  explicit Devices(std::vector<Device> devices) : devices_(std::move(devices)) {}

  [[nodiscard]] std::size_t size() const { return devices_.size(); }
  auto begin() { return devices_.begin(); }
  auto end() { return devices_.end(); }

  /// Shares `items` independent items among the devices. `work` runs once for each device, on a
  /// thread of its own, and must call Shard::next until that returns nothing.
  void shard(std::uint64_t items, const std::function<void(Device&, Shard&)>& work);

 private:
  std::vector<Device> devices_;
};

}  // namespace puzzler
