// Copies to, from and between buffers, with both ends checked.
#include "runtime/memory/transfer.hpp"

#include <bit>

#include "base/text.hpp"
#include "driver/signature.hpp"
#include "host/settings.hpp"
#include "layer/oclgrind.hpp"
#include "layer/poison.hpp"

namespace puzzler {
namespace ocl {
namespace {

constexpr std::size_t staged_slots = 3;

Command transfer_command(std::string_view call, const Allocation& buffer,
                         std::uint64_t offset_bytes, std::uint64_t bytes, Site site) {
  return {.call = call,
          .subject = buffer.name,
          .site = site,
          .describe =
              [&buffer, offset_bytes, bytes] {
                return fmt::format("{} from element {}", format_bytes(bytes),
                                   offset_bytes / buffer.type.bytes);
              },
          .wants_event = true,
          .bytes = bytes};
}

void check_buffer_end(std::string_view verb, const Allocation& buffer, Part part, Site site) {
  if (part.first > buffer.count() || part.count > buffer.count() - part.first) {
    fail(ErrorKind::transfer, "{}: {} {} elements from element {} runs past the end of {}",
         to_string(site), verb, part.count, part.first, buffer.describe());
  }
}

void check_host_end(std::string_view verb, const Allocation& buffer, Part part,
                    std::size_t host_bytes, Site site) {
  if (part.count > host_bytes / buffer.type.bytes) {
    fail(ErrorKind::transfer,
         "{}: {} {} elements of {} runs past the end of the host array, which has {}",
         to_string(site), verb, part.count, buffer.describe(), host_bytes / buffer.type.bytes);
  }
}

/// The size of the pieces in which `bytes` should pass through the pinned ring; 0 to go directly.
std::size_t staged_piece(const Context& context, std::size_t bytes) {
  // Smaller pieces would not keep every thread busy, and larger ones take long to pin.
  constexpr std::size_t least = std::size_t{2} << 20;
  const std::size_t piece =
      std::min<std::uint64_t>(std::clamp(std::bit_floor(bytes / 2), least, 8 * least),
                              context.hardware.info.max_buffer_bytes / 4);
  const bool pays = !context.hardware.is_cpu && !context.staging.streaming && bytes >= piece;
  return pays && settings().debug == DebugMode::off ? piece : 0;
}

void write_staged(Allocation& buffer, std::uint64_t offset, std::span<const std::byte> from,
                  std::size_t piece, Site site) {
  Context& context = buffer.context();
  for (std::size_t i = 0; i * piece < from.size(); ++i) {
    const std::size_t bytes = std::min(piece, from.size() - i * piece);
    StagingRing::Slot& slot = context.staging.acquire(i % staged_slots, piece);
    parallel_copy(from.subspan(i * piece, bytes), slot.host.data());
    slot.transfer = enqueue_write(context.queue, buffer, offset + i * piece, slot.host.first(bytes),
                                  false, site);
    context.queue.flush();
  }
}

void read_staged(Allocation& buffer, std::uint64_t offset, std::span<std::byte> into,
                 std::size_t piece, Site site) {
  Context& context = buffer.context();
  const std::size_t pieces = divide_up(into.size(), piece);
  const auto bytes_of = [&](std::size_t i) { return std::min(piece, into.size() - i * piece); };
  for (std::size_t requested = 0, arrived = 0; arrived < pieces; ++arrived) {
    for (; requested < std::min(pieces, arrived + staged_slots); ++requested) {
      StagingRing::Slot& slot = context.staging.acquire(requested % staged_slots, piece);
      slot.transfer = enqueue_read(context.queue, buffer, offset + requested * piece,
                                   slot.host.first(bytes_of(requested)), false, site);
    }
    context.queue.flush();
    const StagingRing::Slot& slot = context.staging.acquire(arrived % staged_slots, piece);
    parallel_copy<std::byte>(slot.host.first(bytes_of(arrived)), &into[arrived * piece]);
  }
}

/// After a partial write, Oclgrind takes the rest of the buffer for uninitialised.
void write_through_whole(Allocation& buffer, std::uint64_t offset, std::span<const std::byte> from,
                         Site site) {
  List<std::byte> whole = buffer.contents();
  std::copy(from.begin(), from.end(), &whole[offset]);
  enqueue_write(buffer.context().queue, buffer, 0, whole, true, site);
}

}  // namespace

EventHandle enqueue_write(Queue& queue, Allocation& buffer, std::uint64_t offset_bytes,
                          std::span<const std::byte> host, bool blocking, Site site) {
  return queue.submit(
      transfer_command("clEnqueueWriteBuffer", buffer, offset_bytes, host.size(), site),
      [&](cl_command_queue handle, cl_event* event) {
        return clEnqueueWriteBuffer(handle, buffer.memory(), blocking ? CL_TRUE : CL_FALSE,
                                    offset_bytes, host.size(), host.data(), 0, nullptr, event);
      });
}

EventHandle enqueue_read(Queue& queue, Allocation& buffer, std::uint64_t offset_bytes,
                         std::span<std::byte> host, bool blocking, Site site) {
  return queue.submit(
      transfer_command("clEnqueueReadBuffer", buffer, offset_bytes, host.size(), site),
      [&](cl_command_queue handle, cl_event* event) {
        return clEnqueueReadBuffer(handle, buffer.memory(), blocking ? CL_TRUE : CL_FALSE,
                                   offset_bytes, host.size(), host.data(), 0, nullptr, event);
      });
}

}  // namespace ocl

void detail::write(ocl::Allocation& buffer, Part part, std::span<const std::byte> from, Site site) {
  ocl::check_buffer_end("writing", buffer, part, site);
  ocl::check_host_end("writing", buffer, part, from.size(), site);
  if (part.count == 0) return;
  from = from.first(part.count * buffer.type.bytes);
  const std::uint64_t offset = part.first * buffer.type.bytes;

  ocl::Context& context = buffer.context();
  const std::lock_guard lock(context.mutex);
  if (const std::size_t piece = ocl::staged_piece(context, from.size())) {
    ocl::write_staged(buffer, offset, from, piece, site);
  } else if (ocl::is_oclgrind(context.hardware) && from.size() < buffer.bytes()) {
    ocl::write_through_whole(buffer, offset, from, site);
  } else {
    ocl::enqueue_write(context.queue, buffer, offset, from, true, site);
  }
}

void detail::read(ocl::Allocation& buffer, Part part, std::span<std::byte> into, Site site) {
  ocl::check_buffer_end("reading", buffer, part, site);
  ocl::check_host_end("reading", buffer, part, into.size(), site);
  if (part.count == 0) return;
  into = into.first(part.count * buffer.type.bytes);
  const std::uint64_t offset = part.first * buffer.type.bytes;

  ocl::Context& context = buffer.context();
  const std::lock_guard lock(context.mutex);
  if (const std::size_t piece = ocl::staged_piece(context, into.size())) {
    ocl::read_staged(buffer, offset, into, piece, site);
  } else {
    ocl::wait_for(ocl::enqueue_read(context.queue, buffer, offset, into, true, site));
  }
  if (settings().debug != DebugMode::off) ocl::look_for_poison(buffer, part, into, site);
}

void detail::copy(ocl::Allocation& buffer, Part part, ocl::Allocation& from, std::uint64_t first,
                  Site site) {
  ocl::check_buffer_end("copying", from, {first, part.count}, site);
  ocl::check_buffer_end("overwriting", buffer, part, site);
  if (&from.context() != &buffer.context()) {
    fail(ErrorKind::transfer, "{}: {} and {} are on different devices; copy through the host",
         ocl::to_string(site), from.describe(), buffer.describe());
  }
  if (&from == &buffer && first < part.first + part.count && part.first < first + part.count) {
    fail(ErrorKind::transfer, "{}: the two ends of a copy within {} overlap", ocl::to_string(site),
         buffer.describe());
  }
  if (part.count == 0) return;

  const std::size_t size = buffer.type.bytes;
  const std::lock_guard lock(buffer.context().mutex);
  if (ocl::is_oclgrind(buffer.context().hardware)) {
    const List<std::byte> source = from.contents();
    return write(buffer, part, std::span(source).subspan(first * size), site);
  }
  buffer.context().queue.submit(ocl::transfer_command("clEnqueueCopyBuffer", buffer,
                                                      part.first * size, part.count * size, site),
                                [&](cl_command_queue queue, cl_event* event) {
                                  return clEnqueueCopyBuffer(queue, from.memory(), buffer.memory(),
                                                             first * size, part.first * size,
                                                             part.count * size, 0, nullptr, event);
                                });
}

void detail::zero(ocl::Allocation& buffer, Site site) {
  if (buffer.count() == 0) return;
  if (ocl::is_oclgrind(buffer.context().hardware)) {
    // It takes a filled buffer for an uninitialised one.
    return write(buffer, {0, buffer.count()}, List<std::byte>(buffer.bytes(), std::byte{0}), site);
  }
  const cl_uint zeroes = 0;
  const std::size_t pattern_bytes = buffer.bytes() % sizeof zeroes == 0 ? sizeof zeroes : 1;
  const std::lock_guard lock(buffer.context().mutex);
  buffer.context().queue.submit(
      ocl::transfer_command("clEnqueueFillBuffer", buffer, 0, buffer.bytes(), site),
      [&](cl_command_queue queue, cl_event* event) {
        return clEnqueueFillBuffer(queue, buffer.memory(), &zeroes, pattern_bytes, 0,
                                   buffer.bytes(), 0, nullptr, event);
      });
}

}  // namespace puzzler
