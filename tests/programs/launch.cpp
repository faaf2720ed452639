// launch FILE.cl [OPTIONS [KERNEL]] builds a file and makes the launches that its comments ask for:
//
//   // run KERNEL ITEMS GROUP ARGUMENT...
//
// ITEMS and GROUP are like 64 or 8x8, and a group of 0 leaves it to the driver. An argument is a
// number; null; image or target; =N, for argument N again; or a letter and a number of words:
//
//   f random floats   u random numbers below 256   z zeros   l local memory
//   e unwritten, and read back   s unwritten, and not read back
//
// It prints a hash of the buffers after each launch.
#include <bit>
#include <fstream>
#include <random>
#include <sstream>

#include "tests/programs/common.hpp"

namespace {

std::vector<std::size_t> sides_of(const std::string& text) {
  std::vector<std::size_t> sides;
  std::istringstream words(text);
  for (std::string side; std::getline(words, side, 'x');) sides.push_back(std::stoul(side));
  return sides;
}

std::vector<cl_uint> contents(char sort, std::size_t words) {
  std::vector<cl_uint> values(words);
  std::minstd_rand random(words);
  for (cl_uint& value : values) {
    if (sort != 'z') value = random() % 256;
    if (sort == 'f') value = std::bit_cast<cl_uint>(static_cast<float>(value) / 16 - 4);
  }
  return values;
}

struct Arguments {
  void add(const Session& session, cl_kernel kernel, const std::string& word) {
    const cl_uint index = all.size();
    cl_mem& memory = all.emplace_back();
    if (word[0] == 'l')
      return ok(clSetKernelArg(kernel, index, 4 * std::stoul(word.substr(1)), nullptr));
    if (word[0] == '-' || std::isdigit(word[0]) != 0) {
      const cl_int number = std::stoi(word);
      return ok(clSetKernelArg(kernel, index, sizeof number, &number));
    }
    if (word[0] == '=') {
      memory = all.at(std::stoul(word.substr(1)));
    } else if (word == "image" || word == "target") {
      const std::array<std::size_t, 3> origin{}, region{8, 8, 1};
      memory = session.square_image(8);
      ok(clEnqueueWriteImage(session.queue, memory, CL_TRUE, origin.data(), region.data(), 0, 0,
                             contents('u', 64).data(), 0, nullptr, nullptr));
    } else if (word != "null") {
      const std::size_t words = std::stoul(word.substr(1));
      memory = word[0] == 'e' || word[0] == 's'
                   ? session.buffer(words)
                   : session.buffer(words, CL_MEM_COPY_HOST_PTR, contents(word[0], words).data());
      owned.push_back(memory);
      if (word[0] != 's') results.emplace_back(memory, words);
    }
    ok(clSetKernelArg(kernel, index, sizeof(cl_mem), &memory));
  }

  std::vector<cl_mem> all;
  std::vector<cl_mem> owned;
  std::vector<std::pair<cl_mem, std::size_t>> results;
};

void run(const Session& session, const std::string& name, std::istream& words) {
  std::string items;
  std::string group;
  words >> items >> group;
  cl_kernel kernel = session.kernel(name.c_str());
  Arguments arguments;
  for (std::string word; words >> word;) arguments.add(session, kernel, word);
  ok(clEnqueueNDRangeKernel(session.queue, kernel, sides_of(items).size(), nullptr,
                            sides_of(items).data(), group == "0" ? nullptr : sides_of(group).data(),
                            0, nullptr, nullptr));
  cl_ulong hash = 0;
  for (const auto& [memory, count] : arguments.results) {
    for (const cl_uint word : session.read(memory, count)) hash = (hash ^ word) * 0x100000001b3 + 1;
  }
  for (cl_mem memory : arguments.owned) ok(clReleaseMemObject(memory));
  std::printf("%s %016lx\n", name.c_str(), hash);
}

}  // namespace

int main(int count, char** words) {
  require(count > 1);
  std::stringstream file;
  file << std::ifstream(words[1]).rdbuf();
  Session session;
  session.program = session.source(file.str().c_str());
  ok(clBuildProgram(session.program, 1, &session.device, count > 2 ? words[2] : "", nullptr,
                    nullptr));
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with("// run ")) continue;
    std::istringstream rest(line.substr(7));
    std::string name;
    rest >> name;
    if (count < 4 || name == words[3]) run(session, name, rest);
  }
}
