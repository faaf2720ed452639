#include "measure/tune/builders.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "base/errors.hpp"
#include "base/numbers.hpp"
#include "run/parameters.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"
#include "runtime/program/compiler.hpp"

namespace puzzler::tune {
namespace {

void build_variant(const Target& target, const Settings& settings, Variant variant) {
  static const ocl::Hardware hardware = ocl::select_hardware(settings).front();
  static const Device device = ocl::open_device(hardware, {});
  const ocl::KernelSource source =
      kernel_source_of(find_engine(target.engine), settings, target.values_of(variant));
  ocl::compile(device.native().context, hardware, source);
  // NVIDIA's binaries are compiled further as they load, into a cache of the driver's own.
  if (hardware.info.is_gpu) ocl::compile(device.native().context, hardware, source);
}

[[noreturn]] void serve(const Request& request, const Target& target, int socket, pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const int nowhere = open("/dev/null", O_WRONLY);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) dup2(nowhere, stream);
  std::optional<Settings> settings;
  for (Variant variant = 0; getppid() == parent && read(socket, &variant, sizeof variant) > 0;) {
    try {
      if (!settings) settings = request.prepare();
      build_variant(target, *settings, variant);
    } catch (...) {
      if (current_error().kind() != ErrorKind::build) break;
    }
    send(socket, "", 1, MSG_NOSIGNAL);
  }
  _exit(0);
}

}  // namespace

Builders::Builders(const Request& request, const Target& target) {
  const pid_t parent = getpid();
  while (builders_.size() < target.builders) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
    const pid_t id = fork();
    if (id == 0) serve(request, target, ends[1], parent);
    close(ends[1]);
    if (id < 0) {
      close(ends[0]);
      return;  // Fewer will do.
    }
    builders_.emplace_back(id, ends[0]);
  }
}

Builders::~Builders() {
  for (const Builder& builder : builders_) kill(builder.id, SIGKILL);
  for (const Builder& builder : builders_) waitpid(builder.id, nullptr, 0);
}

std::vector<Variant> Builders::build(const std::vector<Variant>& variants, double deadline,
                                     double limit_seconds) {
  std::vector<Variant> given_up;
  for (auto next = variants.begin();;) {
    std::vector<pollfd> busy;
    for (Builder& builder : builders_) {
      const int socket = builder.socket.descriptor();
      if (char reply = 0; builder.job) {
        if (recv(socket, &reply, 1, MSG_DONTWAIT) >= 0 || errno != EAGAIN) {
          builder.job.reset();
        } else if (now_seconds() > builder.began + limit_seconds) {
          kill(builder.id, SIGKILL);
          builder.is_alive = false;
          given_up.push_back(*std::exchange(builder.job, std::nullopt));
        }
      }
      if (builder.is_alive && !builder.job && next != variants.end() && now_seconds() < deadline) {
        builder.is_alive = send(socket, &*next, sizeof *next, MSG_NOSIGNAL) > 0;
        if (builder.is_alive) builder.job = *next++;
        builder.began = now_seconds();
      }
      if (builder.job) busy.push_back({socket, POLLIN, 0});
    }
    if (busy.empty()) return given_up;
    poll(busy.data(), busy.size(), 100);
  }
}

}  // namespace puzzler::tune
