#include "layer/watch/read_only.hpp"

#include <algorithm>

namespace puzzler::layer {
namespace {

constexpr std::uint64_t block_bytes = 1 << 16;

// One group for each block. Each word's share is a one-to-one function of it, so a change to one
// word always shows.
constexpr const char* hasher_source = R"(
kernel void hash_blocks(global const uint* words, ulong bytes, global uint* sums) {
  const ulong first = get_group_id(0) * (ulong)BLOCK_WORDS;
  const uint count = min((ulong)BLOCK_WORDS, bytes / 4 - first);
  global const uint* const block = words + first;
  uint sum = 0;
  for (uint i = get_local_id(0); i < count; i += GROUP) {
    const uint mixed = (block[i] + i * 0x9e3779b9u) * 0x85ebca6bu;
    sum += mixed ^ mixed >> 15;
  }
  if (get_local_id(0) == 0 && count < BLOCK_WORDS) {
    for (uint i = 0; i < bytes % 4; ++i) sum += ((global const uchar*)(block + count))[i] << 8 * i;
  }
  atomic_add(sums + get_group_id(0), sum);
})";

/// On a CPU one item takes a whole block, in a loop that the compiler vectorises.
std::size_t group_for(const Device& device) {
  return device.is_cpu ? 1 : std::min<std::uint64_t>(128, device.real.max_group_size);
}

ocl::KernelHandle make_hasher(Context& context, const Device& device) {
  if (!context.hashers.contains(device.id)) {
    ocl::ProgramHandle program = ocl::create_program(context.handle, hasher_source);
    const std::string options =
        fmt::format("-D BLOCK_WORDS={} -D GROUP={}", block_bytes / 4, group_for(device));
    ocl::check(clBuildProgram(program.get(), 1, &device.id, options.c_str(), nullptr, nullptr),
               "clBuildProgram");
    context.hashers.try_emplace(device.id, std::move(program));
  }
  return ocl::create_kernel(context.hashers.at(device.id).get(), "hash_blocks");
}

std::vector<std::uint8_t> hash_blocks(Memory& memory, const Device& device) {
  const ocl::KernelHandle kernel = make_hasher(*memory.context, device);
  const cl_ulong bytes = memory.buffer.bytes;
  std::vector<cl_uint> zeroes(divide_up(bytes, block_bytes));
  const std::size_t sum_bytes = zeroes.size() * sizeof(cl_uint);
  const ocl::MemoryHandle sums(ocl::create("clCreateBuffer", clCreateBuffer, memory.context->handle,
                                           CL_MEM_COPY_HOST_PTR, sum_bytes, zeroes.data()));
  cl_mem in = memory.for_driver();
  cl_mem out = sums.get();
  ocl::check(clSetKernelArg(kernel.get(), 0, sizeof(cl_mem), &in), "clSetKernelArg");
  ocl::check(clSetKernelArg(kernel.get(), 1, sizeof bytes, &bytes), "clSetKernelArg");
  ocl::check(clSetKernelArg(kernel.get(), 2, sizeof(cl_mem), &out), "clSetKernelArg");
  const std::size_t group = group_for(device);
  const std::size_t items = zeroes.size() * group;
  cl_command_queue queue = memory.context->own_queue(device.id);
  ocl::check(
      clEnqueueNDRangeKernel(queue, kernel.get(), 1, nullptr, &items, &group, 0, nullptr, nullptr),
      "clEnqueueNDRangeKernel");
  return read_bytes(queue, out, {0, sum_bytes});
}

}  // namespace

Fingerprint::Fingerprint(Memory& memory, const Device& device) : bytes_(memory.buffer.bytes) {
  cl_command_queue queue = memory.context->own_queue(device.id);
  // The hidden buffer can be read even if the program has denied itself that.
  const std::optional<Guards>& guards = memory.root().guards;
  if (bytes_ > max_copied_bytes) {
    values_ = hash_blocks(memory, device);
  } else if (guards) {
    values_ = read_bytes(queue, guards->whole(), {guards->layout().front + memory.origin, bytes_});
  } else {
    values_ = read_bytes(queue, memory.handle, {0, bytes_});
  }
}

std::optional<Part> Fingerprint::first_change(const Fingerprint& later) const {
  if (values_ == later.values_) return std::nullopt;
  const std::uint64_t at =
      std::mismatch(values_.begin(), values_.end(), later.values_.begin()).first - values_.begin();
  if (bytes_ <= max_copied_bytes) return Part{at, 1};
  const std::uint64_t first = at / sizeof(cl_uint) * block_bytes;
  return Part{first, std::min(block_bytes, bytes_ - first)};
}

}  // namespace puzzler::layer
