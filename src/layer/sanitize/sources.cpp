#include "layer/sanitize/sources.hpp"

#include <unistd.h>

#include <filesystem>

#include "base/file.hpp"
#include "driver/binaries.hpp"
#include "layer/report.hpp"
#include "layer/sanitize/twins.hpp"

namespace puzzler::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_files_tried = 2000;

template <class T>
T ask(cl_program program, cl_program_info name) {
  return ocl::query<T>("clGetProgramInfo", clGetProgramInfo, program, name);
}

bool is_wanted() { return instrumenting() && call().label == nullptr; }

/// The driver gets only text. A file with just that text, in or near the current folder, is taken
/// to be where it came from.
std::string name_of_source(const std::string& text) {
  std::error_code ignored;
  std::size_t tried = 0;
  for (fs::recursive_directory_iterator
           entry(".", fs::directory_options::skip_permission_denied, ignored),
       end;
       entry != end && ++tried < max_files_tried; entry.increment(ignored)) {
    if (entry.depth() > 1 || entry->path().filename().native().starts_with('.'))
      entry.disable_recursion_pending();
    if (entry->is_regular_file(ignored) && entry->file_size(ignored) == text.size() &&
        access(entry->path().c_str(), R_OK) == 0 &&
        File::open(entry->path()).read_rest(text.size()) == text) {
      return entry->path().lexically_normal();
    }
  }
  return std::string(check::main_source);
}

std::string_view as_text(const unsigned char* bytes, std::size_t count) {
  return {reinterpret_cast<const char*>(bytes), count};
}

}  // namespace

bool keep_source(cl_program program, const Headers& headers) {
  if (!is_wanted()) return false;
  const std::shared_ptr<Program> known = record_of(program);
  attempt("the inside of some kernels", [&] {
    check::Unit unit{ask<std::string>(program, CL_PROGRAM_SOURCE), known->options.value_or("")};
    for (cl_uint i = 0; i < headers.count; ++i)
      unit.headers[headers.names[i]] = ask<std::string>(headers.programs[i], CL_PROGRAM_SOURCE);
    if (!unit.text.empty()) known->units = {unit};
  });
  return !known->units.empty();
}

bool join_sources(cl_program linked, std::span<const cl_program> inputs) {
  std::vector<check::Unit> all;
  for (cl_program input : inputs) {
    const std::vector<check::Unit> units = record_of(input)->units;
    if (units.empty()) return false;
    all.insert(all.end(), units.begin(), units.end());
  }
  record_of(linked)->units = all;
  return is_wanted();
}

void make_twins(cl_program program) {
  const std::shared_ptr<Program> known = record_of(program);
  const auto true_name = [&](const std::string& file) {
    return file == check::main_source && known->units.size() == 1
               ? name_of_source(known->units[0].text)
               : file;
  };
  attempt("the inside of some kernels", [&] {
    const std::shared_ptr<Context> context =
        record_of(ask<cl_context>(program, CL_PROGRAM_CONTEXT));
    for (cl_device_id device : ocl::devices_of(program))
      known->twins[device] =
          std::make_shared<Twins>(context, device_of(device), known->units, ".", true_name);
  });
}

void keep_twins(cl_program program, const unsigned char* const* binaries) {
  if (!is_wanted()) return;
  const std::shared_ptr<Program> known = record_of(program);
  attempt("the inside of some saved kernels", [&] {
    const auto sizes = ask<std::vector<std::size_t>>(program, CL_PROGRAM_BINARY_SIZES);
    const std::vector<cl_device_id> devices = ocl::devices_of(program);
    for (std::size_t i = 0; i < std::min(sizes.size(), devices.size()); ++i) {
      if (binaries[i] != nullptr && known->twins[devices[i]])
        known->twins[devices[i]]->keep_for(as_text(binaries[i], sizes[i]));
    }
  });
}

void recall_twins(Program& program, cl_context context, cl_device_id device,
                  std::span<const unsigned char> binary) {
  if (is_wanted())
    program.twins[device] = Twins::of_binary(record_of(context), device_of(device),
                                             as_text(binary.data(), binary.size()));
}

}  // namespace puzzler::layer
