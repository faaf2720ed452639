#include "runtime/memory/memory_pool.hpp"

#include "base/text.hpp"
#include "host/host_memory.hpp"

namespace puzzler::ocl {

MemoryPool::MemoryPool(cl_context context, const Hardware& hardware)
    : context_(context), hardware_(hardware) {}

MemoryPool::~MemoryPool() { drain(); }

Block MemoryPool::take(std::uint64_t bytes, std::string_view name) {
  // An oversized block is used only while there is plenty of room for the waste.
  const std::uint64_t slack = held_bytes_ <= hardware_.info.global_bytes / 2 ? bytes / 8 : 0;
  const auto found = idle_.lower_bound(bytes);
  if (found == idle_.end() || found->first > bytes + slack) {
    return create(bytes, CL_MEM_READ_WRITE, name);
  }
  Block block{std::move(found->second), found->first};
  idle_.erase(found);
  idle_bytes_ -= block.bytes;
  return block;
}

Block MemoryPool::create(std::uint64_t bytes, cl_mem_flags flags, std::string_view name) {
  if (held_bytes_ + bytes > hardware_.info.global_bytes) drain();
  if (hardware_.is_cpu) {
    if (!reserve_host_memory(bytes) && !(drain() && reserve_host_memory(bytes))) {
      fail(ErrorKind::device_memory,
           "buffer '{}' needs {}, but {} shares the host's memory, of which only {} is available",
           name, format_bytes(bytes), hardware_.label(), format_size(free_host_bytes()));
    }
    // Without this PoCL allocates at first use, and aborts if that fails.
    flags |= CL_MEM_ALLOC_HOST_PTR;
  }

  cl_int status = CL_SUCCESS;
  cl_mem memory = clCreateBuffer(context_, flags, bytes, nullptr, &status);
  if (is_out_of_memory(status) && drain()) {
    memory = clCreateBuffer(context_, flags, bytes, nullptr, &status);
  }
  if (status != CL_SUCCESS) {
    if (hardware_.is_cpu) unreserve_host_memory(bytes);
    fail_call(status, "clCreateBuffer",
              fmt::format("buffer '{}' of {}, with {} already allocated on {}", name,
                          format_bytes(bytes), format_size(held_bytes_), hardware_.label()));
  }
  held_bytes_ += bytes;
  return {MemoryHandle(memory), bytes};
}

void MemoryPool::recycle(Block block) {
  // Other programs may share the device, so most of it is never held idle.
  if (idle_bytes_ + block.bytes > hardware_.info.global_bytes / 4) return destroy(std::move(block));
  idle_bytes_ += block.bytes;
  idle_.emplace(block.bytes, std::move(block.memory));
}

void MemoryPool::destroy(Block block) {
  held_bytes_ -= block.bytes;
  if (hardware_.is_cpu) unreserve_host_memory(block.bytes);
}

bool MemoryPool::drain() {
  const bool had_blocks = !idle_.empty();
  for (auto& [bytes, memory] : idle_) destroy({std::move(memory), bytes});
  idle_.clear();
  idle_bytes_ = 0;
  return had_blocks;
}

}  // namespace puzzler::ocl
