// Transfers of one stretch of a buffer, with both ends checked.
#include "base/heap_blocks.hpp"
#include "base/text.hpp"
#include "check/memory.hpp"
#include "layer/calls/calls.hpp"
#include "layer/entry/hooks.hpp"
#include "layer/watch/oclgrind.hpp"
#include "layer/watch/poison.hpp"

namespace puzzler::layer::calls {
namespace {

void begin(Command& command, std::string_view kind, const check::Access& access,
           const Memory& memory) {
  command.kind = kind;
  command.bytes = access.part.count;
  command.describe = [part = access.part] {
    return fmt::format("{} from byte {}", format_bytes(part.count), part.first);
  };
  // A guarded buffer has more behind it, which not every driver keeps out of reach.
  call().refuse(check::past_buffer(access, memory.buffer));
}

std::span<const std::byte> bytes_at(const void* host, size_t bytes) {
  if (host == nullptr) call().expect(check::Fault{CL_INVALID_VALUE, "its host pointer is NULL"});
  return {static_cast<const std::byte*>(host), host != nullptr ? bytes : 0};
}

}  // namespace

size_t check_host_block(std::string_view verb, const void* host, size_t bytes,
                        const check::Buffer& buffer) {
  if (!checking() || host == nullptr || call().label != nullptr) return bytes;
  if (!sees_the_heap)
    report_unchecked("the ends of host arrays: the program has its own allocator");
  const std::optional<HeapBlock> block = block_holding(host);
  if (!block) return bytes;
  const size_t room = block->start + block->bytes - static_cast<const std::byte*>(host);
  if (const check::Verdict overrun = check::past_host({verb, {0, bytes}, 1}, buffer, room))
    call().report(check::Kind::transfer, fmt::format("{}: {}", call().name, overrun->reason));
  return std::min(room, bytes);
}

std::shared_ptr<std::vector<std::byte>> padded_copy(const void* host, size_t real, size_t claimed) {
  auto copy = std::make_shared<std::vector<std::byte>>(claimed);
  std::memcpy(copy->data(), host, real);
  return copy;
}

void use_host(Command& command, const Memory& memory, std::span<const std::byte> bytes,
              bool is_solid) {
  if (!checking()) return;
  const bool is_download = command.kind == "download";
  command.host = {bytes, is_download, is_solid, memory.buffer.name, "", command.place};
  if (command.blocks) return;
  command.host->description =
      fmt::format("the non-blocking {} of {} {} {}", call().name, format_bytes(command.bytes),
                  is_download ? "from" : "to", memory.describe());
}

void read_buffer(Command& command, cl_mem buffer, cl_bool blocks, size_t offset, size_t& bytes,
                 void* host) {
  const std::shared_ptr<Memory> memory = command.uses(buffer);
  command.blocks = blocks != CL_FALSE;
  begin(command, "download", {"reading", {offset, bytes}, 1}, *memory);
  bytes = check_host_block("reading", host, bytes, memory->buffer);
  const std::span<const std::byte> into = bytes_at(host, bytes);
  use_host(command, *memory, into, true);
  if (!checking()) return;
  command.afterwards.emplace_back([=, &command] {
    // Later, the program may have freed the array or used it again.
    if (command.is_prompt) look_for_poison(command, *memory, memory->origin + offset, into);
    if (!command.is_prompt) report_unchecked("downloads that waited for a user event or callback");
  });
}

void write_buffer(Command& command, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                  const void*& host) {
  const std::shared_ptr<Memory> memory = command.writes(buffer);
  command.blocks = blocks != CL_FALSE;
  begin(command, "upload", {"writing", {offset, bytes}, 1}, *memory);
  const size_t real = check_host_block("writing", host, bytes, memory->buffer);
  use_host(command, *memory, bytes_at(host, real), true);
  note_written(command, *memory, std::array{Part{offset, bytes}});
  if (bytes < memory->root().buffer.bytes) mend_simulated(command, memory);
  if (real == bytes) return;
  const auto padded = padded_copy(host, real, bytes);
  host = padded->data();
  command.afterwards.emplace_back([padded] {});  // Keeps it for as long as the command.
}

void fill_buffer(Command& command, cl_mem buffer, const void* /*pattern*/, size_t pattern_bytes,
                 size_t offset, size_t bytes) {
  const std::shared_ptr<Memory> memory = command.writes(buffer);
  begin(command, "fill", {"filling", {offset, bytes}, 1}, *memory);
  call().expect(check::wrong_pattern(pattern_bytes, {offset, bytes}));
  note_written(command, *memory, std::array{Part{offset, bytes}});
  mend_simulated(command, memory);
}

void copy_buffer(Command& command, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                 size_t bytes) {
  const std::shared_ptr<Memory> source = record_of(from);
  const std::shared_ptr<Memory> target = command.writes(to);
  call().refuse(check::past_buffer({"copying", {from_offset, bytes}, 1}, source->buffer));
  begin(command, "copy", {"overwriting", {to_offset, bytes}, 1}, *target);
  if (&source->root() == &target->root()) {
    call().forbid(check::overlap({target->origin + to_offset, bytes}, source->origin + from_offset,
                                 target->buffer));
  }
  // A buffer that only relays results takes their type, so that their padding is not suspected.
  if (!target->is_named && target->buffer.element_bytes == 1) {
    target->buffer.element = source->buffer.element;
    target->buffer.element_bytes = source->buffer.element_bytes;
    target->root().is_untyped = source->root().is_untyped;
  }
  note_copied(command, *source, std::array{Part{from_offset, bytes}}, *target,
              std::array{Part{to_offset, bytes}});
  mend_simulated(command, target);
}

void map_buffer(Command& command, cl_mem buffer, cl_bool blocks, cl_map_flags flags, size_t offset,
                size_t bytes) {
  const bool only_reads = flags == CL_MAP_READ;
  const std::shared_ptr<Memory> memory = only_reads ? command.uses(buffer) : command.writes(buffer);
  command.blocks = blocks != CL_FALSE;
  begin(command, "map", {"mapping", {offset, bytes}, 1}, *memory);
  if (!only_reads) note_mapped(command, memory, {offset, bytes});
  // A buffer that no kernel has had may be mapped only as pinned memory to download into.
  if (!checking() || !only_reads || !memory->root().was_launched) return;
  command.afterwards.emplace_back([=, &command] {
    if (!command.is_prompt) return;
    look_for_poison(command, *memory, memory->origin + offset,
                    {static_cast<const std::byte*>(command.mapped), bytes});
  });
}

void unmap(Command& command, cl_mem memory, void* host) {
  command.kind = "map";
  note_unmapped(command, *record_of(memory), host);
  mend_simulated(command, command.writes(memory));
  call().expect(check::Fault{CL_INVALID_VALUE, "the pointer is not one that mapping it returned"});
  excuse_all_changes();
}

}  // namespace puzzler::layer::calls
