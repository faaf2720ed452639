#include "runtime/memory/staging.hpp"

#include "base/text.hpp"
#include "host/pages.hpp"

namespace puzzler::ocl {

constexpr std::size_t least_own_bytes = std::size_t{2} << 20;

void StagingRing::Slot::wait() {
  if (transfer) wait_for(std::exchange(transfer, nullptr));
}

StagingRing::~StagingRing() {
  for (Slot& slot : slots_) unpin(slot);
  clFinish(queue_.handle());
}

void StagingRing::unpin(Slot& slot) {
  slot.transfer.reset();
  const layer::Unwatched unwatched;
  if (!slot.host.empty()) {
    clEnqueueUnmapMemObject(queue_.handle(), slot.memory.get(), slot.host.data(), 0, nullptr,
                            nullptr);
  }
  if (!slot.own.empty()) clFinish(queue_.handle());
  slot.memory.reset();  // Before the memory that it pins.
  slot = {};
}

StagingRing::Slot& StagingRing::acquire(std::size_t index, std::size_t bytes) {
  Slot& slot = slots_.at(index);
  slot.wait();
  if (slot.host.size() >= bytes) return slot;

  unpin(slot);
  const layer::Unwatched unwatched;  // It is host memory, and no part of the engine.
  const std::string details = fmt::format("pinning {} of host memory", format_bytes(bytes));
  cl_int status = CL_SUCCESS;
  if (pins_ours_ && bytes >= least_own_bytes) {
    slot.own.resize(bytes);
    touch_pages(slot.own);
  }
  const cl_mem_flags source = slot.own.empty() ? CL_MEM_ALLOC_HOST_PTR : CL_MEM_USE_HOST_PTR;
  slot.memory.reset(
      clCreateBuffer(context_, CL_MEM_READ_WRITE | source, bytes, slot.own.data(), &status));
  if (status != CL_SUCCESS) fail_call(status, "clCreateBuffer", details);
  void* const host = clEnqueueMapBuffer(
      queue_.handle(), slot.memory.get(), CL_TRUE,
      slot.own.empty() ? CL_MAP_READ | CL_MAP_WRITE : CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0,
      nullptr, nullptr, &status);
  if (status != CL_SUCCESS) fail_call(status, "clEnqueueMapBuffer", details);
  slot.host = {static_cast<std::byte*>(host), bytes};
  return slot;
}

}  // namespace puzzler::ocl
