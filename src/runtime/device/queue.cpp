#include "runtime/device/queue.hpp"

#include "base/flight_recorder.hpp"
#include "base/text.hpp"
#include "base/trace.hpp"
#include "host/settings.hpp"
#include "layer/breakdown.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

// A trace holds an event for each command until the queue finishes; this bounds them.
constexpr std::size_t max_pending_spans = 4096;

std::string summary(const Command& command) {
  return fmt::format("'{}' at {}: {}", command.subject, to_string(command.site),
                     command.describe());
}

cl_int status_of(const EventHandle& event) {
  return query<cl_int>("clGetEventInfo", clGetEventInfo, event.get(),
                       CL_EVENT_COMMAND_EXECUTION_STATUS);
}

}  // namespace

Queue::Queue(cl_context context, cl_device_id device, MemoryPool& pool, std::string track)
    : pool_(pool), track_(std::move(track)) {
  cl_int status = CL_SUCCESS;
  queue_.reset(clCreateCommandQueue(
      context, device, tracing() || settings().profile ? CL_QUEUE_PROFILING_ENABLE : 0, &status));
  check(status, "clCreateCommandQueue");
}

EventHandle Queue::submit(const Command& command, const Enqueue& enqueue) {
  record_enqueue(command.call, command.subject, command.site, command.is_kernel);
  const bool debugging = settings().debug != DebugMode::off;
  const bool traced = tracing() || breaking_down();
  if (debugging) log_line(LogLevel::info, "> {} {}", command.call, summary(command));

  const double queued_seconds = debugging || traced ? now_seconds() : 0;
  cl_event raw = nullptr;
  cl_event* const wanted = command.wants_event || debugging || traced ? &raw : nullptr;
  cl_int status = enqueue(queue_.get(), wanted);
  // Drivers allocate at first use, so this is where pressure shows.
  if (is_out_of_memory(status) && pool_.drain()) status = enqueue(queue_.get(), wanted);
  if (status != CL_SUCCESS) fail_call(status, command.call, summary(command));
  EventHandle event(raw);

  if (debugging) finish_for_debug(command, event, queued_seconds);
  if (traced) {
    check(clRetainEvent(raw), "clRetainEvent");
    spans_.push_back({EventHandle(raw), command.call, std::string(command.subject), command.bytes,
                      tracing() ? fmt::format("{} {}", command.call, summary(command)) : "",
                      queued_seconds});
    if (debugging || spans_.size() >= max_pending_spans) finish();
  }
  return event;
}

void Queue::finish_for_debug(const Command& command, const EventHandle& event,
                             double queued_seconds) {
  cl_int status = clFinish(queue_.get());
  if (status == CL_SUCCESS) status = status_of(event);  // clFinish passes over a failed command.
  if (status != CL_COMPLETE) fail_call(status, command.call, summary(command));
  log_line(LogLevel::info, "< {} '{}': CL_COMPLETE after {}", command.call, command.subject,
           format_seconds(now_seconds() - queued_seconds));
}

EventHandle Queue::mark() {
  cl_event event = nullptr;
  check(clEnqueueMarkerWithWaitList(queue_.get(), 0, nullptr, &event),
        "clEnqueueMarkerWithWaitList");
  return EventHandle(event);
}

void Queue::hold_until(const EventHandle& event) {
  cl_event raw = event.get();
  check(clEnqueueBarrierWithWaitList(queue_.get(), 1, &raw, nullptr),
        "clEnqueueBarrierWithWaitList");
}

void Queue::flush() { check(clFlush(queue_.get()), "clFlush"); }

void Queue::finish() {
  check(clFinish(queue_.get()), "clFinish");
  trace_spans();
}

void Queue::trace_spans() {
  for (const Span& span : std::exchange(spans_, {})) {
    const auto nanoseconds = [&](cl_profiling_info moment) {
      return query<cl_long>("clGetEventProfilingInfo", clGetEventProfilingInfo, span.event.get(),
                            moment);
    };
    // The device has its own clock; the moment of queueing ties it to the host's.
    const cl_long queued = nanoseconds(CL_PROFILING_COMMAND_QUEUED);
    const auto seconds = [&](cl_profiling_info moment) {
      return span.queued_seconds + static_cast<double>(nanoseconds(moment) - queued) * 1e-9;
    };
    const double began = seconds(CL_PROFILING_COMMAND_START);
    const double ended = seconds(CL_PROFILING_COMMAND_END);
    note_command(span.call, span.name, span.bytes, began, ended);
    const double start = std::max(began, traced_until_);
    traced_until_ = std::max(start, ended);
    trace_span(track_, span.name, start, traced_until_, span.detail);
  }
}

void wait_for(const EventHandle& event) {
  cl_event raw = event.get();
  check(clWaitForEvents(1, &raw), "clWaitForEvents");
  check(status_of(event), "a queued command");
}

}  // namespace puzzler::ocl
