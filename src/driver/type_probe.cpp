#include "driver/type_probe.hpp"

#include "driver/limits.hpp"

namespace puzzler::ocl {
namespace {

struct Answer {
  cl_uint bytes;
  /// One more than its place among the candidates, or 0.
  cl_uint builtin;
};

std::vector<std::string> candidates() {
  std::vector<std::string> names;
  for (const check::Scalar& scalar : check::scalars) {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"})
      names.push_back(std::string(scalar.name) + lanes);
  }
  return names;
}

bool needs_probe(const check::Parameter& parameter) {
  const std::string type = parameter.element();
  // The runtime's own LaunchRange is in most of its kernels, and needs no check.
  return parameter.bytes == 0 && !parameter.is_image() && type != "void" && type != "sampler_t" &&
         type != "half" && type != "LaunchRange";
}

std::string probe_source(const std::vector<std::string>& types) {
  std::string source = "\n\nkernel void puzzler_probe(global uint* puzzler_answers) {\n";
  const std::vector<std::string> names = candidates();
  for (const std::string& type : types) {
    source += fmt::format("*puzzler_answers++ = sizeof({});\n*puzzler_answers++ = 0\n", type);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] == "double") source += "#ifdef cl_khr_fp64\n";  // They come last.
      source += fmt::format("+ {} * __builtin_types_compatible_p({}, {})\n", i + 1, type, names[i]);
    }
    source += "#endif\n;\n";
  }
  return source + "}\n";
}

std::vector<Answer> run_probe(const std::vector<std::string>& types, cl_program program,
                              cl_device_id device, const std::string& options) {
  constexpr std::string_view asking = "clGetProgramInfo";
  const auto source = query<std::string>(asking, clGetProgramInfo, program, CL_PROGRAM_SOURCE);
  if (source.empty()) return {};
  auto* const context = query<cl_context>(asking, clGetProgramInfo, program, CL_PROGRAM_CONTEXT);
  const ProgramHandle probe = create_program(context, source + probe_source(types));
  // The first build has given the warnings.
  const cl_int built =
      clBuildProgram(probe.get(), 1, &device, (options + " -w").c_str(), nullptr, nullptr);
  if (built == CL_BUILD_PROGRAM_FAILURE) return {};
  check(built, "clBuildProgram");

  std::vector<Answer> answers(types.size());
  const std::size_t bytes = answers.size() * sizeof(Answer);
  const KernelHandle kernel = create_kernel(probe.get(), "puzzler_probe");
  const QueueHandle queue(create("clCreateCommandQueue", clCreateCommandQueue, context, device, 0));
  const MemoryHandle memory(create("clCreateBuffer", clCreateBuffer, context, CL_MEM_COPY_HOST_PTR,
                                   bytes, answers.data()));
  cl_mem argument = memory.get();
  // Oclgrind would give a later buffer this one's record of what has been written.
  if (platform_name(device) == oclgrind_name)
    check(clRetainMemObject(argument), "clRetainMemObject");
  run_once(queue.get(), kernel.get(), argument);
  check(clEnqueueReadBuffer(queue.get(), argument, CL_TRUE, 0, bytes, answers.data(), 0, nullptr,
                            nullptr),
        "clEnqueueReadBuffer");
  return answers;
}

}  // namespace

void resolve_types(Signatures& signatures, cl_program program, cl_device_id device,
                   const std::string& options) {
  std::vector<std::string> types;
  std::vector<check::Parameter*> unknown;
  for (auto& [name, parameters] : signatures) {
    for (check::Parameter& parameter : parameters) {
      if (!needs_probe(parameter)) continue;
      unknown.push_back(&parameter);
      types.push_back(parameter.element());
    }
  }
  if (unknown.empty()) return;

  const std::vector<Answer> answers = run_probe(types, program, device, options);
  const std::vector<std::string> names = candidates();
  for (std::size_t i = 0; i < answers.size(); ++i) {
    check::Parameter& parameter = *unknown[i];
    if (answers[i].builtin > 0 && answers[i].builtin <= names.size()) {
      parameter.type_name.replace(0, types[i].size(), names[answers[i].builtin - 1]);
      parameter.scalar = check::Parameter("", parameter.type_name, parameter.space).scalar;
    }
    parameter.bytes = answers[i].bytes;
  }
}

}  // namespace puzzler::ocl
