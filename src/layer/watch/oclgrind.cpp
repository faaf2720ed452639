#include "layer/watch/oclgrind.hpp"

#include <cstdlib>
#include <filesystem>

#include "base/file.hpp"
#include "layer/report.hpp"
#include "layer/watch/poison.hpp"

namespace puzzler::layer {
namespace {

File* log_file = nullptr;

}  // namespace

void use_oclgrind() {
  if (!std::filesystem::exists(PUZZLER_OCLGRIND_ICD)) {
    fail(ErrorKind::device,
         "--debug=deep needs Oclgrind, but {} is missing. Install it with `sudo apt install "
         "oclgrind`.",
         PUZZLER_OCLGRIND_ICD);
  }
  if (log_file == nullptr) log_file = new File(File::in_memory("Oclgrind's log"));
  setenv("OCL_ICD_VENDORS", PUZZLER_OCLGRIND_ICD, 1);
  setenv("OCLGRIND_LOG", fmt::format("/proc/self/fd/{}", log_file->descriptor()).c_str(), 1);
  for (const auto& [name, what] : {std::pair{"OCLGRIND_DATA_RACES", "races"},
                                   {"OCLGRIND_UNINITIALIZED", "uninitialised values"}}) {
    const char* const given = std::getenv(name);
    if (given != nullptr && std::string_view(given) == "0") {
      report_unchecked(fmt::format("{} in Oclgrind, since {} is 0", what, name));
    } else {
      setenv(name, "1", 1);
    }
  }
}

bool simulating() { return log_file != nullptr; }

void prepare_simulated(Memory& memory, bool is_empty) {
  // Never freed: it would give a later buffer this one's record of what has been written.
  ocl::check(clRetainMemObject(memory.handle), "clRetainMemObject");
  if (!is_empty) return;
  // A mapping is the one way of writing that it does not count as initialising.
  cl_command_queue queue = memory.context->own_queue(memory.context->devices.front().id);
  auto* const host = static_cast<std::uint8_t*>(
      ocl::create("clEnqueueMapBuffer", clEnqueueMapBuffer, queue, memory.handle, CL_TRUE,
                  CL_MAP_READ | CL_MAP_WRITE, 0, memory.buffer.bytes, 0, nullptr, nullptr));
  memory.poison = current_poison();
  const check::Poison& poison = memory.poison->second;
  for (std::uint64_t i = 0; i < memory.buffer.bytes; ++i) host[i] = poison[i % poison.size()];
  ocl::check(clEnqueueUnmapMemObject(queue, memory.handle, host, 0, nullptr, nullptr),
             "clEnqueueUnmapMemObject");
  ocl::check(clFinish(queue), "clFinish");
}

// It takes a buffer for uninitialised after any write but a whole one from the host.
void mend_simulated(Command& command, const std::shared_ptr<Memory>& memory) {
  if (!simulating()) return;
  command.afterwards.emplace_back([&command, memory] {
    attempt("uninitialised values, in Oclgrind", [&] {
      const Memory& root = memory->root();
      cl_command_queue queue = root.context->own_queue(command.queue->device.id);
      const auto all = read_bytes(queue, root.handle, {0, root.buffer.bytes});
      ocl::check(clEnqueueWriteBuffer(queue, root.handle, CL_TRUE, 0, all.size(), all.data(), 0,
                                      nullptr, nullptr),
                 "clEnqueueWriteBuffer");
    });
  });
}

void check_oclgrind_log(const Command& launch, const Kernel& kernel) {
  const std::string log = log_file->read_rest(unlimited);
  if (!log.empty()) launch.report(check::oclgrind_finding(log, kernel.name, kernel.program->quote));
}

}  // namespace puzzler::layer
