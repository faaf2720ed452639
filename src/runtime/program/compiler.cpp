#include "runtime/program/compiler.hpp"

#include "base/text.hpp"
#include "host/settings.hpp"
#include "layer/oclgrind.hpp"
#include "puzzler/log.hpp"
#include "runtime/program/program_cache.hpp"

namespace puzzler::ocl {
namespace {

std::string options_for(const Hardware& hardware, const KernelSource& source) {
  // The optimiser would fold away reads of uninitialised variables before Oclgrind saw them.
  return fmt::format("-cl-kernel-arg-info -D PUZZLER_NVIDIA_SM={} {} {}", hardware.info.nvidia_sm,
                     is_oclgrind(hardware) ? "-cl-opt-disable" : "", source.options);
}

cl_int build(const ProgramHandle& program, const Hardware& hardware, const KernelSource& source) {
  return clBuildProgram(program.get(), 1, &hardware.id, options_for(hardware, source).c_str(),
                        nullptr, nullptr);
}

std::string_view advice_on(std::string_view log) {
  if (log.find("Parsing error near '}'") != std::string_view::npos) {
    return "\nNVIDIA's compiler fails this way on a kernel without parameters: give it one.";
  }
  if (log.find("conflicting types") != std::string_view::npos ||
      log.find("redefinition") != std::string_view::npos) {
    return "\npuzzler itself defines LaunchRange, in_range, item_index, item_count, group_index "
           "and group_count.";
  }
  return {};
}

ProgramHandle build_source(cl_context context, const Hardware& hardware,
                           const KernelSource& source) {
  const std::string text = source.with_prelude();
  const char* start = text.c_str();
  cl_int status = CL_SUCCESS;
  ProgramHandle program(clCreateProgramWithSource(context, 1, &start, nullptr, &status));
  check(status, "clCreateProgramWithSource");

  status = build(program, hardware, source);
  if (status != CL_SUCCESS && status != CL_BUILD_PROGRAM_FAILURE) {
    fail_call(status, "clBuildProgram",
              fmt::format("{} with the options {}", source.path, quote(source.options)));
  }
  const std::string log =
      source.relocate(trim(query<std::string>("clGetProgramBuildInfo", clGetProgramBuildInfo,
                                              program.get(), hardware.id, CL_PROGRAM_BUILD_LOG)));
  if (status != CL_SUCCESS) {
    fail(ErrorKind::build, "{} does not compile for {}: clBuildProgram gave {}\n{}{}", source.path,
         hardware.label(), status_name(status), log, advice_on(log));
  }
  if (!log.empty()) log_line(LogLevel::verbose, "building {}:\n{}", source.path, log);
  return program;
}

/// Null if the driver will not take the binary.
ProgramHandle build_binary(cl_context context, const Hardware& hardware, const KernelSource& source,
                           const std::vector<std::uint8_t>& binary) {
  const unsigned char* start = binary.data();
  const std::size_t bytes = binary.size();
  cl_int status = CL_SUCCESS;
  ProgramHandle program(
      clCreateProgramWithBinary(context, 1, &hardware.id, &bytes, &start, nullptr, &status));
  if (status != CL_SUCCESS || build(program, hardware, source) != CL_SUCCESS) return nullptr;
  return program;
}

/// Empty if the driver will not give one.
std::vector<std::uint8_t> binary_of(const ProgramHandle& program) {
  std::size_t bytes = 0;
  if (clGetProgramInfo(program.get(), CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, nullptr) !=
      CL_SUCCESS) {
    return {};
  }
  std::vector<std::uint8_t> binary(bytes);
  unsigned char* start = binary.data();
  if (clGetProgramInfo(program.get(), CL_PROGRAM_BINARIES, sizeof start, &start, nullptr) !=
      CL_SUCCESS) {
    return {};
  }
  return binary;
}

bool can_cache(const Hardware& hardware, const KernelSource& source) {
  // The key does not cover a file that the compiler includes for itself, and Oclgrind needs the
  // source to give line numbers.
  for (const std::string_view line : split(source.text, '\n')) {
    if (line.starts_with('#') && trim(line.substr(1)).starts_with("include")) return false;
  }
  return !settings().cache_folder.empty() && !is_oclgrind(hardware);
}

}  // namespace

Compiled compile(cl_context context, const Hardware& hardware, const KernelSource& source) {
  const bool cached = can_cache(hardware, source);
  const std::filesystem::path entry = cache_path(
      settings().cache_folder, hardware, source.with_prelude(), options_for(hardware, source));

  if (std::optional<CachedProgram> saved = cached ? load_program(entry) : std::nullopt) {
    if (ProgramHandle program = build_binary(context, hardware, source, saved->binary)) {
      log_line(LogLevel::verbose, "loaded {} from the program cache", source.path);
      return {std::move(program), std::move(saved->signatures)};
    }
  }

  Compiled compiled{build_source(context, hardware, source), {}};
  compiled.signatures = read_signatures(compiled.program.get());
  log_line(LogLevel::verbose, "built {} from source", source.path);
  if (hardware.is_pocl) {
    log_line(LogLevel::info,
             "PoCL finishes compiling new kernels as they launch, so this solve will be slower "
             "than the next");
  }
  if (cached) {
    const CachedProgram fresh{binary_of(compiled.program), compiled.signatures};
    if (!fresh.binary.empty()) store_program(entry, fresh);
  }
  return compiled;
}

}  // namespace puzzler::ocl
