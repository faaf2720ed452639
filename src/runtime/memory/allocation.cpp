#include "runtime/memory/allocation.hpp"

#include "base/text.hpp"
#include "host/settings.hpp"
#include "layer/oclgrind.hpp"
#include "layer/poison.hpp"
#include "puzzler/log.hpp"
#include "runtime/program/program.hpp"

namespace puzzler {
namespace ocl {
namespace {

std::string list_largest(const LiveBuffers& live) {
  constexpr std::size_t shown = 10;
  std::vector<const Allocation*> buffers(live.buffers.begin(), live.buffers.end());
  std::sort(buffers.begin(), buffers.end(), [](const Allocation* a, const Allocation* b) {
    return a->bytes() != b->bytes() ? a->bytes() > b->bytes() : a->name < b->name;
  });
  std::string list;
  for (std::size_t i = 0; i < std::min(shown, buffers.size()); ++i) {
    list += fmt::format("\n  {:>10}  {}", format_size(buffers[i]->bytes()), buffers[i]->describe());
  }
  if (buffers.size() > shown) list += fmt::format("\n  and {} more", buffers.size() - shown);
  return list;
}

}  // namespace

std::string to_string(const Sides& sides, unsigned dimensions) {
  std::string text = std::to_string(sides[0]);
  for (unsigned d = 1; d < dimensions; ++d) text += fmt::format(" x {}", sides.at(d));
  return text;
}

Allocation::Allocation(Context& context, Name name, detail::ValueType type, const Extent& extent,
                       Access access)
    : name(name.text),
      site(name.site),
      type(type),
      access(access),
      count_may_have_wrapped(extent.may_have_wrapped),
      context_(context.shared_from_this()),
      count_(volume(extent.sides)),
      counted_bytes_(saturating_product(count_, type.bytes)) {
  const std::lock_guard lock(context.mutex);
  check_fits(extent);
  obtain_memory();
  LiveBuffers& live = context.live;
  place_ = live.buffers.insert(live.buffers.end(), this);
  live.bytes += counted_bytes_;
  live.peak_bytes = std::max(live.peak_bytes, live.bytes);
}

Allocation::~Allocation() {
  const std::lock_guard lock(context_->mutex);
  context_->live.buffers.erase(place_);
  context_->live.bytes -= counted_bytes_;
  guards_.reset();
  if (pooled_) {
    context_->pool.recycle(std::move(block_));
  } else {
    context_->pool.destroy(std::move(block_));
  }
}

void Allocation::check_fits(const Extent& extent) const {
  const DeviceInfo& info = context_->hardware.info;
  const LiveBuffers& live = context_->live;
  const auto request = [&] {
    return fmt::format("{}: buffer '{}' of {} {} needs {}", to_string(site), name,
                       to_string(extent.sides, extent.dimensions), type_name(type),
                       format_bytes(counted_bytes_));
  };
  if (counted_bytes_ > info.max_buffer_bytes) {
    fail(ErrorKind::device_memory,
         "{}, but one buffer on {} can hold at most {}.\nCompute the values where they are used, "
         "or pass them through in batches with Device::stream.",
         request(), context_->hardware.label(), format_bytes(info.max_buffer_bytes));
  }
  if (counted_bytes_ > info.global_bytes - live.bytes) {
    fail(ErrorKind::device_memory,
         "{}, but {} has only {} free of its {}. These buffers hold the rest:{}", request(),
         context_->hardware.label(), format_bytes(info.global_bytes - live.bytes),
         format_size(info.global_bytes), list_largest(live));
  }
}

void Allocation::obtain_memory() {
  MemoryPool& pool = context_->pool;
  const bool debugging = settings().debug != DebugMode::off;
  if (debugging) log_line(LogLevel::info, "  allocating {}: {}", describe(), format_bytes(bytes()));

  if (is_oclgrind(context_->hardware)) {
    // It checks bounds and first writes itself, but only on exact, fresh buffers.
    const cl_mem_flags flags = access == Access::read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;
    if (count_ == 0) return;
    block_ = pool.create(bytes(), flags, name);
    // Never freed: it would give a later buffer this one's record of what has been written.
    check(clRetainMemObject(memory()), "clRetainMemObject");
    poison_unseen(context_->queue.handle(), memory(), bytes());
  } else if (debugging) {
    const GuardLayout layout(bytes(), context_->hardware);
    block_ = pool.create(layout.total(), CL_MEM_READ_WRITE, name);
    try {
      guards_.emplace(context_->queue.handle(), block_.memory.get(), layout);
    } catch (...) {
      pool.destroy(std::move(block_));
      throw;
    }
  } else if (count_ > 0) {
    block_ = pool.take(bytes(), name);
    pooled_ = true;
  }
}

cl_mem Allocation::memory() const { return guards_ ? guards_->interior() : block_.memory.get(); }

List<std::byte> Allocation::contents() const {
  List<std::byte> all(bytes());
  check(clEnqueueReadBuffer(context_->queue.handle(), memory(), CL_TRUE, 0, all.size(), all.data(),
                            0, nullptr, nullptr),
        "clEnqueueReadBuffer");
  return all;
}

std::string Allocation::describe() const {
  return fmt::format("buffer '{}' ({} {}, made at {})", name, count_, type_name(type),
                     to_string(site));
}

}  // namespace ocl

void detail::refuse_negative_size(std::int64_t size) {
  fail(ErrorKind::launch,
       "a buffer or launch was given the negative size {}. If that is a product, it has overflowed "
       "an int: give the factors as {{a, b}}, or use uint64_t.",
       size);
}

std::uint64_t detail::element_count(const ocl::Allocation& buffer) { return buffer.count(); }

std::shared_ptr<ocl::Allocation> Device::allocate_memory(Name name, detail::ValueType type,
                                                         Extent count, Access access) {
  return std::make_shared<ocl::Allocation>(program_->context(), name, type, count, access);
}

}  // namespace puzzler
