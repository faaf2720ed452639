#include "layer/sanitize/twin_launch.hpp"

#include "base/numbers.hpp"
#include "check/faults.hpp"
#include "driver/limits.hpp"
#include "layer/report.hpp"
#include "layer/sanitize/shadows.hpp"
#include "layer/sanitize/slots.hpp"
#include "layer/sanitize/twins.hpp"

namespace puzzler::layer {

/// The device memory that a launch needs for itself. It is used again once that launch is over.
struct Workspace {
  struct Block {
    SharedMemory memory;
    std::uint64_t bytes = 0;

    cl_mem hold(Context& context, const Device& device, std::uint64_t needed) {
      if (needed > bytes) *this = {allocate_shadow(context, device, needed), needed};
      return memory.get();
    }
  };

  Block report;
  Block tables;
  Block slots;
};

namespace {

using check::Region;
using check::Space;

// The most that a GPU's compute unit runs at once.
constexpr std::uint64_t resident_groups = 32;
constexpr std::uint64_t resident_items = 2048;
constexpr std::uint64_t max_slots_bytes = std::uint64_t{256} << 20;

/// The pieces of a split launch share one, so that races between them are found.
std::uint64_t serial_number(const Piece* piece) {
  static std::uint64_t launches = 0;
  static thread_local std::uint64_t own = 0;
  if (piece == nullptr || piece->first == check::Sides{}) own = launches++;
  return own;
}

std::shared_ptr<Workspace> idle_workspace(Context& context) {
  for (const std::shared_ptr<Workspace>& each : context.workspaces) {
    if (each.use_count() == 1) return each;
  }
  return context.workspaces.emplace_back(std::make_shared<Workspace>());
}

bool overlap(Memory& a, Memory& b) {
  return &a.root() == &b.root() && a.origin < b.origin + b.buffer.bytes &&
         b.origin < a.origin + a.buffer.bytes;
}

class TwinLaunch {
 public:
  TwinLaunch(Command& command, const Kernel& kernel, const Geometry& geometry,
             std::shared_ptr<Twins> twins)
      : device_(command.queue->device),
        context_(*command.queue->context),
        twins_(std::move(twins)),
        piece_(call().label != nullptr ? call().label->piece : nullptr),
        serial_(serial_number(piece_)),
        workspace_(idle_workspace(context_)) {
    // PoCL renames a kernel that has a built-in function's name.
    const std::string name = kernel.name.starts_with("_cl_") ? kernel.name.substr(4) : kernel.name;
    watched_ = {
        name, &twins_->plan(name), {}, command.place, geometry.shape.dimensions, geometry.offset,
        {},   geometry.shape.items};
    if (piece_ != nullptr) {
      watched_.groups = piece_->groups;
      watched_.first_group = piece_->first;
    }
    for (const Region& region : plan().regions) {
      add_region(region, kernel);
      sizes_.push_back(watched_.regions.back().bytes);
    }
    slot_.emplace(plan(), sizes_, device_);
    choose_twin(kernel, geometry);
    set_own_arguments(kernel);
    set_common_arguments(geometry);
    for (std::size_t i = 1; i < plan().regions.size(); ++i) set_region_arguments(i);
  }

  static Twin share(const std::shared_ptr<TwinLaunch>& launch) {
    return {launch->handle(), launch->arguments_, &launch->plan(), launch->sizes_,
            [launch] { launch->read_report(); }};
  }

  void read_report() {
    cl_command_queue queue = context_.own_queue(device_.id);
    std::vector<std::uint64_t> report(report_bytes() / 8);
    ocl::check(clEnqueueReadBuffer(queue, workspace_->report.memory.get(), CL_TRUE, 0,
                                   report_bytes(), report.data(), 0, nullptr, nullptr),
               "clEnqueueReadBuffer");
    const std::uint64_t flags = report[check::pz_header_flags];
    if (flags == 0) return;
    fill_bytes(queue, workspace_->report.memory.get(), std::array{Part{0, report_bytes()}}, 0);
    if ((flags & check::pz_ran_out_of_epochs) != 0)
      report_unchecked(fmt::format(
          "races within a group late in kernel '{}', whose items pass too many barriers to count",
          watched_.kernel));
    if ((flags & check::pz_has_too_many_items) != 0)
      report_unchecked(fmt::format(
          "races between items of kernel '{}' that are a multiple of 2^33 apart", watched_.kernel));
    const std::vector<check::Finding> findings = check::read_faults(watched_, report);
    // What a stopped group left unwritten is no fault of its own.
    if (!findings.empty() && findings[0].kind == check::Kind::barrier) forget_gaps();
    report_findings(findings);
  }

 private:
  [[nodiscard]] cl_kernel handle() const { return handle_.get(); }
  [[nodiscard]] const check::InstrumentedKernel& plan() const { return *watched_.plan; }
  [[nodiscard]] std::uint64_t report_bytes() const {
    return (check::pz_records_at + plan().sites.size() * check::pz_record_words) * 8;
  }

  void add_region(const Region& region, const Kernel& kernel) {
    std::shared_ptr<Memory> memory;
    check::Buffer described;
    described.bytes = region.bytes;
    if (!memories_.empty()) described.name = region.name;
    if (region.parameter >= 0) {
      const Argument& argument = kernel.arguments.at(region.parameter);
      memory = argument.buffer();
      described.bytes = argument.local_bytes;
      if (memory) described = memory->buffer;
      if (!memory && region.space != Space::local) {
        if (argument.text == shared_memory_text ||
            std::ranges::count(argument.value, std::byte{0}) != std::ssize(argument.value))
          fail(ErrorKind::launch, "'{}' is not a buffer that puzzler saw made", region.name);
        described.name.clear();
      }
    }
    // A program loaded from a binary does not tell the names of its parameters.
    if (memory && !memory->is_named) described.name = region.name;
    memories_.push_back(memory);
    watched_.regions.push_back(described);
  }

  /// Whether region i has a buffer that the launch may write, through it or through another.
  [[nodiscard]] bool may_race(std::size_t i) const {
    for (std::size_t j = 0; j < memories_.size() && memories_[i] && checks_races(device_); ++j) {
      if (memories_[j] && plan().regions[j].is_written && overlap(*memories_[i], *memories_[j]))
        return true;
    }
    return false;
  }

  /// The parameters that share a buffer must agree on its cells.
  [[nodiscard]] unsigned shift_of(std::size_t i) const {
    unsigned shift = plan().regions[i].shift;
    for (std::size_t j = 0; j < memories_.size() && memories_[i]; ++j) {
      if (memories_[j] && &memories_[j]->root() == &memories_[i]->root())
        shift = std::min(shift, plan().regions[j].shift);
    }
    return shift;
  }

  void choose_twin(const Kernel& kernel, const Geometry& geometry) {
    for (std::size_t i = 0; i < memories_.size(); ++i) {
      const Region& region = plan().regions[i];
      if (region.is_used && !region.is_written && may_race(i)) variant_.is_aliased = true;
    }
    variant_.has_room_for_groups = slot_->has_room;
    variant_.is_crowded = !slot_->is_near && is_usually_near(plan(), device_);
    if (!variant_.has_room_for_groups)
      report_unchecked(
          fmt::format("barriers, and races and unwritten loads in local memory, in kernel '{}', "
                      "which leaves no local memory for the checks",
                      kernel.name));
    if (config().sanitize.races && !checks_races(device_))
      report_unchecked("races and barriers, since the device lacks cl_khr_int64_base_atomics");

    handle_ = twins_->create(watched_.kernel, variant_);
    // The checks take registers. Told the size of the group, a GPU's compiler makes them fit.
    if (geometry.has_group &&
        check::volume(geometry.shape.group) >
            ocl::ask<std::size_t>(handle(), device_.id, CL_KERNEL_WORK_GROUP_SIZE)) {
      variant_.group = geometry.shape.group;
      handle_ = twins_->create(watched_.kernel, variant_);
    }
  }

  void set_next(std::size_t bytes, const void* value) {
    ocl::check(clSetKernelArg(handle(), arguments_++, bytes, value), "clSetKernelArg");
  }
  void set_next(cl_mem memory) { set_next(sizeof(cl_mem), &memory); }
  void set_next(std::uint64_t number) { set_next(sizeof number, &number); }
  void set_next(const check::Sides& sides) {
    set_next(32, std::array<std::uint64_t, 4>{sides[0], sides[1], sides[2]}.data());
  }

  void set_own_arguments(const Kernel& kernel) {
    for (const Argument& argument : kernel.arguments) {
      if (const std::shared_ptr<Memory> memory = argument.buffer()) {
        set_next(memory->for_driver());
      } else if (argument.value.empty()) {
        set_next(argument.local_bytes > 0 ? argument.local_bytes : sizeof(cl_mem), nullptr);
      } else {
        set_next(argument.value.size(), argument.value.data());
      }
    }
  }

  void set_common_arguments(const Geometry& geometry) {
    const std::uint64_t group = check::volume(geometry.shape.group);
    const std::uint64_t per_unit = device_.is_cpu ? 2
                                   : geometry.has_group
                                       ? std::min(resident_groups, divide_up(resident_items, group))
                                       : resident_groups;
    const std::uint64_t slot_bytes = slot_->bytes;
    const std::uint64_t slots =
        std::min({ocl::ask<cl_uint>(device_.id, CL_DEVICE_MAX_COMPUTE_UNITS) * per_unit,
                  std::uint64_t{check::pz_max_slots}, divide_up(max_slots_bytes, slot_bytes),
                  check::volume(geometry.shape.items) / (geometry.has_group ? group : 1)});
    set_next(workspace_->report.hold(context_, device_, report_bytes()));
    set_next(workspace_->tables.hold(
        context_, device_,
        needs_shadows(device_) ? check::pz_locks_at * 8 + check::pz_max_slots * 4 : 0));
    if (slot_->is_near) {
      set_next(slot_bytes, nullptr);
    } else {
      const bool has_slots = needs_shadows(device_) && plan().watches_groups && slot_->has_room;
      set_next(workspace_->slots.hold(context_, device_, has_slots ? slots * slot_bytes : 0));
    }
    set_next(slots);
    set_next(slot_bytes);
    set_next((serial_ % check::pz_generations + 1) << check::pz_cell_generation |
             (serial_ & UINT32_MAX));
    set_next(piece_ != nullptr ? piece_->first : check::Sides{});
    set_next(piece_ != nullptr ? piece_->groups : check::Sides{});
  }

  void set_region_arguments(std::size_t i) {
    const Region& region = plan().regions[i];
    const std::uint64_t bytes = watched_.regions[i].bytes;
    if (region.parameter >= 0) set_next(bytes);
    if (!region.has_shadow()) return;
    if (region.space == Space::local) {
      set_next(slot_->cells_at[i]);
      set_next(slot_->written_at[i]);
      return;
    }
    const std::shared_ptr<Memory>& memory = memories_[i];
    set_next(
        held_
            .emplace_back(may_race(i) ? cells_for(*memory, device_, shift_of(i), serial_) : nullptr)
            .get());
    set_next(held_.emplace_back(memory ? written_bytes(*memory, device_) : nullptr).get());
    set_next(memory ? memory->origin : 0);
    set_next(std::uint64_t{shift_of(i)});
  }

  void forget_gaps() {
    for (std::size_t i = 0; i < memories_.size(); ++i) {
      if (!memories_[i] || !plan().regions[i].is_written) continue;
      note_all_written(*memories_[i]);
      memories_[i]->root().poison.reset();
    }
  }

  const Device& device_;
  Context& context_;
  std::shared_ptr<Twins> twins_;
  const Piece* piece_;
  std::uint64_t serial_;
  std::shared_ptr<Workspace> workspace_;
  check::Watched watched_{};
  /// For each region, its buffer if it has one.
  std::vector<std::shared_ptr<Memory>> memories_;
  std::vector<std::uint64_t> sizes_;
  std::optional<SlotLayout> slot_;
  Variant variant_;
  ocl::KernelHandle handle_;
  cl_uint arguments_ = 0;
  std::vector<SharedMemory> held_;
};

}  // namespace

Twin prepare_twin(Command& command, const Kernel& kernel, const Geometry& geometry) {
  const auto twins = kernel.program->twins.find(command.queue->device.id);
  if (twins == kernel.program->twins.end() || !twins->second) {
    fail(ErrorKind::build,
         "it came from a binary whose source puzzler has not seen. Empty the program's cache of "
         "kernels");
  }
  return TwinLaunch::share(std::make_shared<TwinLaunch>(command, kernel, geometry, twins->second));
}

cl_kernel twin_for(Command& command, const Kernel& kernel, const Geometry& geometry) {
  const std::string what = fmt::format("the inside of kernel '{}'", kernel.name);
  Twin twin{};
  if (!attempt(what, [&] { twin = prepare_twin(command, kernel, geometry); })) return nullptr;
  command.afterwards.emplace_back([what, read = twin.read_report] { attempt(what, read); });
  return twin.handle;
}

}  // namespace puzzler::layer
