#include "runtime/memory/allocation.hpp"

#include "base/text.hpp"
#include "check/memory.hpp"
#include "layer/record.hpp"
#include "puzzler/log.hpp"
#include "runtime/program/program.hpp"

namespace puzzler {
namespace ocl {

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
  layer::record_buffer(this->name, count_);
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
  if (pooled_) {
    context_->pool.recycle(std::move(block_));
  } else {
    context_->pool.destroy(std::move(block_));
  }
}

void Allocation::check_fits(const Extent& extent) const {
  const check::Device& limits = context_->hardware.limits;
  const LiveBuffers& live = context_->live;
  if (counted_bytes_ <= std::min(limits.max_buffer_bytes, limits.global_bytes - live.bytes)) return;
  const std::string request = fmt::format("{}: buffer '{}' of {} {} needs {}", to_string(site),
                                          name, to_string(extent.sides, extent.dimensions),
                                          type_name(type), format_bytes(counted_bytes_));
  if (const check::Verdict fault = check::buffer_too_large(request, counted_bytes_, limits)) {
    fail(ErrorKind::device_memory,
         "{}.\nCompute the values where they are used, or pass them through in batches with "
         "Device::stream.",
         fault->reason);
  }
  std::vector<check::Buffer> others;
  for (const Allocation* other : live.buffers) {
    others.push_back(other->record());
    others.back().bytes = other->counted_bytes_;
  }
  if (const check::Verdict fault = check::device_full(request, counted_bytes_, others, limits))
    throw Error(ErrorKind::device_memory, fault->reason);
}

void Allocation::obtain_memory() {
  pooled_ = !layer::checking() && count_ > 0;
  if (pooled_) block_ = context_->pool.take(bytes(), name);
  if (!layer::checking()) return;

  // The checks need fresh memory of the exact size. An empty buffer has guards too.
  if (layer::logging())
    log_line(LogLevel::info, "  allocating {}: {}", describe(), format_bytes(bytes()));
  if (count_ == 0 && context_->hardware.is_oclgrind) return;
  const check::Buffer described = record();
  const layer::Label label{.subject = name, .site = site, .buffer = &described};
  const layer::Labelled labelled(label);
  block_ = context_->pool.create(std::max<std::uint64_t>(bytes(), 1),
                                 access == Access::read_only ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE,
                                 name);
}

check::Buffer Allocation::record() const {
  return {name, bytes(), {site.file, site.line}, type_name(type), type.bytes};
}

}  // namespace ocl

void detail::refuse_negative_size(std::int64_t size) {
  fail(ErrorKind::launch,
       "a buffer or launch was given the negative size {}. If that is a product, it has overflowed "
       "an int: give the factors as {{a, b}}, or use uint64_t.",
       size);
}

_cl_mem* detail::native_memory(const ocl::Allocation& buffer) { return buffer.memory(); }

std::uint64_t detail::element_count(const ocl::Allocation& buffer) { return buffer.count(); }

std::shared_ptr<ocl::Allocation> Device::allocate_memory(Name name, detail::ValueType type,
                                                         Extent count, Access access) {
  return std::make_shared<ocl::Allocation>(program_->context(), name, type, count, access);
}

}  // namespace puzzler
