// The one way commands reach a device, so that each is recorded, logged in debug mode and traced.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/memory/memory_pool.hpp"

namespace puzzler::ocl {

struct Command {
  std::string_view call;
  std::string_view subject;  ///< The kernel's or buffer's name.
  Site site;
  /// The command's numbers. Called only for errors, debug mode and traces.
  std::function<std::string()> describe;
  bool is_kernel = false;
  bool wants_event = false;
  std::uint64_t bytes = 0;  ///< Of a transfer.
};

class Queue {
 public:
  using Enqueue = std::function<cl_int(cl_command_queue, cl_event*)>;

  /// `track` names the queue in a trace.
  Queue(cl_context context, cl_device_id device, MemoryPool& pool, std::string track);

  /// Returns an event if the command wants one.
  EventHandle submit(const Command& command, const Enqueue& enqueue);

  /// An event that completes after everything queued so far.
  EventHandle mark();
  /// Holds later commands back until an event of another queue completes.
  void hold_until(const EventHandle& event);

  void flush();
  void finish();

  [[nodiscard]] cl_command_queue handle() const { return queue_.get(); }

 private:
  struct Span {
    EventHandle event;
    std::string_view call;
    std::string name;
    std::uint64_t bytes;
    std::string detail;
    double queued_seconds;
  };

  void finish_for_debug(const Command& command, const EventHandle& event, double queued_seconds);
  void trace_spans();

  QueueHandle queue_;
  MemoryPool& pool_;
  std::string track_;
  std::vector<Span> spans_;
  double traced_until_ = 0;  ///< Viewers drop spans that overlap on one track.
};

/// Waits for a command, and throws if it failed.
void wait_for(const EventHandle& event);

}  // namespace puzzler::ocl
