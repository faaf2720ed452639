#include "layer/layer.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/heap_blocks.hpp"
#include "base/trace.hpp"
#include "layer/command.hpp"
#include "layer/profile/counting.hpp"
#include "layer/profile/journal.hpp"
#include "layer/record.hpp"
#include "layer/report.hpp"
#include "layer/sanitize/twins.hpp"
#include "layer/watch/poison.hpp"
#include "layer/watch/snapshots.hpp"

namespace puzzler::layer {
namespace {

pid_t watched_process = 0;

void print_to_standard_error(LogLevel /*level*/, std::string_view text) {
  std::fputs(fmt::format("{}{}\n", line_prefix, text).c_str(), stderr);
}

/// PoCL would compile a twin again for each size of group, which takes long and gains little.
void prepare_driver(check::Checks sanitize) {
  if (sanitize.any()) setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
}

Config* first_config() {
  const Orders* const given = orders();
  if (given == nullptr) return new Config;
  if (!given->journal_folder.get().empty()) {
    begin_journal(std::string(given->journal_folder.get()));
    watched_process = getpid();
    return new Config{.times = true,
                      .limits = given->limits,
                      .cache_folder = std::string(given->cache_folder.get()),
                      .print = print_to_standard_error};
  }
  watch_heap();
  prepare_driver(given->sanitize);
  watched_process = getpid();
  if (!given->trace.get().empty()) {
    attempt("the trace", [&] { join_trace(std::string(given->trace.get()), given->trace_origin); });
  }
  return new Config{true,
                    given->log,
                    tracing(),
                    given->limits,
                    given->sanitize,
                    std::string(given->cache_folder.get()),
                    std::string(given->saves.get()),
                    print_to_standard_error};
}

Config& current_config() {
  static Config* const config = first_config();  // Never destroyed, like all of the layer's state.
  return *config;
}

/// Before main, so that the heap is watched from the program's first array.
[[gnu::constructor]] void start() { current_config(); }

/// The driver may have shut down by now, so it is not called.
[[gnu::destructor]] void stop() {
  if (getpid() != watched_process) return;
  const Inside inside;
  abandon_commands();
  report_unwaited_transfers();
  report_missed_snapshots();
  record_clean_exit();
}

}  // namespace

const Config& config() { return current_config(); }

bool tracking() {
  const Config& now = config();
  return now.checks || now.times || now.limits != Limits{};
}

bool checking() { return config().checks; }
bool logging() { return config().log; }
bool instrumenting() { return config().sanitize.any() || counting(); }

void configure(Config config) {
  if (orders() != nullptr) return;
  config.limits.host_mem = unlimited;
  if (config.checks) watch_heap();
  prepare_driver(config.sanitize);
  current_config() = std::move(config);
  const Inside inside;
  forget_objects();
}

void name_program(cl_program program, const ocl::Signatures& signatures, check::LineQuoter quote) {
  if (!tracking()) return;
  const Inside inside;
  const std::shared_ptr<Program> known = record_of(program);
  known->signatures = signatures;
  known->quote = std::move(quote);
}

void show_source(cl_program program, cl_device_id device, const Source& source) {
  const Inside inside;
  const auto context = record_of(
      ocl::query<cl_context>("clGetProgramInfo", clGetProgramInfo, program, CL_PROGRAM_CONTEXT));
  const auto twins = std::make_shared<Twins>(
      context, device_of(device), std::vector<check::Unit>{{source.text, source.options}},
      source.folder, source.true_name);
  if (!counting()) twins->prepare();
  record_of(program)->twins[device] = twins;
}

void begin_run() {
  const Inside inside;
  forget_findings();
  begin_poisoned_run();
  restart_snapshots();
}

void end_run() {
  if (!checking()) return;
  const Inside inside;
  collect_commands();
  report_unwaited_transfers();
  report_missed_snapshots();
}

bool begin_confirming_run() {
  const Inside inside;
  restart_snapshots();
  return begin_next_poison();
}

}  // namespace puzzler::layer
