// `sanitized CASE wrong` has a fault that only --sanitize finds, and that depends on what the host
// did. `sanitized CASE right` is its twin.
#include <algorithm>
#include <cstring>
#include <fstream>
#include <iterator>

#include "tests/programs/common.hpp"

namespace {

using Words = std::vector<cl_uint>;
using Three = std::array<std::size_t, 3>;

/// Loads the first 16 words.
void use(const Session& s, cl_mem buffer) { ok(s.launch(s.kernel("twice", buffer), 16)); }

void write(const Session& s, cl_mem buffer, std::size_t first, std::size_t words) {
  ok(clEnqueueWriteBuffer(s.queue, buffer, CL_TRUE, 4 * first, 4 * words, Words(words).data(), 0,
                          nullptr, nullptr));
}

void copy(const Session& s, cl_mem from, cl_mem to, std::size_t first, std::size_t words) {
  ok(clEnqueueCopyBuffer(s.queue, from, to, 4 * first, 0, 4 * words, 0, nullptr, nullptr));
}

cl_mem part_of(cl_mem whole, std::size_t first, std::size_t words) {
  const cl_buffer_region region{4 * first, 4 * words};
  return clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
}

void launches(Session& s, bool wrong) {
  cl_mem buffer = s.buffer(32);
  ok(s.launch(s.kernel("count", buffer), 16 - wrong));
  use(s, buffer);
}

void writes(Session& s, bool wrong) {
  cl_mem buffer = s.buffer(32);
  write(s, buffer, 0, 5);
  write(s, buffer, 5 + wrong, 11);
  use(s, buffer);
}

void fills(Session& s, bool wrong) {
  cl_mem buffer = s.buffer(32);
  const cl_uchar byte = 1;
  ok(clEnqueueFillBuffer(s.queue, buffer, &byte, 1, 0, 64 - wrong, 0, nullptr, nullptr));
  use(s, buffer);
}

/// To copy what is unwritten is no fault, but the copy is unwritten too.
void copies(Session& s, bool wrong) {
  cl_mem from = s.buffer(64);
  cl_mem to = s.zeroes(32);
  ok(s.launch(s.kernel("count", from), 24 - wrong));
  copy(s, from, to, 8, 32);
  use(s, to);
}

void maps(Session& s, bool wrong) {
  cl_mem buffer = s.buffer(32);
  auto* const host = static_cast<cl_uint*>(clEnqueueMapBuffer(
      s.queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, 128, 0, nullptr, nullptr, nullptr));
  std::fill_n(host, 16 - wrong, 1);
  ok(clEnqueueUnmapMemObject(s.queue, buffer, host, 0, nullptr, nullptr));
  use(s, buffer);
}

/// Two rows of 8 words, whose last column is a rectangle of its own.
void rectangles(Session& s, bool wrong) {
  cl_mem from = s.buffer(32);
  cl_mem to = s.buffer(32);
  const auto write_rectangle = [&](Three corner, Three region) {
    ok(clEnqueueWriteBufferRect(s.queue, from, CL_TRUE, corner.data(), Three{}.data(),
                                region.data(), 64, 0, 0, 0, Words(16).data(), 0, nullptr, nullptr));
  };
  write_rectangle({0, 0, 0}, {28, 2, 1});
  write_rectangle({28, 0, 0}, {4, wrong ? 1U : 2U, 1});
  ok(clEnqueueCopyBufferRect(s.queue, from, to, Three{}.data(), Three{}.data(),
                             Three{32, 2, 1}.data(), 64, 0, 32, 0, 0, nullptr, nullptr));
  use(s, to);
}

void written_parts(Session& s, bool wrong) {
  cl_mem whole = s.buffer(2048);
  write(s, whole, 1024 + wrong, 16);
  use(s, part_of(whole, 1024, 16));
}

/// The stray element is inside the parent.
void short_parts(Session& s, bool wrong) { use(s, part_of(s.zeroes(2048), 1024, 16 - wrong)); }

void offsets(Session& s, bool wrong) {
  const std::size_t first = 1000 + wrong;
  const std::size_t items = 24;
  ok(clEnqueueNDRangeKernel(s.queue, s.kernel("count", s.buffer(1024)), 1, &first, &items, nullptr,
                            0, nullptr, nullptr));
}

/// The launch cannot run until long after its enqueue has returned.
void held_up(Session& s, bool wrong) {
  cl_event gate = clCreateUserEvent(s.context, nullptr);
  ok(clEnqueueBarrierWithWaitList(s.queue, 1, &gate, nullptr));
  use(s, s.zeroes(16 - wrong));
  ok(clSetUserEventStatus(gate, CL_COMPLETE));
}

void linked(Session& s, bool wrong) {
  cl_program header = s.source("uint next(global const uint* values, size_t i);");
  const char* name = "next.h";
  const std::array parts{
      s.source("#include \"next.h\"\nkernel void shift(global const uint* in, global uint* out) {\n"
               "  out[get_global_id(0)] = next(in, get_global_id(0));\n}"),
      s.source("uint next(global const uint* values, size_t i) { return values[i + STEP]; }")};
  ok(clCompileProgram(parts[0], 0, nullptr, "", 1, &header, &name, nullptr, nullptr));
  ok(clCompileProgram(parts[1], 0, nullptr, "-DSTEP=2", 0, nullptr, nullptr, nullptr, nullptr));
  s.program = clLinkProgram(s.context, 0, nullptr, "", 2, parts.data(), nullptr, nullptr, nullptr);
  ok(s.launch(s.kernel("shift", s.zeroes(18 - wrong), s.buffer(16)), 16));
}

/// The first run saves a binary as $BINARY, and every run launches what is in that file.
void saved(Session& s, bool wrong) {
  const char* const path = std::getenv("BINARY");
  require(path != nullptr);
  std::size_t bytes = 0;
  if (!std::ifstream(path)) {
    cl_program program =
        s.source("kernel void twice(global uint* v) { v[get_global_id(0)] *= 2; }");
    ok(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    ok(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr));
    std::string binary(bytes, 0);
    char* start = binary.data();
    ok(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
    std::ofstream(path) << binary;
  }
  std::ifstream file(path);
  const std::vector<unsigned char> binary(std::istreambuf_iterator<char>(file), {});
  const unsigned char* start = binary.data();
  bytes = binary.size();
  s.program = clCreateProgramWithBinary(s.context, 1, &s.device, &bytes, &start, nullptr, nullptr);
  ok(clBuildProgram(s.program, 0, nullptr, "", nullptr, nullptr));
  use(s, s.zeroes(16 - wrong));
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Session&, bool)> cases{{"launches", launches},
                                                              {"writes", writes},
                                                              {"fills", fills},
                                                              {"copies", copies},
                                                              {"maps", maps},
                                                              {"rectangles", rectangles},
                                                              {"written_parts", written_parts},
                                                              {"short_parts", short_parts},
                                                              {"offsets", offsets},
                                                              {"held_up", held_up},
                                                              {"linked", linked},
                                                              {"saved", saved}};
  require(argc == 3 && cases.contains(argv[1]));
  Session session;
  cases.at(argv[1])(session, std::strcmp(argv[2], "wrong") == 0);
  ok(clFinish(session.queue));
}
