#include "layer/sanitize/shadows.hpp"

#include <bit>

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "check/instrumented.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {
namespace {

constexpr std::uint8_t written = 0xff;
// Each gap in a mapping costs a command.
constexpr std::size_t max_gaps = 4096;

std::uint64_t shadow_bytes = 0;

std::uint64_t room_for_shadow(const Context& context, const Device& device) {
  std::uint64_t used = shadow_bytes;
  for (const check::Buffer& buffer : live_buffers(context)) used += buffer.bytes;
  const std::uint64_t usable = device.shown.global_bytes - device.shown.global_bytes / 16;
  return std::min(device.shown.max_buffer_bytes, usable - std::min(usable, used));
}

/// Null if it does not fit, which is reported. `what` is the check that is then left out.
SharedMemory shadow_of(const Memory& root, const Device& device, std::uint64_t bytes,
                       std::uint8_t byte, std::string_view what) {
  const std::uint64_t room = room_for_shadow(*root.context, device);
  SharedMemory shadow;
  attempt(fmt::format("{} {}", what, root.describe()), [&] {
    if (bytes > room) {
      fail(ErrorKind::device_memory,
           "its shadow needs {} and there is room for {}. A buffer of up to {} would fit, and "
           "bounds and arith need no shadow",
           format_size(bytes), format_size(room),
           format_size(room / divide_up(bytes - 8, root.buffer.bytes)));
    }
    shadow = allocate_shadow(*root.context, device, bytes, byte);
  });
  return shadow;
}

/// Makes the written bytes if need be, even of a buffer that is all written.
cl_mem require_written_bytes(Memory& root, const Device& device) {
  Shadow& shadow = root.shadow;
  if (!shadow.written)
    shadow.written = shadow_of(root, device, root.buffer.bytes + 16, shadow.has_gaps ? 0 : written,
                               "loads of unwritten parts of");
  shadow.has_gaps = shadow.written != nullptr;
  return shadow.written.get();
}

void set_bytes(const Command& command, Memory& memory, std::span<const Part> parts,
               std::uint8_t byte) {
  cl_mem shadow = require_written_bytes(memory.root(), command.queue->device);
  std::vector<Part> moved;
  for (const Part part : parts) moved.push_back({memory.origin + part.first, part.count});
  const bool is_set =
      shadow != nullptr && attempt("some loads of unwritten memory", [&] {
        fill_bytes(memory.context->own_queue(command.queue->device.id), shadow, moved, byte);
      });
  if (!is_set) note_all_written(memory);
}

}  // namespace

void fill_bytes(cl_command_queue queue, cl_mem memory, std::span<const Part> parts,
                std::uint8_t byte) {
  std::array<std::uint8_t, 8> pattern{};
  pattern.fill(byte);
  for (const Part part : parts) {
    if (part.count == 0) continue;
    const std::size_t width = std::size_t{1}
                              << std::countr_zero(part.first | part.count | pattern.size());
    ocl::check(clEnqueueFillBuffer(queue, memory, pattern.data(), width, part.first, part.count, 0,
                                   nullptr, nullptr),
               "clEnqueueFillBuffer");
  }
  ocl::check(clFinish(queue), "clFinish");
}

SharedMemory allocate_shadow(Context& context, const Device& device, std::uint64_t bytes,
                             std::uint8_t byte) {
  bytes = divide_up(bytes, 8) * 8;
  SharedMemory memory(
      ocl::create("clCreateBuffer", clCreateBuffer, context.handle, 0, bytes, nullptr),
      [bytes](cl_mem made) {
        shadow_bytes -= bytes;
        clReleaseMemObject(made);
      });
  shadow_bytes += bytes;
  fill_bytes(context.own_queue(device.id), memory.get(), std::array{Part{0, bytes}}, byte);
  return memory;
}

SharedMemory written_bytes(Memory& memory, const Device& device) {
  Memory& root = memory.root();
  if (root.shadow.has_gaps) require_written_bytes(root, device);
  return root.shadow.written;
}

SharedMemory cells_for(Memory& memory, const Device& device, unsigned shift, std::uint64_t serial) {
  Memory& root = memory.root();
  Shadow& shadow = root.shadow;
  const std::uint64_t bytes = ((root.buffer.bytes >> shift) + 1) * 8;
  const std::uint64_t round = serial / check::pz_generations;
  const bool is_stale = std::exchange(shadow.round, round) != round;
  // A launch that has yet to run would fill cleared cells with an old round's generation.
  if (!shadow.cells || bytes > shadow.cell_bytes || (is_stale && shadow.cells.use_count() > 1)) {
    shadow.cells.reset();
    shadow.cells = shadow_of(root, device, shadow.cell_bytes = bytes, 0, "races in");
  } else if (is_stale) {
    fill_bytes(root.context->own_queue(device.id), shadow.cells.get(),
               std::array{Part{0, shadow.cell_bytes}}, 0);
  }
  return shadow.cells;
}

void note_all_written(Memory& memory) {
  memory.root().shadow.has_gaps = false;
  memory.root().shadow.written.reset();
}

void note_written(const Command& command, Memory& memory, std::span<const Part> parts) {
  if (!memory.root().shadow.has_gaps) return;
  if (parts.size() == 1 && parts[0].count >= memory.root().buffer.bytes)
    return note_all_written(memory);
  set_bytes(command, memory, parts, written);
}

void note_copied(const Command& command, Memory& source, std::span<const Part> sources,
                 Memory& target, std::span<const Part> parts) {
  const Device& device = command.queue->device;
  // The source's shadow is not up to date while a launch that writes it is waiting.
  const bool is_known =
      can_wait() && source.root().writers == (&source.root() == &target.root() ? 1 : 0);
  const SharedMemory from =
      is_known && !target.root().shadow.is_hidden ? written_bytes(source, device) : nullptr;
  cl_mem to = from ? require_written_bytes(target.root(), device) : nullptr;
  if (to == nullptr) return note_written(command, target, parts);
  cl_command_queue queue = target.context->own_queue(device.id);
  // A copy that fails here is one that the program will be refused too.
  for (std::size_t i = 0; i < parts.size(); ++i) {
    clEnqueueCopyBuffer(queue, from.get(), to, source.origin + sources[i].first,
                        target.origin + parts[i].first, parts[i].count, 0, nullptr, nullptr);
  }
  clFinish(queue);
}

void note_mapped(Command& command, const std::shared_ptr<Memory>& memory, Part part) {
  if (!memory->root().shadow.has_gaps) return;
  note_written(command, *memory, std::array{part});
  command.afterwards.emplace_back([=, &command] {
    if (command.is_prompt) memory->shadow.mappings[command.mapped] = part;
  });
}

void note_unmapped(const Command& command, Memory& memory, const void* host) {
  const auto mapping = memory.shadow.mappings.extract(host);
  if (mapping.empty() || !memory.root().poison || memory.root().shadow.is_hidden) return;
  constexpr std::uint64_t word = 4;
  const Part part = mapping.mapped();
  std::vector<Part> gaps;
  for (const Part run :
       check::poisoned_runs({static_cast<const std::byte*>(host), part.count},
                            memory.origin + part.first, word, memory.root().poison->second)) {
    if (run.count > 1 && gaps.size() < max_gaps)
      gaps.push_back({run.first * word - memory.origin, run.count * word});
  }
  if (!gaps.empty()) set_bytes(command, memory, gaps, 0);
}

}  // namespace puzzler::layer
