// How fast fields are written to, and read from, a file in memory.
#include <cmath>
#include <numeric>

#include "bench/harness.hpp"
#include "model/wire_reader.hpp"
#include "model/wire_writer.hpp"

namespace puzzler::bench {
namespace {

template <class T>
void time_field(std::string_view what, T& value, bool (*same)(const T&, const T&)) {
  File file = File::in_memory("the file");
  double write = INFINITY;
  double read = INFINITY;
  for (int round = 0; round < 3; ++round) {
    file.seek(0);
    write = std::min(write, seconds_of([&] {
                       WireWriter writer(file);
                       writer.write({what, &value});
                       writer.flush();
                     }));
    file.seek(0);
    T copy;
    read = std::min(read, seconds_of([&] { WireReader(file).read({what, &copy}); }));
    if (!same(copy, value)) fail(ErrorKind::mismatch, "{} changed on the way", what);
  }
  file.seek(0);
  const double gigabytes = static_cast<double>(file.bytes_left().value_or(0)) * 1e-9;
  fmt::print("{:<24} {:.2f} GB: write {:.1f} GB/s, read {:.1f} GB/s\n", what, gigabytes,
             gigabytes / write, gigabytes / read);
}

}  // namespace
}  // namespace puzzler::bench

int main() {
  using namespace puzzler;
  Lists lists{{0}, List<std::uint32_t>(std::size_t{1} << 27)};
  std::iota(lists.items.begin(), lists.items.end(), 0);
  for (std::size_t end = 16; end <= lists.items.size(); end += 16) lists.offsets.push_back(end);
  bench::time_field<List<std::uint32_t>>("list<u32>", lists.items,
                                         [](const auto& a, const auto& b) { return a == b; });
  bench::time_field<Lists>("list<list<u32>> of 16", lists, [](const Lists& a, const Lists& b) {
    return a.items == b.items && a.offsets == b.offsets;
  });
}
