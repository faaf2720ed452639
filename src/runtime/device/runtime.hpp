// The devices that this process has open. They open on first use, and stay open.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host/defines.hpp"
#include "host/settings.hpp"
#include "runtime/device/hardware.hpp"
#include "runtime/program/kernel_source.hpp"

namespace puzzler::ocl {

/// Sets up what a process has only one of: its threads, its pool of memory, and the layer. No
/// device may be open.
void prepare_process(const Settings& chosen);

void open_context(const Hardware& hardware);

/// Opens the device and builds `source` for it, as far as either is still to do.
Device open_device(const Hardware& hardware, const KernelSource& source);

/// What an engine's set-up step returned for this device. It runs only the first time, and again
/// when the engine's parameters have changed.
void* engine_state(const std::string& engine, const Values& values, const Hardware& hardware,
                   const std::function<std::shared_ptr<void>()>& set_up);

bool any_gpu_open();
bool several_pocl_devices_open();

/// Call before each solve: a new input may make the same launches much slower.
void forget_paces();

/// Waits for all queued work, and throws if any of it failed.
void finish_devices();

/// The most device memory that live buffers have held since the last call, over all devices.
std::uint64_t take_peak_device_bytes();
std::uint64_t pooled_device_bytes();
void empty_device_pools();
/// Overwrites pooled memory, so that no answer survives in it.
void scrub_device_pools();

/// After this, changed settings take effect. No Device may be used again.
void close_devices();

}  // namespace puzzler::ocl
