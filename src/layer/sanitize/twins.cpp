#include "layer/sanitize/twins.hpp"

#include <xxhash.h>

#include "base/cache.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "driver/binaries.hpp"
#include "driver/limits.hpp"
#include "layer/profile/counting.hpp"
#include "layer/report.hpp"
#include "layer/sanitize/macros.hpp"
#include "layer/sanitize/slots.hpp"
#include "layer/watch/breakdown.hpp"

namespace puzzler::layer {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr double instrumenter_seconds = 120;
constexpr std::uint64_t max_source_bytes = std::uint64_t{64} << 20;

fs::path instrumenter() { return prefix_folder() / "lib/puzzler/instrument"; }

/// An entry serves only this device, this driver and this build of the instrumenter.
fs::path entry_for(const Device& device, std::string_view key, std::string_view extension) {
  std::error_code missing;
  return entry_path(
      config().cache_folder,
      fmt::format("{}\n{}\n{}\n{}\n{}",
                  fs::last_write_time(instrumenter(), missing).time_since_epoch().count(),
                  ocl::ask<std::string>(device.id, CL_DEVICE_VERSION), device.real.label,
                  ocl::ask<std::string>(device.id, CL_DRIVER_VERSION), key),
      extension);
}

/// Null for a miss.
json recall(const fs::path& entry) {
  try {
    return config().cache_folder.empty() ? json() : load_entry(entry);
  } catch (const std::exception&) {
    return {};
  }
}

void remember(const fs::path& entry, const json& contents) {
  try {
    if (!config().cache_folder.empty()) store_entry(entry, contents);
  } catch (const std::exception& error) {
    if (orders() == nullptr)
      config().print(LogLevel::verbose, fmt::format("not cached: {}", error.what()));
  }
}

bool files_are_unchanged(const check::Reply& reply, const fs::path& folder) {
  return std::ranges::all_of(reply.files, [&](const auto& file) {
    if (!fs::is_regular_file(folder / file.first)) return false;
    const std::string text = File::open(folder / file.first).read_rest(max_source_bytes);
    return XXH3_64bits(text.data(), text.size()) == file.second;
  });
}

check::Reply ask_instrumenter(const check::Request& request, const std::string& folder) {
  std::string input;
  json::to_cbor(request, input);
  // It must not be given the layer, or the program's own libraries.
  return json::from_cbor(
      output_of({.words = {instrumenter()}, .environment = Words{}, .folder = folder},
                instrumenter_seconds, input));
}

std::string device_options(const std::vector<check::Unit>& units) {
  std::string kept = "-w";
  for (const std::string_view word : split(units.at(0).options, ' ')) {
    // A twin is in OpenCL C 1.2, even if its kernel is older.
    if (word == "-cl-std=CL1.0" || word == "-cl-std=CL1.1") continue;
    if (word.starts_with("-cl-") && word != "-cl-opt-disable" && word != "-cl-kernel-arg-info")
      kept += fmt::format(" {}", word);
  }
  return kept;
}

/// Of the binaries that this process has fetched, for when there is no cache.
std::map<fs::path, json>& fetched() {
  static auto* const entries = new std::map<fs::path, json>;
  return *entries;
}

}  // namespace

Twins::Twins(std::shared_ptr<Context> context, Device device, const std::vector<check::Unit>& units,
             const std::string& folder,
             const std::function<std::string(const std::string&)>& true_name)
    : context_(std::move(context)), device_(std::move(device)), options_(device_options(units)) {
  try {
    const Pause pause("counting");
    if (ocl::ask<cl_uint>(device_.id, CL_DEVICE_ADDRESS_BITS) != 64)
      fail(ErrorKind::device, "the device has 32-bit addresses");
    instrument(units, folder);
  } catch (const std::exception& error) {
    reply_ = {};
    reply_.error = error.what();
  }
  std::map<std::string, std::string> names;
  const auto rename = [&](check::SourceLine& line) {
    if (!names.contains(line.file)) names[line.file] = true_name(line.file);
    line.file = names[line.file];
  };
  for (auto& [name, kernel] : reply_.kernels) {
    for (check::Site& site : kernel.sites) std::ranges::for_each(site.lines, rename);
    std::ranges::for_each(kernel.probes.lines, rename);
  }
}

void Twins::instrument(const std::vector<check::Unit>& units, const std::string& folder) {
  check::Request request{units, ocl::ask<std::string>(device_.id, CL_DEVICE_EXTENSIONS)};
  std::string key;
  json::to_cbor(request, key);
  const fs::path entry = entry_for(device_, key, "instrumented");
  if (const json saved = recall(entry); !saved.is_null()) {
    reply_ = saved;
    if (files_are_unchanged(reply_, folder)) return;
  }
  for (reply_ = ask_instrumenter(request, folder); !reply_.questions.empty();
       reply_ = ask_instrumenter(request, folder)) {
    const ocl::ProgramHandle probe = build(macro_probe(reply_.questions));
    request.macros.merge(read_macros(context_->handle, context_->own_queue(device_.id), probe.get(),
                                     reply_.questions));
  }
  if (reply_.error.empty()) remember(entry, reply_);
}

std::shared_ptr<Twins> Twins::of_binary(const std::shared_ptr<Context>& context,
                                        const Device& device, std::string_view binary) {
  const fs::path entry = entry_for(device, binary, "fetched");
  const json saved = fetched().contains(entry) ? fetched()[entry] : recall(entry);
  if (saved.is_null()) return nullptr;
  std::shared_ptr<Twins> twins(new Twins(context, device));
  twins->reply_ = saved.at("reply");
  twins->options_ = saved.at("options");
  return twins;
}

void Twins::keep_for(std::string_view binary) const {
  const fs::path entry = entry_for(device_, binary, "fetched");
  remember(entry, fetched()[entry] = {{"reply", reply_}, {"options", options_}});
}

const check::InstrumentedKernel& Twins::plan(const std::string& name) const {
  const auto found = reply_.kernels.find(name);
  if (found == reply_.kernels.end())
    throw Error(ErrorKind::build,
                reply_.error.empty() ? "Clang did not find it in the source" : reply_.error);
  if (!found->second.refusal.empty()) throw Error(ErrorKind::build, found->second.refusal);
  return found->second;
}

ocl::ProgramHandle Twins::build(const std::string& source) const {
  const fs::path entry = entry_for(device_, options_ + source, "program");
  if (const json saved = recall(entry); saved.is_binary()) {
    if (auto program =
            ocl::build_binary(context_->handle, device_.id, saved.get_binary(), options_))
      return program;
  }
  ocl::ProgramHandle program = ocl::create_program(context_->handle, source);
  if (clBuildProgram(program.get(), 1, &device_.id, options_.c_str(), nullptr, nullptr) !=
      CL_SUCCESS) {
    fail(ErrorKind::build, "the driver does not compile its instrumented form: {}",
         shorten(ocl::build_log(program.get(), device_.id), 300));
  }
  if (config().cache_folder.empty()) return program;
  if (const auto binary = ocl::binary_of(program.get(), device_.id); !binary.empty())
    remember(entry, json::binary(binary));
  return program;
}

/// With no name, it has every kernel.
cl_program Twins::program_for(const std::string& name, const Variant& variant) {
  const check::Checks& checks = config().sanitize;
  const std::string group =
      variant.group ? fmt::format("__attribute__((reqd_work_group_size({}, {}, {})))",
                                  (*variant.group)[0], (*variant.group)[1], (*variant.group)[2])
                    : "";
  std::string macros = fmt::format("#define PZ_GROUP {}\n", group);
  for (const auto& [macro, value] : {std::pair{"RACES", checks_races(device_)},
                                     {"UNINIT", checks.uninit},
                                     {"ARITH", checks.arith},
                                     {"COUNTS", counting()},
                                     {"IS_CPU", device_.is_cpu},
                                     {"GROUPS", variant.has_room_for_groups},
                                     {"ALIASED", variant.is_aliased}}) {
    macros += fmt::format("#define PZ_{} {:d}\n", macro, value);
  }
  const std::string key = fmt::format("{}{:d}{}", macros, variant.is_crowded, name);
  if (!builds_.contains(key)) {
    std::string source = macros + reply_.prelude;
    for (const auto& [each, kernel] : reply_.kernels) {
      if (name.empty() || each == name)
        source += fmt::format("#define PZ_NEAR {:d}\n{}#undef PZ_NEAR\n",
                              !variant.is_crowded && is_usually_near(kernel, device_), kernel.text);
    }
    try {
      builds_.try_emplace(key, build(source), "");
    } catch (const Error& error) {
      builds_.try_emplace(key, nullptr, error.what());
    }
  }
  const auto& [program, failure] = builds_.at(key);
  if (!program && !name.empty()) throw Error(ErrorKind::build, failure);
  return program.get();
}

void Twins::prepare() {
  if (!reply_.kernels.empty()) program_for("", {});
}

ocl::KernelHandle Twins::create(const std::string& name, const Variant& variant) {
  const bool is_usual = !counting() && !variant.is_aliased && variant.has_room_for_groups &&
                        !variant.is_crowded && !variant.group;
  cl_program all = is_usual ? program_for("", variant) : nullptr;
  return ocl::create_kernel(all != nullptr ? all : program_for(name, variant), "pz_kernel_" + name);
}

}  // namespace puzzler::layer
