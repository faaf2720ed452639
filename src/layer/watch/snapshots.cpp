#include "layer/watch/snapshots.hpp"

#include <set>

#include "base/file.hpp"
#include "base/text.hpp"
#include "check/saves.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {
namespace {

constexpr std::uint64_t max_files = 1000;
constexpr std::uint64_t bytes_at_a_time = std::uint64_t{64} << 20;

struct Progress {
  std::uint64_t launches = 0;
  std::uint64_t files = 0;
  std::set<std::string, std::less<>> granted;
  std::set<std::string> names;
};

Progress& progress() {
  static auto* const kept = new Progress;
  return *kept;
}

/// A buffer with an element for each work-item takes the launch's shape. A vector's lanes, or a
/// struct's bytes, are the last axis.
std::string header_for(const check::Buffer& buffer, const check::Parameter& parameter,
                       const check::Shape& shape) {
  using detail::ValueType;
  const bool is_whole = parameter.bytes > 0 && buffer.bytes % parameter.bytes == 0;
  const std::uint64_t element = is_whole ? parameter.bytes : 1;
  const ValueType scalar = is_whole && parameter.scalar.bytes > 0
                               ? parameter.scalar
                               : ValueType{ValueType::unsigned_integer, 1};
  std::string axes = fmt::format("{}, ", buffer.bytes / element);
  if (shape.dimensions > 1 && check::volume(shape.items) == buffer.bytes / element) {
    axes.clear();
    for (unsigned d = shape.dimensions; d-- > 0;) axes += fmt::format("{}, ", shape.items[d]);
  }
  if (element > scalar.bytes) axes += std::to_string(element / scalar.bytes);
  const char kind = scalar.kind == ValueType::real             ? 'f'
                    : scalar.kind == ValueType::signed_integer ? 'i'
                                                               : 'u';
  constexpr std::uint8_t length = 128 - 10;
  return std::string("\x93NUMPY\1\0", 8) + std::string{length, 0} +
         fmt::format("{:<{}}\n",
                     fmt::format("{{'descr': '<{}{}', 'fortran_order': False, 'shape': ({}), }}",
                                 kind, scalar.bytes, axes),
                     length - 1);
}

void save(const Command& launch, Memory& memory, const std::string& header,
          const std::string& path) {
  if (++progress().files > max_files)
    return report_note(
        {}, "saves",
        fmt::format("--save stops at {} files; add @KERNEL or @NUMBER to choose fewer", max_files));
  try {
    if (!launch.is_prompt) fail(ErrorKind::launch, "the launch was held up by a user event");
    File file = File::create(path);
    file.write(header);
    cl_command_queue queue = memory.context->own_queue(launch.queue->device.id);
    const Memory& root = memory.root();
    // The hidden buffer can be read whatever the program's flags say.
    cl_mem source = root.guards ? root.guards->whole() : root.handle;
    const std::uint64_t start = memory.origin + (root.guards ? root.guards->layout().front : 0);
    for (std::uint64_t at = 0; at < memory.buffer.bytes; at += bytes_at_a_time) {
      const auto bytes = read_bytes(
          queue, source, {start + at, std::min(bytes_at_a_time, memory.buffer.bytes - at)});
      file.write(std::as_bytes(std::span(bytes)));
    }
    config().print(LogLevel::info, "saved " + path);
  } catch (const Error& error) {
    report_note({}, path, fmt::format("{} was not saved: {}", path, error.what()));
  }
}

std::string file_word(std::string word) {
  std::ranges::replace_if(
      word, [](unsigned char each) { return std::isalnum(each) == 0; }, '_');
  return word;
}

}  // namespace

void restart_snapshots() { progress() = {}; }

void take_snapshots(Command& launch, const Kernel& kernel, const check::Shape& shape) {
  const Piece* const piece = call().label != nullptr ? call().label->piece : nullptr;
  if (config().saves.empty() || (piece != nullptr && !piece->is_last)) return;
  const std::string number = std::to_string(++progress().launches);
  const check::Shape whole{shape.dimensions, piece != nullptr ? piece->items : shape.items,
                           shape.group};
  std::set<std::string> paths;
  for (std::size_t i = 0; i < kernel.arguments.size(); ++i) {
    const std::shared_ptr<Memory> memory = kernel.arguments[i].buffer();
    if (!memory || memory->is_image) continue;
    const check::Parameter parameter =
        kernel.parameter(i) != nullptr ? *kernel.parameter(i) : check::Parameter("", "", {});
    progress().names.insert(memory->buffer.name);
    for (const check::Save& wish : check::parse_saves(config().saves)) {
      if ((wish.buffer != memory->buffer.name && wish.buffer != parameter.name) ||
          (!wish.when.empty() && wish.when != number && wish.when != kernel.name)) {
        continue;
      }
      progress().granted.emplace(wish.text);
      const std::string path = fmt::format("{}.{:0>4}.{}.npy", file_word(std::string(wish.buffer)),
                                           number, file_word(kernel.name));
      if (!paths.insert(path).second) continue;
      launch.afterwards.emplace_back(
          [=, &launch, header = header_for(memory->buffer, parameter, whole)] {
            save(launch, *memory, header, path);
          });
    }
  }
}

void report_missed_snapshots() {
  if (progress().launches == 0) return;
  for (const check::Save& wish : check::parse_saves(config().saves)) {
    if (progress().granted.contains(wish.text)) continue;
    report_note(
        {}, wish.text,
        fmt::format("--save {} matched nothing. There were {} launches, whose buffers were {}",
                    wish.text, progress().launches,
                    join({progress().names.begin(), progress().names.end()}, ", ")));
  }
}

}  // namespace puzzler::layer
