#include "layer/call.hpp"

#include <algorithm>
#include <mutex>

#include "check/statuses.hpp"
#include "layer/caller.hpp"
#include "layer/report.hpp"

namespace puzzler::layer {
namespace {

std::mutex layer_lock;

Where move_to(Where where) {
  const Where from = this_thread.where;
  if (from == Where::layer && where != Where::layer) layer_lock.unlock();
  if (from != Where::layer && where == Where::layer) layer_lock.lock();
  this_thread.where = where;
  return from;
}

}  // namespace

constinit thread_local Thread this_thread{};

Visit::Visit(Where where) : from_(move_to(where)) {}
Visit::~Visit() { move_to(from_); }

Labelled::Labelled(const Label& label) : outer_(std::exchange(this_thread.label, &label)) {}
Labelled::~Labelled() { this_thread.label = outer_; }

Unwatched::Unwatched() : was_watched_(move_to(Where::driver) == Where::program) {}
Unwatched::~Unwatched() { move_to(was_watched_ ? Where::program : Where::driver); }

Call::Call(const char* name, const void* return_address)
    : name(name),
      label(this_thread.label),
      return_address_(return_address),
      outer_(std::exchange(this_thread.call, this)) {
  record_call();
}

Call::~Call() { this_thread.call = outer_; }

const check::Place& Call::place() {
  if (!place_) {
    place_ = label != nullptr ? check::Place{label->site.file, label->site.line}
                              : find_caller(return_address_);
  }
  return *place_;
}

void Call::expect(const check::Verdict& verdict) {
  if (verdict) faults_.push_back({verdict->status, preamble + verdict->reason});
}

void Call::forbid(const check::Verdict& verdict) {
  expect(verdict);
  if (verdict && !forbidden_) forbidden_ = faults_.back().reason;
}

void Call::refuse(const check::Verdict& verdict) {
  if (!verdict) return;
  faults_.clear();
  expect(verdict);
  throw ocl::CallError(verdict->status, verdict->reason);
}

void Call::prevent(check::Kind kind, const check::Verdict& verdict) {
  if (!verdict) return;
  report(kind, fmt::format("{} was not passed to the driver, and returns {}: {}{}", name,
                           ocl::status_name(verdict->status), preamble, verdict->reason));
  prevented_ = checking();
  refuse(verdict);
}

void Call::report(check::Kind kind, const std::string& message) {
  report_finding({kind, message, kernel, buffer, place()});
}

void Call::conclude(cl_int status) {
  if (status == CL_SUCCESS && forbidden_) {
    report(check::Kind::call,
           fmt::format("this driver let {} through, but others will not: {}", name, *forbidden_));
  }
  if (status == CL_SUCCESS || label != nullptr || prevented_) return;

  auto fault = std::find_if(faults_.begin(), faults_.end(),
                            [&](const check::Fault& each) { return each.status == status; });
  if (fault == faults_.end()) fault = faults_.begin();
  const std::string_view usual = check::usual_cause(status);
  std::string reason = fault != faults_.end() ? fault->reason : preamble + std::string(usual);
  if (reason.ends_with(": ")) reason.resize(reason.size() - 2);
  report_note(place(), fmt::format("{} {} {}", name, status, reason.substr(0, 60)),
              fmt::format("{} failed with {}{}{}", name, ocl::status_name(status),
                          reason.empty() ? "" : ": ", reason));
}

}  // namespace puzzler::layer
