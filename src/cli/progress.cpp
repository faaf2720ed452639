#include "cli/progress.hpp"

#include <unistd.h>

#include <cmath>
#include <cstdio>

#include "base/numbers.hpp"
#include "host/log.hpp"
#include "layer/record.hpp"

namespace puzzler::cli {
namespace {

class ProgressLine {
 public:
  void operator()(double fraction) {
    const double now = now_seconds();
    if (fraction < last_fraction_) started_ = shown_ = now;  // Another computation has begun.
    last_fraction_ = fraction;
    if (fraction >= 1) {
      if (shown_ > started_) clear_progress();
    } else if (now - shown_ >= 0.25 && fraction > 0 && detail::log_wants(LogLevel::info)) {
      shown_ = now;
      fmt::print(stderr, "\r{}: {:.0f}%, about {:.0f} s left\x1b[K",
                 layer::flight_of(getpid()).activity, std::floor(fraction * 100),
                 (now - started_) * (1 - fraction) / fraction);
    }
  }

 private:
  double last_fraction_ = INFINITY;
  double started_ = 0;
  double shown_ = 0;
};

}  // namespace

void show_progress_on_terminal() {
  if (isatty(STDERR_FILENO) != 0) set_progress_sink(ProgressLine());
}

void clear_progress() {
  if (isatty(STDERR_FILENO) != 0) std::fputs("\r\x1b[K", stderr);
}

}  // namespace puzzler::cli
