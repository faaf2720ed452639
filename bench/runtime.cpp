// What the checked runtime costs, beside raw OpenCL calls on the same device. The two sides take
// turns, and each figure is a median.
#include "base/text.hpp"
#include "bench/harness.hpp"
#include "host/log.hpp"
#include "measure/measure.hpp"
#include "runtime/memory/allocation.hpp"
#include "runtime/program/compiler.hpp"

namespace puzzler::bench {
namespace {

using Timed = std::function<double()>;

void compare(const std::string& what, int rounds, const Timed& baseline, const Timed& ours) {
  std::vector<double> before;
  std::vector<double> after;
  baseline();
  ours();
  for (int round = 0; round < rounds; ++round) {
    before.push_back(baseline());
    after.push_back(ours());
  }
  print_row({what, time_cell(median(before)), time_cell(median(after))});
}

void time_launches(Device& device) {
  constexpr int launches = 1000;
  const cl_uint n = 256;
  const auto buffer = device.zeroes<std::uint32_t>("buffer", n);
  ocl::Context& context = detail::allocation_of(buffer).context();
  const ocl::Compiled compiled =
      ocl::compile(context.handle.get(), context.hardware, ocl::find_kernel_source("bench.cl", {}));
  const ocl::KernelHandle kernel = ocl::create_kernel(compiled.program.get(), "nothing");

  const auto raw_launch = [&] {
    cl_mem memory = detail::allocation_of(buffer).memory();
    const std::size_t items = n;
    clSetKernelArg(kernel.get(), 0, sizeof n, &n);
    for (cl_uint i = 1; i <= 3; ++i) clSetKernelArg(kernel.get(), i, sizeof(cl_mem), &memory);
    ocl::check(clEnqueueNDRangeKernel(context.queue.handle(), kernel.get(), 1, nullptr, &items,
                                      &items, 0, nullptr, nullptr),
               "clEnqueueNDRangeKernel");
  };
  const auto each = [&](const std::function<void()>& launch) {
    const double seconds = seconds_of([&] {
      for (int i = 0; i < launches; ++i) launch();
    });
    device.finish();
    return seconds / launches;
  };
  compare(
      "queueing a launch of 4 arguments", 51, [&] { return each(raw_launch); },
      [&] { return each([&] { device.launch("nothing", n, n, buffer, buffer, buffer); }); });
}

/// Drivers put off allocating until first use, so each buffer is used once before it is released.
void time_allocation(Device& device, std::uint64_t bytes) {
  const auto anchor = device.allocate<std::uint8_t>("anchor", 0);
  ocl::Context& context = detail::allocation_of(anchor).context();
  const auto touch = [&](cl_mem memory) {
    const cl_uint word = 1;
    ocl::check(clEnqueueFillBuffer(context.queue.handle(), memory, &word, sizeof word, 0,
                                   sizeof word, 0, nullptr, nullptr),
               "clEnqueueFillBuffer");
    context.queue.finish();
  };
  const auto raw = [&] {
    const ocl::MemoryHandle memory(
        clCreateBuffer(context.handle.get(), CL_MEM_READ_WRITE, bytes, nullptr, nullptr));
    touch(memory.get());
  };
  const auto warm = [&] {
    touch(detail::allocation_of(device.allocate<std::uint8_t>("block", bytes)).memory());
  };
  const auto cold = [&] {
    warm();
    ocl::empty_device_pools();
  };
  const auto timed = [](const std::function<void()>& work) {
    return [work] { return seconds_of(work); };
  };
  compare(fmt::format("allocating {}, cold", format_size(bytes)), 201, timed(raw), timed(cold));
  compare(fmt::format("allocating {}, warm", format_size(bytes)), 201, timed(raw), timed(warm));
  ocl::empty_device_pools();
}

void time_transfers(Device& device, std::uint64_t bytes) {
  List<std::uint8_t> host(bytes, 1);
  const auto buffer = device.upload("buffer", host);
  cl_command_queue queue = detail::allocation_of(buffer).context().queue.handle();
  cl_mem memory = detail::allocation_of(buffer).memory();
  const auto finished = [&](const std::function<void()>& work) {
    return [&device, work] {
      return seconds_of([&] {
        work();
        device.finish();
      });
    };
  };
  compare(fmt::format("uploading {}", format_size(bytes)), 9, finished([&] {
            ocl::check(clEnqueueWriteBuffer(queue, memory, CL_TRUE, 0, bytes, host.data(), 0,
                                            nullptr, nullptr),
                       "clEnqueueWriteBuffer");
          }),
          finished([&] { buffer.write(host); }));
  compare(fmt::format("downloading {}", format_size(bytes)), 9, finished([&] {
            ocl::check(clEnqueueReadBuffer(queue, memory, CL_TRUE, 0, bytes, host.data(), 0,
                                           nullptr, nullptr),
                       "clEnqueueReadBuffer");
          }),
          finished([&] { buffer.read(host); }));
}

void time_debug_mode(const ocl::Hardware& hardware) {
  const auto solve = [&](DebugMode mode) {
    ocl::close_devices();
    ocl::prepare_process({.debug = mode});
    Device device = ocl::open_device(hardware, ocl::find_kernel_source("bench.cl", {}));
    const std::uint64_t items = std::uint64_t{8192} * device.info().compute_units;
    const auto work = [&] {
      const auto out = device.allocate<std::uint32_t>("out", items);
      device.launch("churn", items, device.info().is_gpu ? 50000 : 2000, out);
      static_cast<void>(out.download());
    };
    work();
    return seconds_of(work);
  };
  compare(
      "a compute-bound solve, and the same in debug mode", 9, [&] { return solve(DebugMode::off); },
      [&] { return solve(DebugMode::on); });
}

}  // namespace
}  // namespace puzzler::bench

int main() {
  using namespace puzzler;
  return bench::run([](const ocl::Hardware& hardware, Device& device) {
    bench::print_head({"Job", "Raw OpenCL", "puzzler"}, 1);
    bench::time_launches(device);
    for (const std::uint64_t bytes : {4 << 20, 256 << 20}) bench::time_allocation(device, bytes);
    for (const std::uint64_t bytes : {8 << 20, 256 << 20}) bench::time_transfers(device, bytes);
    bench::time_debug_mode(hardware);
  });
}
