// `mistakes CASE wrong` makes one mistake in plain OpenCL, and `mistakes CASE right` is its twin.
#include <atomic>
#include <cstring>
#include <thread>

#include "tests/programs/common.hpp"

namespace {

using Words = std::vector<cl_uint>;
using Case = std::function<void(const Session&, bool wrong)>;

cl_int upload(const Session& s, cl_mem to, cl_bool blocks, std::size_t words, const void* from) {
  return clEnqueueWriteBuffer(s.queue, to, blocks, 0, 4 * words, from, 0, nullptr, nullptr);
}

cl_int download(const Session& s, cl_mem from, cl_bool blocks, std::size_t words, void* to) {
  return clEnqueueReadBuffer(s.queue, from, blocks, 0, 4 * words, to, 0, nullptr, nullptr);
}

/// As a program that checks its calls would end.
void expect(cl_int status) {
  if (status != CL_SUCCESS) std::exit(2);
}

const std::map<std::string, Case> host_memory{
    {"long_upload",
     [](const Session& s, bool wrong) {
       upload(s, s.buffer(512), CL_TRUE, 512, Words(wrong ? 500 : 512).data());
     }},
    {"long_download",
     [](const Session& s, bool wrong) {
       download(s, s.zeroes(1 << 20), CL_TRUE, 1 << 20, Words(wrong ? 500 : 1 << 20).data());
     }},
    {"long_copy",
     [](const Session& s, bool wrong) {
       s.buffer(512, CL_MEM_COPY_HOST_PTR, Words(wrong ? 500 : 512).data());
     }},
    {"long_rectangle",
     [](const Session& s, bool wrong) {
       const std::array<std::size_t, 3> origin{};
       const std::array<std::size_t, 3> region{40, 10, 1};
       clEnqueueReadBufferRect(s.queue, s.zeroes(100), CL_TRUE, origin.data(), origin.data(),
                               region.data(), 0, 0, 80, 0, Words(wrong ? 189 : 190).data(), 0,
                               nullptr, nullptr);
     }},
    {"long_image",
     [](const Session& s, bool wrong) {
       const std::array<std::size_t, 3> origin{};
       const std::array<std::size_t, 3> region{8, 8, 1};
       clEnqueueWriteImage(s.queue, s.square_image(8), CL_TRUE, origin.data(), region.data(), 0, 0,
                           Words(wrong ? 16 : 64).data(), 0, nullptr, nullptr);
     }},
    {"never_waited",
     [](const Session& s, bool wrong) {
       static Words host(8);
       download(s, s.zeroes(8), CL_FALSE, 8, host.data());
       if (!wrong) s.read(s.zeroes(1), 1);
     }},
    {"other_queue",
     [](const Session& s, bool wrong) {
       static Words host(8);
       download(s, s.zeroes(8), CL_FALSE, 8, host.data());
       clFinish(wrong ? clCreateCommandQueue(s.context, s.device, 0, nullptr) : s.queue);
     }},
    {"changed",
     [](const Session& s, bool wrong) {
       Words host(8);
       upload(s, s.buffer(8), wrong ? CL_FALSE : CL_TRUE, 8, host.data());
       host[3] = 1;
       clFinish(s.queue);
     }},
    {"freed",
     [](const Session& s, bool wrong) {
       upload(s, s.buffer(8), wrong ? CL_FALSE : CL_TRUE, 8, Words(8).data());
       clFinish(s.queue);
     }},
};

const std::map<std::string, Case> objects{
    {"released_buffer",
     [](const Session& s, bool wrong) {
       cl_mem buffer = s.zeroes(8);
       if (!wrong) clRetainMemObject(buffer);
       clReleaseMemObject(buffer);
       download(s, buffer, CL_TRUE, 8, Words(8).data());
     }},
    {"released_argument",
     [](const Session& s, bool wrong) {
       cl_mem buffer = s.buffer(8);
       cl_kernel kernel = s.kernel("count", buffer);
       if (wrong) clReleaseMemObject(buffer);
       s.launch(kernel, 8);
     }},
    {"released_twice",
     [](const Session& s, bool wrong) {
       cl_kernel kernel = s.kernel("count");
       clReleaseKernel(kernel);
       if (wrong) clReleaseKernel(kernel);
     }},
    {"released_event",
     [](const Session& s, bool wrong) {
       cl_event event = nullptr;
       clEnqueueMarkerWithWaitList(s.queue, 0, nullptr, &event);
       if (wrong) clReleaseEvent(event);
       clEnqueueBarrierWithWaitList(s.queue, 1, &event, nullptr);
     }},
    {"buffer_for_image",
     [](const Session& s, bool wrong) {
       s.launch(s.kernel("pixel", s.buffer(1), wrong ? s.zeroes(64) : s.square_image(8)), 1);
     }},
    {"array_for_buffer",
     [](const Session& s, bool wrong) {
       Words host(8);
       s.launch(s.kernel("count", wrong ? reinterpret_cast<cl_mem>(host.data()) : s.buffer(8)), 8);
     }},
    {"short_struct",
     [](const Session& s, bool wrong) {
       cl_kernel kernel = s.kernel("pair", s.buffer(1));
       expect(clSetKernelArg(kernel, 1, wrong ? 4 : 8, Words(2).data()));
     }},
    {"much_local",
     [](const Session& s, bool wrong) {
       cl_kernel kernel = s.kernel("tile", s.buffer(1));
       clSetKernelArg(kernel, 1, wrong ? 4 * s.limit<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE) : 4096,
                      nullptr);
       expect(s.launch(kernel, 1));
     }},
    {"much_constant",
     [](const Session& s, bool wrong) {
       const auto bytes = s.limit<cl_ulong>(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
       expect(s.launch(s.kernel("table", s.buffer(1), s.zeroes(wrong ? bytes : 16)), 1));
     }},
};

const std::map<std::string, Case> kernel_faults{
    {"past_end",
     [](const Session& s, bool wrong) {
       cl_kernel kernel = s.kernel("count", s.buffer(wrong ? 500 : 512));
       for (int i = 0; i < 3; ++i) s.launch(kernel, 512, 64);
     }},
    {"before_start",
     [](const Session& s, bool wrong) {
       s.launch(s.kernel("poke", s.buffer(8), cl_long{wrong ? -1 : 0}), 1);
     }},
    {"past_end_later",
     [](const Session& s, bool wrong) {
       cl_event gate = clCreateUserEvent(s.context, nullptr);
       clEnqueueBarrierWithWaitList(s.queue, 1, &gate, nullptr);
       s.launch(s.kernel("count", s.buffer(wrong ? 7 : 8)), 8);
       clSetUserEventStatus(gate, CL_COMPLETE);
     }},
    {"read_only",
     [](const Session& s, bool wrong) {
       s.launch(s.kernel("cast", s.zeroes(8, wrong ? CL_MEM_READ_ONLY : 0), cl_long{5}), 1);
     }},
    {"large_read_only",
     [](const Session& s, bool wrong) {
       cl_mem buffer = s.zeroes(1000001, CL_MEM_READ_ONLY);
       s.launch(wrong ? s.kernel("poke", buffer, cl_long{1000000}) : s.kernel("twice", buffer), 1);
     }},
    {"unwritten",
     [](const Session& s, bool wrong) {
       cl_mem buffer = s.buffer(500);
       s.launch(s.kernel("count", buffer), wrong ? 448 : 500);
       s.read(buffer, 500);
     }},
    {"unwritten_map",
     [](const Session& s, bool wrong) {
       cl_mem buffer = s.buffer(500);
       s.launch(s.kernel("count", buffer), wrong ? 499 : 500);
       clEnqueueMapBuffer(s.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 2000, 0, nullptr, nullptr,
                          nullptr);
     }},
    {"far_away",
     [](const Session& s, bool wrong) {
       s.launch(s.kernel("poke", s.buffer(8), cl_long{wrong ? 1L << 44 : 0}), 1);
     }},
    // These two are only for a CPU device.
    {"slow",
     [](const Session& s, bool wrong) {
       alignas(4096) static std::array<std::atomic<cl_uint>, 1024> flag{};
       cl_kernel kernel = s.kernel("spin", s.buffer(1024, CL_MEM_USE_HOST_PTR, flag.data()));
       flag[0] = 1;
       s.launch(kernel, 1);
       clFinish(s.queue);
       flag[0] = 0;
       const std::jthread stopper([wrong] {
         std::this_thread::sleep_for(std::chrono::milliseconds(wrong ? 2600 : 0));
         flag[0] = 1;
       });
       s.launch(kernel, 1);
     }},
    {"endless", [](const Session& s,
                   bool wrong) { s.launch(s.kernel(wrong ? "spin" : "count", s.zeroes(1)), 1); }},
};

const std::map<std::string, Case> failed_calls{
    {"empty_buffer",
     [](const Session& s, bool wrong) { expect(s.buffer(wrong ? 0 : 1) == nullptr ? -1 : 0); }},
    {"big_buffer",
     [](const Session& s, bool wrong) {
       expect(s.buffer(wrong ? 1 << 19 : 1 << 18) == nullptr ? -1 : 0);
     }},
    {"many_buffers",
     [](const Session& s, bool wrong) {
       for (int i = 0; i < (wrong ? 5 : 4); ++i) expect(s.buffer(1 << 18) == nullptr ? -1 : 0);
     }},
    {"null_buffer",
     [](const Session& s, bool wrong) {
       expect(upload(s, wrong ? nullptr : s.buffer(8), CL_TRUE, 8, Words(8).data()));
     }},
    {"past_buffer",
     [](const Session& s, bool wrong) {
       expect(download(s, s.zeroes(8), CL_TRUE, wrong ? 9 : 8, Words(9).data()));
     }},
    {"missing_argument",
     [](const Session& s, bool wrong) {
       expect(s.launch(s.kernel(wrong ? "poke" : "count", s.buffer(8)), 1));
     }},
    {"narrow_argument",
     [](const Session& s, bool wrong) {
       expect(clSetKernelArg(s.kernel("poke"), 1, wrong ? 4 : 8, Words(2).data()));
     }},
    {"extra_argument",
     [](const Session& s, bool wrong) {
       expect(clSetKernelArg(s.kernel("poke"), wrong ? 2 : 1, 8, Words(2).data()));
     }},
    {"uneven_group",
     [](const Session& s, bool wrong) {
       expect(s.launch(s.kernel("count", s.buffer(512)), wrong ? 500 : 512, 64));
     }},
    {"big_group",
     [](const Session& s, bool wrong) {
       expect(s.launch(s.kernel("count", s.buffer(512)), 512, wrong ? 128 : 0));
     }},
    {"some_local",
     [](const Session& s, bool wrong) {
       cl_kernel kernel = s.kernel("tile", s.buffer(1));
       clSetKernelArg(kernel, 1, wrong ? 20000 : 16000, nullptr);
       expect(s.launch(kernel, 1));
     }},
    {"silent_build",
     [](const Session& s, bool wrong) {
       expect(clBuildProgram(s.source(wrong ? "\nkernel void k(int a) { oops; }" : kernels), 0,
                             nullptr, "", nullptr, nullptr));
     }},
    {"misspelt_kernel",
     [](const Session& s, bool wrong) {
       expect(clCreateKernel(s.program, wrong ? "cuont" : "count", nullptr) == nullptr ? -1 : 0);
     }},
};

}  // namespace

int main(int argc, char** argv) {
  require(argc == 3);
  for (const auto* cases : {&host_memory, &objects, &kernel_faults, &failed_calls}) {
    if (!cases->contains(argv[1])) continue;
    const Session session;
    cases->at(argv[1])(session, std::strcmp(argv[2], "wrong") == 0);
    if (cases != &host_memory) clFinish(session.queue);
    return 0;
  }
  require(false);
}
