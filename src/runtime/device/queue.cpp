#include "runtime/device/queue.hpp"

namespace puzzler::ocl {

Queue::Queue(cl_context context, cl_device_id device, MemoryPool& pool, std::string_view track)
    : pool_(pool) {
  const layer::Label label{track, {}};
  const layer::Labelled labelled(label);
  queue_.reset(create("clCreateCommandQueue", clCreateCommandQueue, context, device, 0));
}

EventHandle Queue::submit(std::string_view call, const layer::Label& label, bool wants_event,
                          const Enqueue& enqueue) {
  const layer::Labelled labelled(label);
  cl_event raw = nullptr;
  cl_event* const wanted = wants_event ? &raw : nullptr;
  cl_int status = enqueue(queue_.get(), wanted);
  // Drivers allocate at first use, so this is where pressure shows.
  if (is_out_of_memory(status) && pool_.drain()) status = enqueue(queue_.get(), wanted);
  if (status != CL_SUCCESS) {
    fail_call(
        status, call,
        fmt::format("'{}' at {}: {}", label.subject, to_string(label.site), label.describe()));
  }
  EventHandle event(raw);
  layer::throw_new_finding();
  return event;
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

void Queue::finish() { check(clFinish(queue_.get()), "clFinish"); }

void wait_for(const EventHandle& event) {
  cl_event raw = event.get();
  check(clWaitForEvents(1, &raw), "clWaitForEvents");
  check(query<cl_int>("clGetEventInfo", clGetEventInfo, raw, CL_EVENT_COMMAND_EXECUTION_STATUS),
        "a queued command");
}

}  // namespace puzzler::ocl
