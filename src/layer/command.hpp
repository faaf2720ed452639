// One enqueued command, from the program's call until the layer has seen it finish. With checks on,
// the layer waits for each at once, so that a fault is charged to the right one. It cannot while a
// user event is open or inside a callback; those commands are examined after the program's next
// wait.
#pragma once

#include "layer/objects.hpp"

namespace puzzler::layer {

class Command {
 public:
  Command(cl_command_queue handle, cl_uint wait_count, const cl_event* wait_list);
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  ~Command();

  /// Names the command after this buffer, unless it has a name.
  std::shared_ptr<Memory> uses(cl_mem memory);
  std::shared_ptr<Memory> writes(cl_mem memory);
  void writes(const std::shared_ptr<Memory>& memory);

  /// Records and logs it. Call just before the driver has it.
  void announce();
  /// Call once the driver has. `wanted` is where the program asked for the event.
  static void follow(std::unique_ptr<Command> command, cl_int status, cl_event* wanted);

  void report(check::Finding finding) const;
  /// Ends it, if the driver has finished it. Returns whether it had.
  bool try_to_end();

  const char* const call_name;
  const std::shared_ptr<Queue> queue;
  const check::Place place;
  /// As a breakdown calls it. Markers and barriers have none, and are not logged or timed.
  std::string_view kind = "other";
  std::string subject;
  /// Its numbers. Called only for a log or a trace, and before the driver has the command.
  std::function<std::string()> describe;
  std::uint64_t bytes = 0;
  std::uint64_t group_items = 0;
  bool blocks = false;
  bool is_barrier = false;
  std::optional<HostUse> host;
  /// Checks to make when it has finished.
  std::vector<std::function<void()>> afterwards;

  cl_event event = nullptr;
  void* mapped = nullptr;
  /// It ended before the program's call returned.
  bool is_prompt = true;
  /// By the device's clock, once it has finished.
  double seconds = 0;

 private:
  void take_place_in_queue();
  void end(cl_int status);
  void time();

  cl_command_queue handle_;
  std::vector<Step> earlier_;
  bool has_wait_list_;
  Step step_;
  std::vector<std::shared_ptr<Memory>> written_;
  std::string details_;
  double queued_seconds_ = 0;
  bool counts_as_running_ = false;
};

/// Whether a command that is queued now could be waited for.
bool can_wait();
/// Counts the user events that have been made and not yet set. `failed` is for one set to an error.
void note_user_event(int change, bool failed = false);

/// Examines the commands that were left running and have since finished.
void collect_commands();
/// Waits for them all first. Only if `can_wait`.
void wait_for_commands();
/// At exit.
void abandon_commands();

}  // namespace puzzler::layer
