// Passes a job through a device in batches.
#include "base/text.hpp"
#include "base/trace.hpp"
#include "runtime/memory/transfer.hpp"
#include "runtime/program/program.hpp"

namespace puzzler {
namespace ocl {
namespace {

class Stream {
 public:
  Stream(Context& context, Name name, const detail::StreamJob& job)
      : context_(context), name_(name), job_(job) {
    const std::lock_guard lock(context.mutex);
    if (context.staging.streaming) {
      fail(ErrorKind::launch, "{}: stream '{}' began while the device was running another",
           to_string(name.site), name.text);
    }
    plan_ = plan();
    context.staging.streaming = true;
  }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;

  ~Stream() {
    // After a failure, transfers may still be using the buffers that are about to be pooled.
    context_.finish_quietly();
    const std::lock_guard lock(context_.mutex);
    context_.staging.streaming = false;
  }

  /// Fresh buffers and one step at a time, so that debug mode sees each batch by itself.
  void run_stepwise() {
    for (std::uint64_t index = 0; index < plan_.batches(); ++index) {
      const Part batch = plan_.batch(index);
      const Buffers buffers = allocate(batch.count);
      List<std::byte> inputs(buffers.inputs->bytes());
      List<std::byte> outputs(buffers.outputs->bytes());
      job_.produce(batch, inputs.data(), buffers.inputs->count());
      detail::write(*buffers.inputs, {0, buffers.inputs->count()}, inputs, name_.site);
      job_.compute(batch, buffers.inputs, buffers.outputs);
      detail::read(*buffers.outputs, {0, buffers.outputs->count()}, outputs, name_.site);
      job_.consume(batch, outputs.data(), buffers.outputs->count());
    }
  }

  void run_overlapped() {
    while (lanes_.size() < std::min<std::uint64_t>(plan_.in_flight, plan_.batches())) {
      lanes_.push_back(allocate(plan_.items_per_batch));
    }
    context_.finish();  // Pooled memory is safe to reuse only on the main queue.
    for (std::uint64_t started = 0, ended = 0; ended < plan_.batches(); ++ended) {
      for (; started < std::min(plan_.batches(), ended + lanes_.size()); ++started) start(started);
      end(ended);
    }
    context_.finish();
  }

 private:
  struct Buffers {
    std::shared_ptr<Allocation> inputs;
    std::shared_ptr<Allocation> outputs;
  };

  [[nodiscard]] BatchPlan plan() const {
    const StreamShape& shape = job_.shape;
    const BatchCosts costs{shape.items, saturating_product(shape.inputs_per_item, job_.input.bytes),
                           saturating_product(shape.outputs_per_item, job_.output.bytes),
                           saturating_product(shape.extra_inputs, job_.input.bytes),
                           shape.items_per_batch};
    const DeviceInfo& info = context_.hardware.info;
    const std::uint64_t free_bytes = info.global_bytes - context_.live.bytes;
    if (const auto found = plan_batches(costs, info.max_buffer_bytes, free_bytes)) return *found;
    fail(ErrorKind::device_memory,
         "{}: one item of stream '{}' needs {} in and {} out, but {} has {} free and allows {} in "
         "one buffer. Make the items smaller.",
         to_string(name_.site), name_.text,
         format_bytes(saturating_sum(costs.input_bytes, costs.extra_bytes)),
         format_bytes(costs.output_bytes), context_.hardware.label(), format_size(free_bytes),
         format_size(info.max_buffer_bytes));
  }

  [[nodiscard]] std::uint64_t inputs_for(std::uint64_t items) const {
    return items * job_.shape.inputs_per_item + job_.shape.extra_inputs;
  }

  [[nodiscard]] Buffers allocate(std::uint64_t items) const {
    const auto make = [&](std::string_view side, detail::ValueType type, std::uint64_t count) {
      const std::string name = fmt::format("{} {}", name_.text, side);
      return std::make_shared<Allocation>(context_, Name(name, name_.site.file, name_.site.line),
                                          type, count, Access::read_write);
    };
    return {make("inputs", job_.input, inputs_for(items)),
            make("outputs", job_.output, items * job_.shape.outputs_per_item)};
  }

  StagingRing::Slot& slot(std::size_t index, const Allocation& buffer) {
    const std::lock_guard lock(context_.mutex);
    return context_.staging.acquire(index, buffer.bytes());
  }

  // The lock is not held across the engine's callbacks, which may use the device from any thread.
  void start(std::uint64_t index) {
    const Part batch = plan_.batch(index);
    const std::size_t lane = index % lanes_.size();
    Allocation& inputs = *lanes_[lane].inputs;
    Allocation& outputs = *lanes_[lane].outputs;
    inputs.shorten(inputs_for(batch.count));
    outputs.shorten(batch.count * job_.shape.outputs_per_item);
    StagingRing::Slot& in = slot(lane, inputs);
    StagingRing::Slot& out = slot(overlapped_batches + lane, outputs);

    const double began = now_seconds();
    job_.produce(batch, in.host.data(), inputs.count());
    trace_host_span("produce", began);
    if (inputs.count() > 0) {
      const std::lock_guard lock(context_.mutex);
      Queue& uploads = context_.upload_queue();
      in.transfer =
          enqueue_write(uploads, inputs, 0, in.host.first(inputs.bytes()), false, name_.site);
      uploads.flush();
      context_.queue.hold_until(in.transfer);
    }

    job_.compute(batch, lanes_[lane].inputs, lanes_[lane].outputs);

    const std::lock_guard lock(context_.mutex);
    out.transfer = context_.queue.mark();
    context_.queue.flush();
    if (outputs.count() > 0) {
      Queue& downloads = context_.download_queue();
      downloads.hold_until(out.transfer);
      out.transfer =
          enqueue_read(downloads, outputs, 0, out.host.first(outputs.bytes()), false, name_.site);
      downloads.flush();
    }
  }

  void end(std::uint64_t index) {
    const std::size_t lane = index % lanes_.size();
    const Allocation& outputs = *lanes_[lane].outputs;
    const StagingRing::Slot& out = slot(overlapped_batches + lane, outputs);
    const double began = now_seconds();
    job_.consume(plan_.batch(index), out.host.data(), outputs.count());
    trace_host_span("consume", began);
  }

  Context& context_;
  Name name_;
  const detail::StreamJob& job_;
  BatchPlan plan_{};
  std::vector<Buffers> lanes_;
};

}  // namespace
}  // namespace ocl

void Device::stream_job(Name name, const detail::StreamJob& job) {
  ocl::Stream stream(program_->context(), name, job);
  if (!layer::checking()) {
    stream.run_overlapped();
  } else {
    stream.run_stepwise();
  }
}

}  // namespace puzzler
