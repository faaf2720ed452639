// Copies to, from and between buffers, with both ends checked.
#include "runtime/memory/transfer.hpp"

#include <bit>

#include "base/text.hpp"
#include "check/memory.hpp"

namespace puzzler {
namespace ocl {
namespace {

constexpr std::size_t staged_slots = 3;

EventHandle submit(Queue& queue, std::string_view call, const Allocation& buffer, Part bytes,
                   Site site, const Queue::Enqueue& enqueue) {
  const auto describe = [&] {
    return fmt::format("{} from element {}", format_bytes(bytes.count),
                       bytes.first / buffer.type.bytes);
  };
  return queue.submit(call, {buffer.name, site, std::ref(describe)}, true, enqueue);
}

void require(const check::Verdict& fault, Site site) {
  if (fault) fail(ErrorKind::transfer, "{}: {}", to_string(site), fault->reason);
}

void check_ends(std::string_view verb, const Allocation& buffer, Part part, std::size_t host_bytes,
                Site site) {
  const check::Access access{verb, part, buffer.type.bytes};
  const check::Buffer record = buffer.record();
  require(check::past_buffer(access, record), site);
  require(check::past_host(access, record, host_bytes), site);
}

/// The size of the pieces in which `bytes` should pass through the pinned ring; 0 to go directly.
std::size_t staged_piece(const Context& context, std::size_t bytes) {
  // Smaller pieces would not keep every thread busy, and larger ones take long to pin. Even a few
  // bytes gain by the ring, since an upload from it need not be waited for.
  constexpr std::size_t least = std::size_t{2} << 20;
  const std::size_t piece =
      std::min<std::uint64_t>(std::clamp(std::bit_floor(bytes / 2), least, 8 * least),
                              context.hardware.info.max_buffer_bytes / 4);
  const bool pays = !context.hardware.is_cpu && !context.staging.streaming;
  return pays && !layer::checking() ? piece : 0;
}

void write_staged(Allocation& buffer, std::uint64_t offset, std::span<const std::byte> from,
                  std::size_t piece, Site site) {
  Context& context = buffer.context();
  for (std::size_t i = 0; i * piece < from.size(); ++i) {
    const std::size_t bytes = std::min(piece, from.size() - i * piece);
    StagingRing::Slot& slot =
        context.staging.acquire(context.staging.uploads++ % staged_slots, piece);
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
  context.staging.uploads = 0;
}

}  // namespace

EventHandle enqueue_write(Queue& queue, Allocation& buffer, std::uint64_t offset_bytes,
                          std::span<const std::byte> host, bool blocking, Site site) {
  return submit(queue, "clEnqueueWriteBuffer", buffer, {offset_bytes, host.size()}, site,
                [&](cl_command_queue handle, cl_event* event) {
                  return clEnqueueWriteBuffer(handle, buffer.memory(),
                                              blocking ? CL_TRUE : CL_FALSE, offset_bytes,
                                              host.size(), host.data(), 0, nullptr, event);
                });
}

EventHandle enqueue_read(Queue& queue, Allocation& buffer, std::uint64_t offset_bytes,
                         std::span<std::byte> host, bool blocking, Site site) {
  return submit(queue, "clEnqueueReadBuffer", buffer, {offset_bytes, host.size()}, site,
                [&](cl_command_queue handle, cl_event* event) {
                  return clEnqueueReadBuffer(handle, buffer.memory(), blocking ? CL_TRUE : CL_FALSE,
                                             offset_bytes, host.size(), host.data(), 0, nullptr,
                                             event);
                });
}

}  // namespace ocl

void detail::write(ocl::Allocation& buffer, Part part, std::span<const std::byte> from, Site site) {
  ocl::check_ends("writing", buffer, part, from.size(), site);
  if (part.count == 0) return;
  from = from.first(part.count * buffer.type.bytes);
  const std::uint64_t offset = part.first * buffer.type.bytes;

  ocl::Context& context = buffer.context();
  const std::lock_guard lock(context.mutex);
  if (const std::size_t piece = ocl::staged_piece(context, from.size())) {
    ocl::write_staged(buffer, offset, from, piece, site);
  } else {
    ocl::enqueue_write(context.queue, buffer, offset, from, true, site);
  }
}

void detail::read(ocl::Allocation& buffer, Part part, std::span<std::byte> into, Site site) {
  ocl::check_ends("reading", buffer, part, into.size(), site);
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
}

void detail::copy(ocl::Allocation& buffer, Part part, ocl::Allocation& from, std::uint64_t first,
                  Site site) {
  ocl::check_ends("copying", from, {first, part.count}, unlimited, site);
  ocl::check_ends("overwriting", buffer, part, unlimited, site);
  if (&from.context() != &buffer.context()) {
    fail(ErrorKind::transfer, "{}: {} and {} are on different devices; copy through the host",
         ocl::to_string(site), from.describe(), buffer.describe());
  }
  if (&from == &buffer) ocl::require(check::overlap(part, first, buffer.record()), site);
  if (part.count == 0) return;

  const std::size_t size = buffer.type.bytes;
  const std::lock_guard lock(buffer.context().mutex);
  ocl::submit(buffer.context().queue, "clEnqueueCopyBuffer", buffer,
              {part.first * size, part.count * size}, site,
              [&](cl_command_queue queue, cl_event* event) {
                return clEnqueueCopyBuffer(queue, from.memory(), buffer.memory(), first * size,
                                           part.first * size, part.count * size, 0, nullptr, event);
              });
}

void detail::zero(ocl::Allocation& buffer, Site site) {
  if (buffer.count() == 0) return;
  const cl_uint zeroes = 0;
  const std::size_t pattern_bytes = buffer.bytes() % sizeof zeroes == 0 ? sizeof zeroes : 1;
  const std::lock_guard lock(buffer.context().mutex);
  ocl::submit(buffer.context().queue, "clEnqueueFillBuffer", buffer, {0, buffer.bytes()}, site,
              [&](cl_command_queue queue, cl_event* event) {
                return clEnqueueFillBuffer(queue, buffer.memory(), &zeroes, pattern_bytes, 0,
                                           buffer.bytes(), 0, nullptr, event);
              });
}

}  // namespace puzzler
