#include "runtime/device/context.hpp"

#include "host/host_memory.hpp"
#include "puzzler/log.hpp"
#include "runtime/program/program.hpp"

namespace puzzler::ocl {
namespace {

// The one place where some drivers say what really went wrong.
void CL_CALLBACK log_driver_message(const char* message, const void* /*data*/, std::size_t /*size*/,
                                    void* /*user*/) {
  log_line(LogLevel::error, "the driver says: {}", message);
}

ContextHandle create_context(const Hardware& hardware) {
  cl_int status = CL_SUCCESS;
  cl_context context =
      clCreateContext(nullptr, 1, &hardware.id, log_driver_message, nullptr, &status);
  if (status != CL_SUCCESS) fail_call(status, "clCreateContext", hardware.label());
  return ContextHandle(context);
}

}  // namespace

Context::Context(Hardware described)
    : hardware(std::move(described)),
      handle(create_context(hardware)),
      pool(handle.get(), hardware),
      queue(handle.get(), hardware.id, pool, hardware.label()),
      staging(handle.get(), queue, hardware.info.nvidia_sm > 0) {}

Context::~Context() { finish_quietly(); }

Program& Context::program(const KernelSource& source) {
  const std::lock_guard lock(mutex);
  const std::string key =
      fmt::format("{}\n{}\n{}", source.path, source.options, source.fingerprint);
  if (!programs_.contains(key)) programs_.emplace(key, std::make_unique<Program>(*this, source));
  return *programs_.at(key);
}

void Context::forget_paces() {
  for (const auto& [key, program] : programs_) program->forget_paces();
}

Queue& Context::side_queue(std::optional<Queue>& side, std::string_view job) {
  if (side) return *side;
  return side.emplace(handle.get(), hardware.id, pool, fmt::format("{} {}", hardware.label(), job));
}

Queue& Context::upload_queue() { return side_queue(uploads_, "uploads"); }
Queue& Context::download_queue() { return side_queue(downloads_, "downloads"); }

void Context::finish() {
  const std::lock_guard lock(mutex);
  if (uploads_) uploads_->finish();
  queue.finish();
  if (downloads_) downloads_->finish();
}

void Context::finish_quietly() noexcept {
  const std::lock_guard lock(mutex);
  if (uploads_) clFinish(uploads_->handle());
  clFinish(queue.handle());
  if (downloads_) clFinish(downloads_->handle());
}

void Context::scrub() {
  const std::lock_guard lock(mutex);
  const layer::Unwatched unwatched;
  for (const auto& [bytes, memory] : pool.idle()) {
    check(clEnqueueFillBuffer(queue.handle(), memory.get(), &poison_byte, 1, 0, bytes, 0, nullptr,
                              nullptr),
          "clEnqueueFillBuffer");
  }
  queue.finish();
}

}  // namespace puzzler::ocl
