// The one way our commands reach a device, so that the layer knows each by its name and line.
#pragma once

#include <functional>
#include <string>

#include "layer/layer.hpp"
#include "runtime/memory/memory_pool.hpp"

namespace puzzler::ocl {

class Queue {
 public:
  using Enqueue = std::function<cl_int(cl_command_queue, cl_event*)>;

  /// `track` names the queue in a trace.
  Queue(cl_context context, cl_device_id device, MemoryPool& pool, std::string_view track);

  /// `call` is the function that `enqueue` calls. Throws what debug mode finds.
  EventHandle submit(std::string_view call, const layer::Label& label, bool wants_event,
                     const Enqueue& enqueue);

  /// An event that completes after everything queued so far.
  EventHandle mark();
  /// Holds later commands back until an event of another queue completes.
  void hold_until(const EventHandle& event);

  void flush();
  void finish();

  [[nodiscard]] cl_command_queue handle() const { return queue_.get(); }

 private:
  QueueHandle queue_;
  MemoryPool& pool_;
};

/// Waits for a command, and throws if it failed.
void wait_for(const EventHandle& event);

}  // namespace puzzler::ocl
