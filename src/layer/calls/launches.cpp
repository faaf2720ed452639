// Launches: their shape and arguments are checked before, and their buffers after.
#include "base/text.hpp"
#include "check/launch.hpp"
#include "driver/limits.hpp"
#include "layer/calls/calls.hpp"
#include "layer/profile/counting.hpp"
#include "layer/sanitize/shadows.hpp"
#include "layer/sanitize/twin_launch.hpp"
#include "layer/watch/oclgrind.hpp"
#include "layer/watch/read_only.hpp"
#include "layer/watch/snapshots.hpp"

namespace puzzler::layer::calls {
namespace {

using check::Fault;
using check::Space;

bool may_write(const check::Parameter* parameter) {
  return parameter == nullptr || (parameter->space == Space::global && !parameter->is_const);
}

/// A limit that only --limits sets is enforced here. Returns the verdict of the real device.
check::Verdict enforce(const Device& device, auto judge) {
  check::Verdict real = judge(device.real);
  const check::Verdict shown = judge(device.shown);
  if (shown && (!real || real->reason != shown->reason)) call().refuse(shown);
  return real;
}

void check_arguments(const Kernel& kernel, cl_kernel handle, const Device& device) {
  std::uint64_t local_bytes = 0;
  std::uint64_t constants = 0;
  std::vector<std::string> unset;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const Argument& argument = kernel.arguments[i];
    const auto about = [&](check::Verdict verdict) {
      if (verdict) verdict->reason.insert(0, kernel.describe_argument(i) + ": ");
      return verdict;
    };
    if (!argument.is_set) unset.push_back(kernel.describe_argument(i));
    if (argument.memory && argument.memory->is_over() && all_objects_known()) {
      call().prevent(check::Kind::lifetime,
                     about(Fault{CL_INVALID_KERNEL_ARGS, argument.memory->ending}));
    }
    local_bytes = saturating_sum(local_bytes, argument.local_bytes);
    const std::shared_ptr<Memory> memory = argument.buffer();
    if (!memory || kernel.parameter(i) == nullptr || kernel.parameter(i)->space != Space::constant)
      continue;
    ++constants;
    call().forbid(enforce(device, [&](const check::Device& limits) {
      return about(check::too_large_for_constant(memory->buffer.bytes, limits));
    }));
  }
  if (!unset.empty())
    call().expect(Fault{CL_INVALID_KERNEL_ARGS, "nothing has set " + join(unset, " or ")});
  call().forbid(check::too_many_constants(constants, device.real));

  const auto total = ocl::ask<cl_ulong>(handle, device.id, CL_KERNEL_LOCAL_MEM_SIZE);
  const check::Verdict excess = enforce(device, [&](const check::Device& limits) {
    return check::too_much_local(local_bytes, total - std::min(total, local_bytes), limits);
  });
  if (device.is_pocl) call().prevent(check::Kind::call, excess);  // It would abort.
  call().forbid(excess);
}

void check_shape(const check::Shape& shape, const check::Kernel& kernel, const Device& device) {
  const check::Verdict wrong = check::wrong_group(shape, kernel);
  call().expect(wrong);
  if (wrong) return;
  call().expect(enforce(device, [&](const check::Device& limits) {
    return check::group_too_large(shape, kernel, limits);
  }));
  if (check::Verdict uneven = check::group_does_not_divide(shape)) {
    uneven->reason += ". Round the range up, and have the kernel skip the extra items";
    call().expect(uneven);
  }
  call().expect(enforce(
      device, [&](const check::Device& limits) { return check::range_too_large(shape, limits); }));
}

std::string describe(const Kernel& kernel, const check::Shape& shape, bool has_group) {
  std::vector<std::string> named;
  for (size_t i = 0; i < kernel.arguments.size(); ++i) {
    const check::Parameter* const parameter = kernel.parameter(i);
    named.push_back((parameter != nullptr ? parameter->name + "=" : "") + kernel.arguments[i].text);
  }
  return fmt::format(
      "{} items in groups of {}; {}", check::to_string(shape.items, shape.dimensions),
      has_group ? check::to_string(shape.group, shape.dimensions) : "any size", join(named, ", "));
}

void watch_guards(Command& command, const std::shared_ptr<Memory>& memory, const check::Use& use) {
  if (simulating()) return;
  const Memory& root = memory->root();
  if (!root.guards || memory->parent) {
    const bool is_the_hosts = (root.flags & CL_MEM_USE_HOST_PTR) != 0;
    report_unchecked(fmt::format("writes around {}, {}", memory->describe(),
                                 memory->parent ? "which is part of another"
                                 : is_the_hosts ? "which is the program's own memory"
                                                : "which has no guards"));
  }
  if (!root.guards) return;
  command.afterwards.emplace_back([&command, memory, use] {
    attempt("writes around a buffer", [&] {
      const auto byte =
          memory->root().guards->find_damage(memory->context->own_queue(command.queue->device.id));
      if (byte)
        command.report(check::stray_write(use, *byte - static_cast<std::int64_t>(memory->origin)));
    });
  });
}

void watch_read_only(Command& command, const std::shared_ptr<Memory>& memory,
                     const check::Use& use) {
  const std::string what = "writes to a read-only buffer";
  const auto skip = [what] { report_unchecked(what + " by launches that overlap other work"); };
  if (!can_wait() || memory->root().writers > 0) return skip();
  const std::uint64_t writes = memory->root().writes;
  attempt(what, [&] {
    const Device& device = command.queue->device;
    command.afterwards.emplace_back([=, &command, &device, before = Fingerprint(*memory, device)] {
      attempt(what, [&] {
        const auto change = before.first_change(Fingerprint(*memory, device));
        if (!command.is_prompt || memory->root().writes != writes) return skip();
        if (change) command.report(check::read_only_write(use, *change));
      });
    });
  });
}

void watch_buffers(Command& command, const std::shared_ptr<Kernel>& kernel, cl_kernel handle,
                   bool has_twin) {
  std::vector<std::pair<std::shared_ptr<Memory>, const check::Parameter*>> buffers;
  for (size_t i = 0; i < kernel->arguments.size(); ++i) {
    const std::shared_ptr<Memory> memory = kernel->arguments[i].buffer();
    if (!memory) continue;
    if (cl_mem moved = memory->for_driver(); memory->is_moved)
      clSetKernelArg(handle, i, sizeof(cl_mem), &moved);
    memory->root().was_launched = true;
    if (may_write(kernel->parameter(i)) && (memory->flags & CL_MEM_READ_ONLY) == 0)
      command.writes(memory);
    if (may_write(kernel->parameter(i)) && !has_twin) note_all_written(*memory);
    if (!memory->is_image) buffers.emplace_back(memory, kernel->parameter(i));
  }
  for (const auto& [memory, parameter] : buffers) {
    check::Use use{kernel->name, parameter != nullptr ? parameter->name : "it", memory->buffer};
    if (!has_twin && (may_write(parameter) || memory->root().guards))
      watch_guards(command, memory, use);
    // Only a cast could write through a const pointer, which is not worth a pass over much memory.
    if ((memory->flags & CL_MEM_READ_ONLY) != 0 && !simulating() &&
        (may_write(parameter) || memory->buffer.bytes <= Fingerprint::max_copied_bytes)) {
      watch_read_only(command, memory, use);
    }
  }
  command.afterwards.emplace_back([&command, kernel, has_twin, is_ours = call().label != nullptr] {
    record_launch();
    if (simulating()) return check_oclgrind_log(command, *kernel);
    if (has_twin) return;  // Its time says little of the kernel's own.
    if (const auto warning = check::too_slow_for_a_watchdog(kernel->name, command.seconds)) {
      report_note(command.place, "watchdog",
                  fmt::format("warning: {} {}", *warning,
                              is_ours ? "A kernel that takes a LaunchRange is split to suit."
                                      : "Split the work into several launches."));
    }
  });
}

/// A launch that the driver is to refuse keeps its own kernel, and so its own error.
bool can_have_twin(Command& command, const Kernel& kernel, const check::Shape& shape) {
  if (!std::ranges::all_of(kernel.arguments, &Argument::is_set) ||
      check::volume(shape.items) == 0 || check::volume(shape.group) == 0 ||
      check::volume(shape.group) > command.queue->device.real.max_group_size) {
    return false;
  }
  if (!check::group_does_not_divide(shape)) return true;
  command.afterwards.emplace_back([name = kernel.name] {
    report_unchecked(
        fmt::format("the inside of kernel '{}', since its groups are of unequal sizes", name));
  });
  return false;
}

}  // namespace

cl_int get_group_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                      size_t room, void* value, size_t* bytes) {
  const cl_int status = clGetKernelWorkGroupInfo(kernel, device, name, room, value, bytes);
  if (status == CL_SUCCESS && name == CL_KERNEL_WORK_GROUP_SIZE) {
    Answer{room, value, bytes}.amend<size_t>([](size_t real) {
      return std::min(real, check::Device().within(config().limits).max_group_size);
    });
  }
  return status;
}

void launch(Command& command, cl_kernel& kernel, cl_uint dimensions, const size_t* offset,
            const size_t* items, const size_t*& group) {
  const std::shared_ptr<Kernel> known = record_of(kernel);
  const Device& device = command.queue->device;
  command.kind = "kernel";
  call().kernel = command.subject = known->name;
  call().preamble = fmt::format("kernel '{}': ", known->name);
  if (dimensions < 1 || dimensions > 3 || items == nullptr) {
    call().expect(Fault{CL_INVALID_WORK_DIMENSION,
                        fmt::format("it needs a range of 1, 2 or 3 dimensions, and was given {}",
                                    items == nullptr ? "NULL" : std::to_string(dimensions))});
    return;
  }
  check::Shape shape{dimensions, {1, 1, 1}, {1, 1, 1}};
  std::copy_n(items, dimensions, shape.items.begin());
  if (group != nullptr) std::copy_n(group, dimensions, shape.group.begin());

  if (call().label == nullptr) {
    check_arguments(*known, kernel, device);
    const check::Kernel limits = ocl::limits_of(kernel, known->name, device.id);
    if (group == nullptr) {
      shape.group = limits.required_group.value_or(check::dividing_group(
          shape.items, std::min(limits.max_group_size, device.shown.max_group_size), device.shown));
      // The driver would choose by its real limit.
      static thread_local check::Sides chosen;
      if (device.shown.max_group_size < device.real.max_group_size)
        group = (chosen = shape.group).data();
    }
    check_shape(shape, limits, device);
  }
  command.group_items = group != nullptr ? check::volume(shape.group) : 0;
  command.describe = [=] { return describe(*known, shape, group != nullptr); };
  Geometry geometry{shape, group != nullptr, {}};
  if (offset != nullptr) std::copy_n(offset, dimensions, geometry.offset.begin());
  const bool has_twin = instrumenting() && can_have_twin(command, *known, shape);
  if (has_twin && counting()) count_launch(command, *known, kernel, geometry);
  if (!checking()) return;
  cl_kernel twin = has_twin ? twin_for(command, *known, geometry) : nullptr;
  watch_buffers(command, known, kernel, twin != nullptr);
  take_snapshots(command, *known, shape);
  if (twin != nullptr) kernel = twin;
}

void launch_task(Command& command, cl_kernel& kernel) {
  const size_t one = 1;
  const size_t* group = &one;
  launch(command, kernel, 1, nullptr, &one, group);
}

}  // namespace puzzler::layer::calls
