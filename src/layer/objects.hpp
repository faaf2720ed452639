// What the layer knows of each object that the program holds.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "layer/call.hpp"
#include "layer/watch/guards.hpp"
#include "layer/watch/in_flight.hpp"

namespace puzzler::layer {

struct Device {
  cl_device_id id;
  check::Device real;
  check::Device shown;  ///< As --limits makes it.
  std::uint64_t alignment_bytes;
  bool is_cpu;
  bool is_pocl;
  bool has_long_atomics;
};

Device device_of(cl_device_id id);

struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
  /// For a message about its release; "" if its type says enough.
  [[nodiscard]] virtual std::string describe() const { return {}; }
};

class Twins;
struct Workspace;

using SharedMemory = std::shared_ptr<std::remove_pointer_t<cl_mem>>;

/// See layer/sanitize/shadows.hpp.
struct Shadow {
  /// Some of the buffer may be unwritten. `written` is made when it is first needed.
  bool has_gaps = false;
  /// It can be written unseen, as an image or as the program's own memory.
  bool is_hidden = false;
  SharedMemory written;
  SharedMemory cells;
  std::uint64_t cell_bytes = 0;
  /// The round of generations in which the cells were last cleared.
  std::uint64_t round = 0;
  /// Those for writing, by the host's address.
  std::map<const void*, Part> mappings;
};

struct Context : Object {
  explicit Context(cl_context handle);

  /// For the layer's own commands, which must not queue behind the program's.
  cl_command_queue own_queue(cl_device_id device);

  cl_context handle;
  std::vector<Device> devices;
  std::map<cl_device_id, ocl::QueueHandle> own_queues;
  std::map<cl_device_id, ocl::ProgramHandle> hashers;
  std::vector<std::shared_ptr<Workspace>> workspaces;
};

struct Queue : Object {
  explicit Queue(cl_command_queue handle);

  std::shared_ptr<Context> context;
  Device device;
  bool in_order;
  /// The layer turned profiling on, and the program must not see that.
  bool hides_profiling = false;
  std::optional<std::vector<cl_queue_properties>> given_properties;
  std::string track;
  double traced_until = 0;
  /// What every later command follows; and on an out-of-order queue, the commands since then.
  Step barrier;
  std::vector<Step> loose;
};

struct Memory : Object {
  explicit Memory(cl_mem handle);
  [[nodiscard]] std::string describe() const override { return buffer.describe(); }
  /// The buffer that it is a part or a view of, or itself.
  Memory& root() { return parent ? parent->root() : *this; }

  /// What the driver is given in place of the handle.
  [[nodiscard]] cl_mem for_driver() const { return is_moved ? guards->whole() : handle; }

  cl_mem handle;
  std::shared_ptr<Context> context;
  check::Buffer buffer;
  bool is_image;
  cl_mem_flags flags;
  std::shared_ptr<Memory> parent;
  std::uint64_t origin = 0;
  /// The driver's parent of a sub-buffer is the hidden one, so the program's is held here.
  ocl::MemoryHandle held_parent;
  std::optional<Guards> guards;
  /// Its contents have left the sub-buffer, so that an image could be made of them.
  bool is_moved = false;
  bool has_parts = false;
  Shadow shadow;

  /// The run in which it was filled with poison, and with which.
  std::optional<std::pair<std::uint64_t, check::Poison>> poison;
  /// Its name and element type are settled.
  bool is_named = false;
  /// A kernel has had it, and as what is not known.
  bool is_untyped = false;
  bool was_launched = false;
  /// Commands that may write to it: those under way, and all that have begun.
  std::uint64_t writers = 0;
  std::uint64_t writes = 0;
};

struct Program : Object {
  explicit Program(cl_program /*handle*/) {}

  /// As the program gave them, before the layer added its own.
  std::optional<std::string> options;
  /// Empty if the driver does not tell.
  std::optional<ocl::Signatures> signatures;
  check::LineQuoter quote = &check::Place::text;
  /// What it was compiled from, for a program that is linked with others.
  std::vector<check::Unit> units;
  std::map<cl_device_id, std::shared_ptr<Twins>> twins;
};

/// A handle, from its creation until its address is used again.
struct Life {
  [[nodiscard]] bool is_over() const { return references == 0 && !is_borrowed; }

  std::string_view type;
  std::uint64_t references = 1;
  /// A query has returned it, so another object may be keeping it alive.
  bool is_borrowed = false;
  std::shared_ptr<Object> held;
  std::weak_ptr<Object> object;
  std::string ending;  ///< "buffer 'a' (...) was released at main.c:40"
};

inline constexpr std::string_view shared_memory_text = "shared memory";

struct Argument {
  /// Null unless it is a memory object.
  [[nodiscard]] std::shared_ptr<Memory> buffer() const {
    return memory ? std::dynamic_pointer_cast<Memory>(memory->object.lock()) : nullptr;
  }

  bool is_set = false;
  std::string text = "?";
  std::uint64_t local_bytes = 0;
  std::shared_ptr<Life> memory{};
  /// Kept only for a twin.
  std::vector<std::byte> value{};
};

struct Kernel : Object {
  explicit Kernel(cl_kernel handle);
  [[nodiscard]] std::string describe() const override { return "kernel '" + name + "'"; }

  /// Null if it is not known.
  [[nodiscard]] const check::Parameter* parameter(std::size_t index) const;
  /// "argument 2, `global float* out`"
  [[nodiscard]] std::string describe_argument(std::size_t index) const;

  std::string name;
  std::shared_ptr<Program> program;
  std::vector<check::Parameter> parameters;
  std::vector<Argument> arguments;
};

struct Event : Object {
  explicit Event(cl_event /*handle*/) {}

  Step step;
  bool hides_profiling = false;
  bool is_open_user_event = false;
};

struct Sampler : Object {
  explicit Sampler(cl_sampler /*handle*/) {}
};

template <class Kept, cl_int status>
struct Traits {
  using Record = Kept;
  static constexpr cl_int invalid = status;
};

// clang-format off
template <class Handle> struct Type;
template <> struct Type<cl_context> : Traits<Context, CL_INVALID_CONTEXT> { static constexpr std::string_view name = "context"; };
template <> struct Type<cl_command_queue> : Traits<Queue, CL_INVALID_COMMAND_QUEUE> { static constexpr std::string_view name = "queue"; };
template <> struct Type<cl_mem> : Traits<Memory, CL_INVALID_MEM_OBJECT> { static constexpr std::string_view name = "buffer"; };
template <> struct Type<cl_program> : Traits<Program, CL_INVALID_PROGRAM> { static constexpr std::string_view name = "program"; };
template <> struct Type<cl_kernel> : Traits<Kernel, CL_INVALID_KERNEL> { static constexpr std::string_view name = "kernel"; };
template <> struct Type<cl_event> : Traits<Event, CL_INVALID_EVENT> { static constexpr std::string_view name = "event"; };
template <> struct Type<cl_sampler> : Traits<Sampler, CL_INVALID_SAMPLER> { static constexpr std::string_view name = "sampler"; };
// clang-format on

template <class T>
concept Handle = requires {
  typename Type<T>::Record;
};

/// Null for a handle that the layer did not see made.
std::shared_ptr<Life> life_of(const void* handle);
void begin_life(const void* handle, std::string_view type, const std::shared_ptr<Object>& object);
void note_retain(const void* handle);
/// Returns the record if that was the last reference, to be dropped after the driver's release.
std::shared_ptr<Object> note_release(const void* handle);
void note_borrowed(const void* handle);
/// Refuses a handle that has been released, and expects a null one to be refused.
void check_alive(const void* handle, std::string_view type, cl_int invalid);

/// The program can now make objects unseen, so a handle that seems dead or unknown may be neither.
void lose_track_of_objects(std::string_view function);
bool all_objects_known();
void forget_objects();

/// Those with memory of their own.
std::vector<check::Buffer> live_buffers(const Context& context);

/// Begins the record of an object that has just been made.
template <Handle H>
auto adopt(H handle) {
  begin_life(handle, Type<H>::name, nullptr);
  auto record = std::make_shared<typename Type<H>::Record>(handle);
  begin_life(handle, Type<H>::name, record);
  return record;
}

/// A passing record is made for a handle that has none.
template <Handle H>
auto record_of(H handle) {
  using Record = typename Type<H>::Record;
  const std::shared_ptr<Life> life = life_of(handle);
  auto known = life ? std::dynamic_pointer_cast<Record>(life->object.lock()) : nullptr;
  return known ? known : std::make_shared<Record>(handle);
}

}  // namespace puzzler::layer
