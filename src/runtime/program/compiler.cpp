#include "runtime/program/compiler.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "check/instrumented.hpp"
#include "driver/binaries.hpp"
#include "host/machine.hpp"
#include "layer/layer.hpp"
#include "puzzler/log.hpp"
#include "runtime/program/call_graph.hpp"

namespace puzzler::ocl {
namespace {

std::string options_for(const Hardware& hardware, const KernelSource& source) {
  // The optimiser would fold away reads of uninitialised variables before Oclgrind saw them.
  return fmt::format(
      "-cl-kernel-arg-info -D PUZZLER_NVIDIA_SM={} -D PUZZLER_IS_CPU={:d} -D "
      "PUZZLER_IS_OCLGRIND={:d} {} {}",
      hardware.info.nvidia_sm, hardware.is_cpu && !hardware.is_oclgrind, hardware.is_oclgrind,
      hardware.is_oclgrind ? "-cl-opt-disable" : "", source.options);
}

std::string_view advice_on(std::string_view log) {
  if (log.find("Parsing error near '}'") != std::string_view::npos) {
    return "\nNVIDIA's compiler fails this way on a kernel without parameters: give it one.";
  }
  for (const char* name :
       {"LaunchRange", "in_range", "item_index", "item_count", "group_index", "group_count"}) {
    if (log.find(fmt::format("redefinition of '{}'", name)) != std::string_view::npos ||
        log.find(fmt::format("conflicting types for '{}'", name)) != std::string_view::npos ||
        (log.find("typedef redefinition") != std::string_view::npos &&
         log.find(fmt::format("'{}'", name)) != std::string_view::npos)) {
      return "\npuzzler itself defines LaunchRange, in_range, item_index, item_count, group_index "
             "and group_count.";
    }
  }
  return {};
}

bool any_splittable(const Signatures& signatures) {
  return std::ranges::any_of(signatures, [](const auto& kernel) {
    return !kernel.second.empty() && kernel.second.front().type_name == "LaunchRange";
  });
}

/// PoCL's compiler throws when it runs out of memory, and leaves the program locked for good.
cl_int build(ProgramHandle& program, const Hardware& hardware, const std::string& options) {
  try {
    return clBuildProgram(program.get(), 1, &hardware.id, options.c_str(), nullptr, nullptr);
  } catch (const std::bad_alloc&) {
    [[maybe_unused]] cl_program abandoned = program.release();
    fail(ErrorKind::memory, "the compiler of {} ran out of host memory.{}", hardware.label(),
         advice_on_address_space());
  }
}

Compiled build_source(cl_context context, const Hardware& hardware, const KernelSource& source) {
  const SourceTree tree(source);
  const std::string options = options_for(hardware, source);
  const std::string all_options = tree.include_options() + " " + options;
  Compiled compiled{create_program(context, tree.text()), {}};
  // Unless it is told, PoCL takes a later language than other drivers do.
  const bool is_held_back =
      hardware.is_pocl && !source.users_text.empty() && options.find("-cl-std=") == options.npos;
  cl_int status =
      build(compiled.program, hardware, all_options + (is_held_back ? " -cl-std=CL1.2" : ""));
  if (is_held_back && status == CL_BUILD_PROGRAM_FAILURE) {
    compiled.facts.log_as_1_2 = relocate(source, build_log(compiled.program.get(), hardware.id));
    compiled.program = create_program(context, tree.text());
    status = build(compiled.program, hardware, all_options);
  }
  if (status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE) {
    fail_call(status, "clBuildProgram",
              fmt::format("{} with the options {}", source.path, quote(source.options)));
  }
  const std::string log = relocate(source, build_log(compiled.program.get(), hardware.id));
  if (status != CL_SUCCESS) {
    fail(ErrorKind::build, "{} does not compile for {}: clBuildProgram gave {}\n{}{}", source.path,
         hardware.label(), status_name(status), log, advice_on(log));
  }
  compiled.facts.log = log;
  if (may_have_piece_calls(source)) compiled.facts.piece_calls.reset();
  const layer::Unwatched unwatched;
  compiled.facts.signatures = read_signatures(compiled.program.get(), hardware.id, all_options);
  if (!compiled.facts.piece_calls && any_splittable(compiled.facts.signatures))
    compiled.facts.piece_calls = find_piece_calls(tree, options);
  if (may_skip_barriers(source))
    compiled.facts.skipped_barriers = find_skipped_barriers(source, tree, options);
  return compiled;
}

/// The layer saw no source if the program came from the cache, and could not find its files.
void show_source(cl_program program, const Hardware& hardware, const KernelSource& source) {
  const SourceTree tree(source);
  layer::show_source(
      program, hardware.id,
      {.text = tree.from_inside(tree.text()),
       .options = tree.from_inside(tree.include_options()) + " " + options_for(hardware, source),
       .folder = tree.folder(),
       .true_name = [&](const std::string& file) {
         return file.starts_with('<') ? std::string(check::prelude_name)
                                      : relocate(source, tree.root() + "/" + file);
       }});
}

Compiled load_or_build(cl_context context, const Hardware& hardware, const KernelSource& source) {
  // Oclgrind needs the source for its line numbers.
  const bool cached =
      !source.cache_folder.empty() && source.is_fingerprint_whole && !hardware.is_oclgrind;
  const std::filesystem::path entry = cache_path(
      source.cache_folder, hardware,
      fmt::format("{}{}\n{}\n{}", built_in_kernels().at("prelude.cl").text, source.path,
                  source.fingerprint,
                  may_have_piece_calls(source) || may_skip_barriers(source) ? clang_program() : ""),
      options_for(hardware, source));

  if (std::optional<CachedProgram> saved = cached ? load_program(entry) : std::nullopt) {
    if (ProgramHandle program =
            build_binary(context, hardware.id, saved->binary, options_for(hardware, source))) {
      log_line(LogLevel::verbose, "loaded {} from the program cache", source.path);
      return {std::move(program), std::move(saved->facts)};
    }
  }

  Compiled compiled = build_source(context, hardware, source);
  log_line(LogLevel::verbose, "built {} from source", source.path);
  if (hardware.is_pocl) {
    log_line(LogLevel::info,
             "PoCL finishes compiling new kernels as they launch, so this solve will be slower "
             "than the next");
  }
  if (cached) {
    const CachedProgram fresh{binary_of(compiled.program.get(), hardware.id), compiled.facts};
    if (!fresh.binary.empty()) store_program(entry, fresh);
  }
  return compiled;
}

/// The compiler only warns, and then the kernel and the host code would have different values.
void refuse_redefinition(const KernelSource& source, std::string_view log) {
  for (const std::string& name : source.parameters) {
    if (log.find(fmt::format("'{}' macro redefined", name)) == std::string_view::npos) continue;
    fail(ErrorKind::build,
         "{0} overrides the parameter {1}: put its #define between #ifndef {1} and #endif",
         source.path, name);
  }
}

}  // namespace

Compiled compile(cl_context context, const Hardware& hardware, const KernelSource& source) {
  const layer::Label label{source.path, {}};
  const layer::Labelled labelled(label);
  Compiled compiled = load_or_build(context, hardware, source);
  const std::string& log = compiled.facts.log;
  refuse_redefinition(source, log);
  if (!log.empty()) {
    log_line(has_warnings(log) && !source.users_text.empty() ? LogLevel::info : LogLevel::verbose,
             "building {}:\n{}", source.path, log);
  }
  if (!compiled.facts.log_as_1_2.empty()) {
    layer::warn(
        fmt::format("{} builds here, but is not OpenCL C 1.2, so other drivers may refuse it:\n{}",
                    source.path, trim(compiled.facts.log_as_1_2)));
  }
  layer::name_program(compiled.program.get(), compiled.facts.signatures,
                      [source](const check::Place& place) { return quote_line(source, place); });
  if (layer::instrumenting()) show_source(compiled.program.get(), hardware, source);
  return compiled;
}

}  // namespace puzzler::ocl
