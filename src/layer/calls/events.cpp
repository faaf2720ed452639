// The ways in which a program orders its commands, and learns that they have finished.
#include "layer/calls/calls.hpp"
#include "layer/entry/dispatch.hpp"

namespace puzzler::layer::calls {
namespace {

struct Callback {
  void(CL_CALLBACK* function)(cl_event, cl_int, void*);
  void* data;
  std::shared_ptr<Life> life;
  Step step;
};

void CL_CALLBACK call_back(cl_event event, cl_int status, void* data) {
  Callback callback{};
  {
    const Inside inside;
    callback = *std::unique_ptr<Callback>(static_cast<Callback*>(data));
    // The program may have released the event, and may still use it here.
    if (const std::shared_ptr<Life> life = std::move(callback.life)) life->is_borrowed = true;
    if (status <= CL_COMPLETE) note_waited(callback.step);
    callback.step.reset();
  }
  const Visit outside(Where::program);
  const bool was_in_callback = std::exchange(this_thread.in_callback, true);
  callback.function(event, status, callback.data);
  this_thread.in_callback = was_in_callback;
}

/// Shows in the record that the process is waiting for commands which the layer could not wait for.
cl_int waiting(auto wait) {
  if (checking()) record_running(1);
  const cl_int status = wait();
  if (checking()) record_running(-1);
  collect_commands();
  return status;
}

}  // namespace

cl_int finish(cl_command_queue queue) {
  const std::shared_ptr<Queue> known = record_of(queue);
  std::vector<Step> steps = std::exchange(known->loose, {});
  steps.push_back(known->barrier);
  const cl_int status = waiting([&] { return clFinish(queue); });
  for (const Step& step : steps) note_waited(step);
  return status;
}

cl_int wait_for_events(cl_uint count, const cl_event* events) {
  std::vector<Step> steps;
  for (cl_event event : std::span(events, events != nullptr ? count : 0)) {
    check_argument(event);
    steps.push_back(record_of(event)->step);
  }
  const cl_int status = waiting([&] { return clWaitForEvents(count, events); });
  for (const Step& step : steps) note_waited(step);
  return status;
}

cl_event create_user_event(cl_context context, cl_int* status) {
  cl_event event = clCreateUserEvent(context, status);
  if (*status != CL_SUCCESS) return event;
  adopt(event)->is_open_user_event = true;
  note_user_event(1);
  return event;
}

cl_int set_user_event(cl_event event, cl_int outcome) {
  const std::shared_ptr<Event> known = record_of(event);
  note_user_event(0, outcome < 0);
  const cl_int status = clSetUserEventStatus(event, outcome);
  if (status == CL_SUCCESS && std::exchange(known->is_open_user_event, false)) note_user_event(-1);
  return status;
}

cl_int get_event_info(cl_event event, cl_event_info name, size_t room, void* value, size_t* bytes) {
  const cl_int status = clGetEventInfo(event, name, room, value, bytes);
  if (status != CL_SUCCESS) return status;
  const Answer answer{room, value, bytes};
  if (name == CL_EVENT_CONTEXT || name == CL_EVENT_COMMAND_QUEUE) answer.lend();
  if (name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr &&
      *static_cast<cl_int*>(value) <= CL_COMPLETE) {
    collect_commands();
    note_waited(record_of(event)->step);
  }
  return status;
}

cl_int get_event_times(cl_event event, cl_profiling_info name, size_t room, void* value,
                       size_t* bytes) {
  if (record_of(event)->hides_profiling) return CL_PROFILING_INFO_NOT_AVAILABLE;
  return clGetEventProfilingInfo(event, name, room, value, bytes);
}

cl_int set_event_callback(cl_event event, cl_int moment,
                          void(CL_CALLBACK* function)(cl_event, cl_int, void*), void* data) {
  if (function == nullptr) return clSetEventCallback(event, moment, function, data);
  auto* const callback = new Callback{function, data, life_of(event), record_of(event)->step};
  const cl_int status = clSetEventCallback(event, moment, call_back, callback);
  if (status != CL_SUCCESS) delete callback;
  return status;
}

void marker(Command& command) { command.kind = ""; }

void barrier(Command& command) {
  command.kind = "";
  command.is_barrier = true;
}

cl_int old_marker(cl_command_queue queue, cl_event* event) {
  if (event == nullptr) return CL_INVALID_VALUE;
  return enqueuing<clEnqueueMarkerWithWaitList, marker>(
      queue, 0U, static_cast<const cl_event*>(nullptr), event);
}

cl_int old_wait(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return enqueuing<clEnqueueBarrierWithWaitList, barrier>(queue, count, events,
                                                          static_cast<cl_event*>(nullptr));
}

cl_int old_barrier(cl_command_queue queue) { return old_wait(queue, 0, nullptr); }

}  // namespace puzzler::layer::calls
