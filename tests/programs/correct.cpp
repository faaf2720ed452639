// `correct CASE` uses one part of OpenCL rightly, and checks what it sees. It must pass with the
// layer as it does without.
#include <dlfcn.h>

#include <atomic>
#include <numeric>
#include <thread>

#include "tests/programs/common.hpp"

namespace {

using Words = std::vector<cl_uint>;
using Three = std::array<std::size_t, 3>;

Words counting(std::size_t count, cl_uint step = 1) {
  Words words(count);
  for (std::size_t i = 0; i < count; ++i) words[i] = i * step;
  return words;
}

template <class T>
T about(cl_mem memory, cl_mem_info name) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a handle.
  ok(clGetMemObjectInfo(memory, name, sizeof value, &value, nullptr));
  return value;
}

void queries() {
  const Session s;
  const cl_mem_flags flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR;
  cl_mem buffer = s.zeroes(5, flags);
  require(about<std::size_t>(buffer, CL_MEM_SIZE) == 20 &&
          about<cl_mem_flags>(buffer, CL_MEM_FLAGS) == flags);
  require(about<cl_mem>(buffer, CL_MEM_ASSOCIATED_MEMOBJECT) == nullptr &&
          about<std::size_t>(buffer, CL_MEM_OFFSET) == 0);
  cl_command_queue_properties properties = 1;
  ok(clGetCommandQueueInfo(s.queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr));
  require(properties == 0);
  std::string options(99, 'x');
  ok(clGetProgramBuildInfo(s.program, s.device, CL_PROGRAM_BUILD_OPTIONS, 99, options.data(),
                           nullptr));
  require(options.find("arg-info") == std::string::npos);

  // A kernel keeps its program alive, and a query brings it back.
  cl_kernel kernel = s.kernel("count");
  ok(clReleaseProgram(s.program));
  cl_program program = nullptr;
  ok(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), &program, nullptr));
  require(clCreateKernel(program, "twice", nullptr) != nullptr);
}

void sub_buffers() {
  const Session s;
  cl_mem whole = s.zeroes(4096);
  const cl_buffer_region region{4096, 4096};
  cl_mem part = clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  require(about<cl_mem>(part, CL_MEM_ASSOCIATED_MEMOBJECT) == whole &&
          about<std::size_t>(part, CL_MEM_OFFSET) == 4096);
  ok(s.launch(s.kernel("count", part), 1024));
  const Words all = s.read(whole, 4096);
  require(all[1023] == 0 && all[1025] == 1 && all[2047] == 1023 && all[2048] == 0);
  ok(clReleaseMemObject(whole));
  require(s.read(part, 1024) == counting(1024));
}

void maps() {
  const Session s;
  for (const cl_mem_flags flags : {0, CL_MEM_ALLOC_HOST_PTR}) {
    cl_mem buffer = s.buffer(100, flags);
    const auto map = [&](cl_map_flags how) {
      return static_cast<cl_uint*>(
          clEnqueueMapBuffer(s.queue, buffer, CL_TRUE, how, 40, 360, 0, nullptr, nullptr, nullptr));
    };
    cl_uint* host = map(CL_MAP_WRITE);
    std::iota(host, host + 90, 10);
    ok(clEnqueueUnmapMemObject(s.queue, buffer, host, 0, nullptr, nullptr));
    ok(s.launch(s.kernel("count", buffer), 10));
    ok(s.launch(s.kernel("twice", buffer), 100));
    host = map(CL_MAP_READ);
    require(host[0] == 20 && host[89] == 198);
    ok(clEnqueueUnmapMemObject(s.queue, buffer, host, 0, nullptr, nullptr));
  }
  ok(clFinish(s.queue));
}

void host_pointers() {
  const Session s;
  Words host = counting(1024);
  cl_mem buffer = s.buffer(1024, CL_MEM_USE_HOST_PTR, host.data());
  ok(s.launch(s.kernel("twice", buffer), 1024));
  require(clEnqueueMapBuffer(s.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4096, 0, nullptr, nullptr,
                             nullptr) == host.data());
  require(host == counting(1024, 2));
}

void rectangles() {
  const Session s;
  cl_mem first = s.buffer(100);
  cl_mem second = s.buffer(100);
  const Three zero{};
  const Three corner{8, 3, 0};
  const Three region{12, 2, 1};
  Words host = counting(6);
  ok(clEnqueueWriteBufferRect(s.queue, first, CL_FALSE, corner.data(), zero.data(), region.data(),
                              40, 0, 0, 0, host.data(), 0, nullptr, nullptr));
  ok(clEnqueueCopyBufferRect(s.queue, first, second, corner.data(), zero.data(), region.data(), 40,
                             0, 20, 0, 0, nullptr, nullptr));
  Words back(6);
  ok(clEnqueueReadBufferRect(s.queue, second, CL_TRUE, zero.data(), zero.data(), region.data(), 20,
                             0, 0, 0, back.data(), 0, nullptr, nullptr));
  require(back == host && s.read(second, 3) == counting(3));
}

void images() {
  const Session s;
  const Three zero{};
  const Three region{4, 4, 1};
  cl_mem pixels = s.buffer(16, CL_MEM_COPY_HOST_PTR, counting(16).data());
  cl_mem picture = s.square_image(4);
  cl_mem out = s.buffer(16);
  ok(clEnqueueCopyBufferToImage(s.queue, pixels, picture, 0, zero.data(), region.data(), 0, nullptr,
                                nullptr));
  ok(s.launch(s.kernel("pixel", out, picture), 1));
  require(s.read(out, 1) == Words{5});
  ok(clEnqueueCopyImageToBuffer(s.queue, picture, out, zero.data(), region.data(), 0, 0, nullptr,
                                nullptr));
  require(s.read(out, 16) == counting(16));
}

void buffer_images() {
  const Session s;
  cl_mem pixels = s.buffer(16, CL_MEM_COPY_HOST_PTR, counting(16).data());
  cl_image_desc shape{CL_MEM_OBJECT_IMAGE1D_BUFFER, 16, 0, 0, 0, 0, 0, 0, 0, {}};
  shape.buffer = pixels;
  cl_mem line = s.image(shape);
  cl_mem out = s.buffer(1);
  ok(s.launch(s.kernel("texel", out, line), 1));
  require(s.read(out, 1) == Words{1});
  ok(s.launch(s.kernel("twice", pixels), 16));
  ok(s.launch(s.kernel("texel", out, line), 1));
  require(s.read(out, 1) == Words{2} && s.read(pixels, 16) == counting(16, 2));
}

void fills_and_copies() {
  const Session s;
  cl_mem first = s.buffer(8);
  cl_mem second = s.buffer(8, CL_MEM_HOST_READ_ONLY);
  const cl_uint three = 3;
  ok(clEnqueueFillBuffer(s.queue, first, &three, 4, 0, 16, 0, nullptr, nullptr));
  ok(clEnqueueCopyBuffer(s.queue, first, first, 0, 16, 16, 0, nullptr, nullptr));
  ok(clEnqueueMigrateMemObjects(s.queue, 1, &first, 0, 0, nullptr, nullptr));
  ok(clEnqueueCopyBuffer(s.queue, first, second, 0, 0, 32, 0, nullptr, nullptr));
  require(s.read(second, 8) == Words(8, 3));
  require(clEnqueueWriteBuffer(s.queue, second, CL_TRUE, 0, 4, &three, 0, nullptr, nullptr) ==
          CL_INVALID_OPERATION);
}

void padded_structs() {
  const Session s;
  cl_mem bodies = s.buffer(80);
  ok(s.launch(s.kernel("bodies", bodies), 10));
  s.read(bodies, 80);
}

void user_events() {
  const Session s;
  cl_mem buffer = s.buffer(64);
  cl_event gate = clCreateUserEvent(s.context, nullptr);
  Words host(64);
  ok(clEnqueueWriteBuffer(s.queue, buffer, CL_FALSE, 0, 256, host.data(), 1, &gate, nullptr));
  ok(s.launch(s.kernel("twice", buffer), 64));
  std::iota(host.begin(), host.end(), 0);
  const std::jthread opener([&] { ok(clSetUserEventStatus(gate, CL_COMPLETE)); });
  require(s.read(buffer, 64) == counting(64, 2));
}

void callbacks() {
  static const Session s;
  static cl_mem buffer = s.buffer(64);
  static cl_kernel twice = s.kernel("twice", buffer);
  static std::atomic<bool> called = false;
  ok(s.launch(s.kernel("count", buffer), 64));
  Words host(64);
  cl_event read = nullptr;
  ok(clEnqueueReadBuffer(s.queue, buffer, CL_FALSE, 0, 256, host.data(), 0, nullptr, &read));
  ok(clSetEventCallback(
      read, CL_COMPLETE,
      [](cl_event event, cl_int /*status*/, void* /*data*/) {
        ok(clReleaseEvent(event));
        called = true;
      },
      nullptr));
  ok(clFlush(s.queue));
  while (!called) std::this_thread::yield();
  require(host == counting(64));

  called = false;
  ok(clBuildProgram(
      s.source(kernels), 0, nullptr, "",
      [](cl_program /*program*/, void* /*data*/) { called = true; }, nullptr));
  while (!called) std::this_thread::yield();
  ok(s.launch(twice, 64));
  require(s.read(buffer, 64) == counting(64, 2));
}

void out_of_order() {
  const Session s(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE);
  cl_mem buffer = s.buffer(64);
  Words host = counting(64);
  std::array<cl_event, 3> done{};
  const std::size_t items = 64;
  ok(clEnqueueWriteBuffer(s.queue, buffer, CL_FALSE, 0, 256, host.data(), 0, nullptr, done.data()));
  ok(clEnqueueNDRangeKernel(s.queue, s.kernel("twice", buffer), 1, nullptr, &items, nullptr, 1,
                            done.data(), &done[1]));
  ok(clEnqueueReadBuffer(s.queue, buffer, CL_FALSE, 0, 256, host.data(), 1, &done[1], &done[2]));
  ok(clFlush(s.queue));
  for (cl_int status = CL_QUEUED; status != CL_COMPLETE;)
    ok(clGetEventInfo(done[2], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr));
  cl_ulong end = 0;
  ok(clGetEventProfilingInfo(done[1], CL_PROFILING_COMMAND_END, sizeof end, &end, nullptr));
  require(host == counting(64, 2));
}

void threads() {
  const Session shared;
  const auto work = [](const Session& s) {
    for (int i = 0; i < 50; ++i) {
      cl_mem buffer = s.buffer(64);
      cl_kernel kernel = s.kernel("count", buffer);
      ok(s.launch(kernel, 64));
      require(s.read(buffer, 64) == counting(64));
      ok(clReleaseKernel(kernel));
      ok(clReleaseMemObject(buffer));
    }
  };
  const Session other;
  std::vector<std::jthread> all;
  for (const Session* s : {&shared, &shared, &shared, &other}) all.emplace_back(work, *s);
}

void binaries() {
  Session s;
  std::size_t bytes = 0;
  ok(clGetProgramInfo(s.program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr));
  std::vector<unsigned char> binary(bytes);
  const unsigned char* start = binary.data();
  ok(clGetProgramInfo(s.program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
  s.program = clCreateProgramWithBinary(s.context, 1, &s.device, &bytes, &start, nullptr, nullptr);
  ok(clBuildProgram(s.program, 0, nullptr, nullptr, nullptr, nullptr));
  cl_mem buffer = s.buffer(80);
  ok(s.launch(s.kernel("bodies", buffer), 10));
  s.read(buffer, 80);
  ok(s.launch(s.kernel("count", buffer), 80));
  require(s.read(buffer, 80) == counting(80));
}

void opened_loader() {
  const Session s;
  void* const loader = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
  const auto launch =
      reinterpret_cast<decltype(&clEnqueueNDRangeKernel)>(dlsym(loader, "clEnqueueNDRangeKernel"));
  require(dlsym(loader, "clNoSuchFunction") == nullptr && dlsym(RTLD_NEXT, "puts") != nullptr);
  cl_mem buffer = s.buffer(8);
  const std::size_t items = 8;
  ok(launch(s.queue, s.kernel("count", buffer), 1, nullptr, &items, nullptr, 0, nullptr, nullptr));
  require(s.read(buffer, 8) == counting(8));
}

void noise() {
  const Session s;
  Words host(1 << 22);
  cl_uint state = 1;
  for (cl_uint& word : host) word = state = state * 1664525 + 1013904223;
  cl_mem buffer = s.buffer(host.size());
  ok(clEnqueueWriteBuffer(s.queue, buffer, CL_FALSE, 0, 4 * host.size(), host.data(), 0, nullptr,
                          nullptr));
  require(s.read(buffer, host.size()) == host);
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)()> cases{{"queries", queries},
                                                {"sub_buffers", sub_buffers},
                                                {"maps", maps},
                                                {"host_pointers", host_pointers},
                                                {"rectangles", rectangles},
                                                {"images", images},
                                                {"buffer_images", buffer_images},
                                                {"padded_structs", padded_structs},
                                                {"user_events", user_events},
                                                {"callbacks", callbacks},
                                                {"out_of_order", out_of_order},
                                                {"threads", threads},
                                                {"binaries", binaries},
                                                {"opened_loader", opened_loader},
                                                {"noise", noise},
                                                {"fills_and_copies", fills_and_copies}};
  require(argc == 2 && cases.contains(argv[1]));
  cases.at(argv[1])();
  std::puts("passed");
}
