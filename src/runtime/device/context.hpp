// An open device: its queues, its memory and the programs built for it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "runtime/memory/staging.hpp"

namespace puzzler::ocl {

struct KernelSource;

/// The buffers that exist on a device, counted at the size they were asked for.
struct LiveBuffers {
  std::list<const Allocation*> buffers;
  std::uint64_t bytes = 0;
  std::uint64_t peak_bytes = 0;
};

class Context : public std::enable_shared_from_this<Context> {
 public:
  explicit Context(Hardware described);
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;
  ~Context();

  /// Builds the program, unless this context already has.
  Program& program(const KernelSource& source);
  void forget_paces();

  /// Queues beside the main one, so that a stream's transfers overlap its kernels.
  Queue& upload_queue();
  Queue& download_queue();

  /// Waits for every queue.
  void finish();
  /// The same, for use while an exception unwinds.
  void finish_quietly() noexcept;

  /// Overwrites the pooled memory, so that no answer survives in it.
  void scrub();

  const Hardware hardware;
  /// Held through every operation, so that an engine may use a device from several threads.
  std::recursive_mutex mutex;
  const ContextHandle handle;
  MemoryPool pool;
  LiveBuffers live;
  Queue queue;
  StagingRing staging;

 private:
  Queue& side_queue(std::optional<Queue>& side, std::string_view job);

  std::optional<Queue> uploads_;
  std::optional<Queue> downloads_;
  std::map<std::string, std::unique_ptr<Program>> programs_;
};

}  // namespace puzzler::ocl
