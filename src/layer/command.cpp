#include "layer/command.hpp"

#include <unistd.h>

#include <list>

#include "base/text.hpp"
#include "base/trace.hpp"
#include "check/memory.hpp"
#include "layer/report.hpp"
#include "layer/watch/breakdown.hpp"

namespace puzzler::layer {
namespace {

// Each holds an event, so a program that never waits must not pile them up.
constexpr std::size_t commands_between_collections = 4096;

std::list<std::unique_ptr<Command>>& unfinished() {
  static auto* const commands = new std::list<std::unique_ptr<Command>>;
  return *commands;
}

int open_user_events = 0;
bool a_user_event_failed = false;

/// Drivers allocate at first use, so it is a command that finds the device full.
void explain_full_device(const Queue& queue) {
  call().expect(check::device_full("the command needs its buffers on the device", unlimited,
                                   live_buffers(*queue.context), queue.device.real));
}

}  // namespace

bool can_wait() { return open_user_events == 0 && !this_thread.in_callback; }

void note_user_event(int change, bool failed) {
  open_user_events += change;
  a_user_event_failed = a_user_event_failed || failed;
}

Command::Command(cl_command_queue handle, cl_uint wait_count, const cl_event* wait_list)
    : call_name(call().name),
      queue(record_of(handle)),
      place(call().place()),
      handle_(handle),
      has_wait_list_(wait_count > 0) {
  for (cl_event each : std::span(wait_list, wait_list != nullptr ? wait_count : 0)) {
    check_alive(each, "event", CL_INVALID_EVENT_WAIT_LIST);
    earlier_.push_back(record_of(each)->step);
  }
}

Command::~Command() {
  for (const std::shared_ptr<Memory>& memory : written_) --memory->root().writers;
  if (counts_as_running_) record_running(-1);
  if (event != nullptr) clReleaseEvent(event);
}

std::shared_ptr<Memory> Command::uses(cl_mem memory) {
  std::shared_ptr<Memory> known = record_of(memory);
  if (subject.empty()) call().buffer = subject = known->buffer.name;
  return known;
}

std::shared_ptr<Memory> Command::writes(cl_mem memory) {
  std::shared_ptr<Memory> known = uses(memory);
  writes(known);
  return known;
}

void Command::writes(const std::shared_ptr<Memory>& memory) {
  written_.push_back(memory);
  ++memory->root().writers;
  ++memory->root().writes;
}

void Command::announce() {
  if (kind.empty()) return;
  if (const Label* const label = call().label) {
    subject = label->subject;
    if (label->describe) describe = std::ref(label->describe);
  }
  record_enqueue({call_name, subject, place.file, place.line, kind == "kernel", group_items});
  if (config().log || tracing()) {
    details_ = fmt::format("{} '{}' at {}", call_name, subject, place.text());
    if (describe) details_ += ": " + describe();
  }
  if (config().log) config().print(LogLevel::info, "> " + details_);
  counts_as_running_ = checking();
  if (counts_as_running_) record_running(1);
  queued_seconds_ = now_seconds();
}

void Command::take_place_in_queue() {
  earlier_.push_back(queue->barrier);
  if (kind.empty() && !has_wait_list_)
    earlier_.insert(earlier_.end(), queue->loose.begin(), queue->loose.end());
  if (host && host->is_download) excuse_changes(host->bytes);
  step_ = add_step(earlier_, blocks || !checking() ? std::nullopt : host);
  if (queue->in_order || is_barrier) {
    queue->barrier = step_;
  } else if (step_) {
    queue->loose.push_back(step_);
  }
}

void Command::follow(std::unique_ptr<Command> command, cl_int status, cl_event* wanted) {
  if (status != CL_SUCCESS) {
    command->event = nullptr;
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) explain_full_device(*command->queue);
    return;
  }
  command->take_place_in_queue();
  const Step step = command->step_;
  const bool blocked = command->blocks;
  if (wanted != nullptr) {
    clRetainEvent(command->event);
    const std::shared_ptr<Event> event = adopt(*wanted = command->event);
    event->step = step;
    event->hides_profiling = command->queue->hides_profiling;
  }

  if (checking() && can_wait()) {
    const cl_int waited = clWaitForEvents(1, &command->event);
    collect_commands();
    if (waited != CL_SUCCESS || !command->try_to_end()) command->end(waited);
  } else {
    if (blocked) collect_commands();
    if (checking()) clFlush(command->handle_);  // A later command may wait for it.
    if (!blocked || !command->try_to_end()) {
      command->is_prompt = false;
      if (std::exchange(command->counts_as_running_, false)) record_running(-1);
      unfinished().push_back(std::move(command));
      if (unfinished().size() % commands_between_collections == 0) collect_commands();
    }
  }
  if (blocked) note_waited(step);
}

bool Command::try_to_end() {
  cl_int status = CL_QUEUED;
  clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  if (status > CL_COMPLETE) return false;
  // NVIDIA calls a kernel that faulted complete, and tells only when it is waited for.
  if (status == CL_COMPLETE && checking() && kind == "kernel") status = clWaitForEvents(1, &event);
  end(status);
  return true;
}

void Command::end(cl_int status) {
  if (kind.empty() || (status != CL_COMPLETE && a_user_event_failed)) return;
  if (status != CL_COMPLETE) {
    report({check::Kind::crash,
            fmt::format("{} '{}' failed with {} as it ran. A GPU fails this way when a kernel "
                        "strays far outside its buffers, or outlasts a display's watchdog.{}",
                        call_name, subject, ocl::status_name(status), flight_of(getpid()).enqueues),
            kind == "kernel" ? subject : ""});
    return;
  }
  attempt("the times of some commands", [&] { time(); });
  if (config().log) {
    config().print(LogLevel::info, fmt::format("< {} '{}': CL_COMPLETE after {}", call_name,
                                               subject, format_seconds(seconds)));
  }
  if (is_prompt && host && !blocks) remember_contents(step_);
  for (const std::function<void()>& check : afterwards) check();
}

void Command::time() {
  const auto nanoseconds = [&](cl_profiling_info moment) {
    return ocl::query<cl_long>("clGetEventProfilingInfo", clGetEventProfilingInfo, event, moment);
  };
  // The device has its own clock; the moment of queueing ties it to the host's.
  const cl_long queued = nanoseconds(CL_PROFILING_COMMAND_QUEUED);
  const auto on_host_clock = [&](cl_profiling_info moment) {
    return queued_seconds_ + static_cast<double>(nanoseconds(moment) - queued) * 1e-9;
  };
  const double began = on_host_clock(CL_PROFILING_COMMAND_START);
  const double ended = on_host_clock(CL_PROFILING_COMMAND_END);
  seconds = ended - began;
  // A driver may still be copying for a blocking transfer after the device is done with it.
  note_span({std::string(kind), subject, bytes, queued_seconds_, began,
             blocks && is_prompt && !checking() ? std::max(ended, now_seconds()) : ended});
  // Viewers drop spans that overlap on one track.
  const double start = std::max(began, queue->traced_until);
  queue->traced_until = std::max(start, ended);
  trace_span(queue->track, subject, start, queue->traced_until, details_);
}

void Command::report(check::Finding finding) const {
  finding.place = place;
  report_finding(finding);
}

void collect_commands() {
  if (this_thread.in_callback) return;
  // Taken out first, since other threads run while the driver is asked.
  std::list<std::unique_ptr<Command>> commands;
  commands.swap(unfinished());
  commands.remove_if([](const std::unique_ptr<Command>& each) { return each->try_to_end(); });
  unfinished().splice(unfinished().begin(), commands);
}

void wait_for_commands() {
  std::list<std::unique_ptr<Command>> commands;
  commands.swap(unfinished());
  for (const std::unique_ptr<Command>& each : commands) clWaitForEvents(1, &each->event);
  unfinished().splice(unfinished().begin(), commands);
  collect_commands();
}

void abandon_commands() {
  for (const std::unique_ptr<Command>& command : unfinished()) {
    if (command->kind != "kernel") continue;
    report_unchecked(
        fmt::format("a launch of kernel '{}' that the program never waited for", command->subject));
  }
}

}  // namespace puzzler::layer
