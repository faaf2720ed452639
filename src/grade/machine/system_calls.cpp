// It lists what is refused, and not what is allowed, since a driver's needs change from version to
// version. A refused call fails rather than kills, because libraries try some and do without.
#include "grade/machine/system_calls.hpp"

#include <sched.h>
#include <seccomp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <memory>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

constexpr std::string_view refused =
    // Changing what it sees.
    "unshare setns chroot pivot_root mount umount umount2 move_mount open_tree mount_setattr "
    "fsopen fsconfig fsmount fspick open_by_handle_at "
    // Reaching into another process.
    "ptrace process_vm_readv process_vm_writev process_madvise pidfd_getfd "
    // Large parts of Linux, with many flaws in their past.
    "bpf perf_event_open userfaultfd io_uring_setup io_uring_enter io_uring_register keyctl "
    "add_key request_key fanotify_init modify_ldt "
    // Running the machine.
    "init_module finit_module delete_module kexec_load kexec_file_load reboot swapon swapoff acct "
    "quotactl quotactl_fd syslog settimeofday clock_settime iopl ioperm vhangup uselib";

}  // namespace

void write_system_call_filter(File& file) {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW),
                                                      seccomp_release);
  const auto check = [](int status) {
    if (status < 0)
      fail(ErrorKind::device, "cannot make the filter for system calls: {}",
           std::strerror(-status));
  };
  const auto refuse_if = [&](int error, int call, scmp_arg_cmp condition) {
    check(seccomp_rule_add_array(filter.get(), SCMP_ACT_ERRNO(error), call, 1, &condition));
  };
  for (const std::string_view name : split(refused, ' ')) {
    const int call = seccomp_syscall_resolve_name(std::string(name).c_str());
    check(seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(EPERM), call, 0));
  }
  for (const scmp_datum_t flag : {CLONE_NEWUSER, CLONE_NEWNS, CLONE_NEWNET, CLONE_NEWPID,
                                  CLONE_NEWIPC, CLONE_NEWUTS, CLONE_NEWCGROUP})
    refuse_if(EPERM, SCMP_SYS(clone), {0, SCMP_CMP_MASKED_EQ, flag, flag});
  // A filter cannot read its flags. The C library then uses clone.
  check(seccomp_rule_add(filter.get(), SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(clone3), 0));
  refuse_if(EPERM, SCMP_SYS(ioctl), {1, SCMP_CMP_MASKED_EQ, 0xffffffff, TIOCSTI});
  // Drivers use local sockets and netlink. Some other families, such as vsock, leave the sandbox.
  for (scmp_datum_t family = AF_INET + 1; family < AF_NETLINK; ++family) {
    if (family != AF_INET6) refuse_if(EAFNOSUPPORT, SCMP_SYS(socket), {0, SCMP_CMP_EQ, family, 0});
  }
  refuse_if(EAFNOSUPPORT, SCMP_SYS(socket), {0, SCMP_CMP_GT, AF_NETLINK, 0});
  check(seccomp_export_bpf(filter.get(), file.descriptor()));
}

}  // namespace puzzler::grade
