// A twin is the instrumented copy of a kernel, which the layer launches in its place. The program
// keeps its own, so that every query about it gets the usual answer.
#pragma once

#include "check/instrumented.hpp"
#include "layer/objects.hpp"

namespace puzzler::layer {

/// A launch that differs from these defaults needs its kernel built again.
struct Variant {
  bool is_aliased = false;
  bool has_room_for_groups = true;
  /// Its parameters leave no room in local memory for a slot that would otherwise be there.
  bool is_crowded = false;
  std::optional<check::Sides> group{};
};

/// Those of one program on one device.
class Twins {
 public:
  /// Runs the instrumenter in `folder`, unless the cache has its reply. It does not throw: a
  /// failure becomes every kernel's refusal.
  Twins(std::shared_ptr<Context> context, Device device, const std::vector<check::Unit>& units,
        const std::string& folder, const std::function<std::string(const std::string&)>& true_name);

  /// For a program made from a binary. Null unless `keep_for` has been given that binary.
  static std::shared_ptr<Twins> of_binary(const std::shared_ptr<Context>& context,
                                          const Device& device, std::string_view binary);
  void keep_for(std::string_view binary) const;

  /// These throw an Error that says why the kernel has no twin.
  [[nodiscard]] const check::InstrumentedKernel& plan(const std::string& name) const;
  ocl::KernelHandle create(const std::string& name, const Variant& variant);

  /// Builds them as most launches need them, so that the first launch is not charged for it.
  void prepare();

 private:
  Twins(std::shared_ptr<Context> context, Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  void instrument(const std::vector<check::Unit>& units, const std::string& folder);
  [[nodiscard]] ocl::ProgramHandle build(const std::string& source) const;
  cl_program program_for(const std::string& name, const Variant& variant);

  std::shared_ptr<Context> context_;
  Device device_;
  check::Reply reply_;
  /// Those of the program's options that the device's compiler still needs.
  std::string options_;
  /// By their macros and their kernel's name. One that failed has the reason instead.
  std::map<std::string, std::pair<ocl::ProgramHandle, std::string>> builds_;
};

}  // namespace puzzler::layer
