// Transfers of a box of rows and slices: to and from rectangles of buffers, and images.
#include "check/memory.hpp"
#include "layer/calls/calls.hpp"
#include "layer/watch/oclgrind.hpp"
#include "layer/watch/poison.hpp"

namespace puzzler::layer::calls {
namespace {

constexpr std::array<size_t, 3> no_origin{};

/// One end of the transfer. A pitch of 0 means that there are no gaps.
struct Box {
  Box(const size_t* origin, const size_t* region, size_t row_pitch, size_t slice_pitch)
      : row(row_pitch != 0 ? row_pitch : region[0]),
        slice(slice_pitch != 0 ? slice_pitch : row * region[1]),
        bytes{origin[0] + origin[1] * row + origin[2] * slice,
              region[0] + (region[1] - 1) * row + (region[2] - 1) * slice} {}

  /// None without --sanitize, which alone needs them.
  [[nodiscard]] std::vector<Part> rows(const size_t* region) const {
    std::vector<Part> all;
    for (size_t i = 0; config().sanitize.uninit && i < region[1] * region[2]; ++i)
      all.push_back({bytes.first + i % region[1] * row + i / region[1] * slice, region[0]});
    return all;
  }

  size_t row;
  size_t slice;
  Part bytes;  ///< From its first to its last.
};

bool is_empty(const size_t* region) { return region[0] == 0 || region[1] == 0 || region[2] == 0; }

void check_host(Command& command, const Memory& memory, const size_t* region, const Box& box,
                const void* host) {
  command.bytes = region[0] * region[1] * region[2];
  const size_t end = box.bytes.first + box.bytes.count;
  // There is no safe part of it to do.
  if (check_host_block(command.kind == "download" ? "reading" : "writing", host, end,
                       memory.buffer) < end) {
    call().refuse(check::Fault{CL_INVALID_VALUE, "it was not passed to the driver"});
  }
  use_host(command, memory,
           {static_cast<const std::byte*>(host) + box.bytes.first, box.bytes.count},
           box.bytes.count == command.bytes);
}

void look_at_rows(const Command& command, Memory& memory, const check::Sides& region,
                  const Box& device, const Box& host, const std::byte* data) {
  for (size_t z = 0; z < region[2]; ++z) {
    for (size_t y = 0; y < region[1]; ++y) {
      if (look_for_poison(command, memory,
                          memory.origin + device.bytes.first + y * device.row + z * device.slice,
                          {data + host.bytes.first + y * host.row + z * host.slice, region[0]})) {
        return;
      }
    }
  }
}

void move_rectangle(Command& command, cl_mem buffer, cl_bool blocks, const size_t* buffer_origin,
                    const size_t* host_origin, const size_t* region, size_t buffer_row,
                    size_t buffer_slice, size_t host_row, size_t host_slice, const void* host) {
  const bool reads = command.kind == "download";
  const std::shared_ptr<Memory> memory = reads ? command.uses(buffer) : command.writes(buffer);
  command.blocks = blocks != CL_FALSE;
  if (buffer_origin == nullptr || host_origin == nullptr || region == nullptr || host == nullptr ||
      is_empty(region)) {
    return call().expect(
        check::Fault{CL_INVALID_VALUE, "it has a NULL pointer, or a side of its region is 0"});
  }
  const Box on_device(buffer_origin, region, buffer_row, buffer_slice);
  const Box on_host(host_origin, region, host_row, host_slice);
  call().refuse(
      check::past_buffer({reads ? "reading" : "writing", on_device.bytes, 1}, memory->buffer));
  check_host(command, *memory, region, on_host, host);
  if (!reads) note_written(command, *memory, on_device.rows(region));
  if (!reads) mend_simulated(command, memory);
  if (!reads || !checking()) return;
  command.afterwards.emplace_back([=, &command,
                                   sides = check::Sides{region[0], region[1], region[2]}] {
    if (!command.is_prompt) return;
    look_at_rows(command, *memory, sides, on_device, on_host, static_cast<const std::byte*>(host));
  });
}

size_t pixel_bytes(cl_mem image) {
  return ocl::query<size_t>("clGetImageInfo", clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE);
}

/// PoCL crashes when one of these copies is given a sub-buffer, so it gets the hidden buffer.
/// Returns what to add to the offset.
size_t use_hidden(cl_mem& buffer, const check::Access& access) {
  const std::shared_ptr<Memory> memory = record_of(buffer);
  const std::optional<Guards>& guards = memory->root().guards;
  if (memory->is_image) return 0;
  call().refuse(check::past_buffer(access, memory->buffer));
  if (!guards) return 0;
  buffer = guards->whole();
  return guards->layout().front + memory->origin;
}

void move_image(Command& command, cl_mem image, cl_bool blocks, const size_t* region,
                size_t host_row, size_t host_slice, const void* host) {
  const std::shared_ptr<Memory> memory =
      command.kind == "download" ? command.uses(image) : command.writes(image);
  command.blocks = blocks != CL_FALSE;
  if (!memory->is_image || region == nullptr || host == nullptr || is_empty(region)) return;
  const std::array<size_t, 3> in_bytes{region[0] * pixel_bytes(image), region[1], region[2]};
  check_host(command, *memory, in_bytes.data(),
             Box(no_origin.data(), in_bytes.data(), host_row, host_slice), host);
}

}  // namespace

void read_rectangle(Command& command, cl_mem buffer, cl_bool blocks, const size_t* buffer_origin,
                    const size_t* host_origin, const size_t* region, size_t buffer_row,
                    size_t buffer_slice, size_t host_row, size_t host_slice, const void* host) {
  command.kind = "download";
  move_rectangle(command, buffer, blocks, buffer_origin, host_origin, region, buffer_row,
                 buffer_slice, host_row, host_slice, host);
}

void write_rectangle(Command& command, cl_mem buffer, cl_bool blocks, const size_t* buffer_origin,
                     const size_t* host_origin, const size_t* region, size_t buffer_row,
                     size_t buffer_slice, size_t host_row, size_t host_slice, const void* host) {
  command.kind = "upload";
  move_rectangle(command, buffer, blocks, buffer_origin, host_origin, region, buffer_row,
                 buffer_slice, host_row, host_slice, host);
}

void read_image(Command& command, cl_mem image, cl_bool blocks, const size_t* /*origin*/,
                const size_t* region, size_t host_row, size_t host_slice, const void* host) {
  command.kind = "download";
  move_image(command, image, blocks, region, host_row, host_slice, host);
}

void write_image(Command& command, cl_mem image, cl_bool blocks, const size_t* /*origin*/,
                 const size_t* region, size_t host_row, size_t host_slice, const void* host) {
  command.kind = "upload";
  move_image(command, image, blocks, region, host_row, host_slice, host);
}

void copy_rectangle(Command& command, cl_mem& from, cl_mem& to, const size_t*& from_origin,
                    const size_t*& to_origin, const size_t* region, size_t from_row,
                    size_t from_slice, size_t to_row, size_t to_slice) {
  command.kind = "copy";
  mend_simulated(command, command.writes(to));
  if (from_origin == nullptr || to_origin == nullptr || region == nullptr || is_empty(region))
    return;
  command.bytes = region[0] * region[1] * region[2];
  static thread_local std::array<check::Sides, 2> moved;
  const auto move = [&](cl_mem& buffer, const size_t*& origin, const check::Access& access,
                        check::Sides& kept) {
    kept = {origin[0] + use_hidden(buffer, access), origin[1], origin[2]};
    origin = kept.data();
  };
  const std::pair memories(record_of(from), record_of(to));
  const Box source(from_origin, region, from_row, from_slice);
  const Box target(to_origin, region, to_row, to_slice);
  move(from, from_origin, {"copying", source.bytes, 1}, moved[0]);
  move(to, to_origin, {"overwriting", target.bytes, 1}, moved[1]);
  note_copied(command, *memories.first, source.rows(region), *memories.second, target.rows(region));
}

void copy_to_image(Command& command, cl_mem& from, cl_mem to, size_t& offset,
                   const size_t* /*origin*/, const size_t* region) {
  command.kind = "copy";
  if (!command.writes(to)->is_image || region == nullptr) return;
  command.bytes = pixel_bytes(to) * region[0] * region[1] * region[2];
  offset += use_hidden(from, {"copying", {offset, command.bytes}, 1});
}

void copy_from_image(Command& command, cl_mem from, cl_mem& to, const size_t* /*origin*/,
                     const size_t* region, size_t& offset) {
  command.kind = "copy";
  mend_simulated(command, command.writes(to));
  if (!record_of(from)->is_image || region == nullptr) return;
  command.bytes = pixel_bytes(from) * region[0] * region[1] * region[2];
  const std::shared_ptr<Memory> target = record_of(to);
  const Part part{offset, command.bytes};
  offset += use_hidden(to, {"overwriting", part, 1});
  note_written(command, *target, std::array{part});
}

}  // namespace puzzler::layer::calls
