// Helpers for tests that run in this process. Tests run from the project's root.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <filesystem>
#include <functional>
#include <string>

#include "host/settings.hpp"
#include "model/document.hpp"
#include "puzzler/opencl.hpp"

namespace puzzler::test {

using testing::HasSubstr;
using testing::Not;

/// The path of some build output, in the same build as this program.
std::string built(const std::string& path);

/// These use the device that PUZZLER_DEVICE named when the tests began.
Settings default_settings();
Settings with_limits(std::string_view limits);
Settings with_debug();
/// The defaults, or those of the Using that is alive.
const Settings& settings();

/// Reopens the devices under other settings, for as long as it lives.
class Using {
 public:
  explicit Using(const Settings& settings);
  Using(const Using&) = delete;
  Using& operator=(const Using&) = delete;
  ~Using();
};

/// The selected devices, with `source` built as "test.cl".
std::vector<Device> open_all(std::string_view source);
Device open(std::string_view source = "kernel void nothing(uint unused) {}");

/// PUZZLER_DEVICE for the three PoCL devices that the tests ask for.
std::string three_devices();

/// The message of the Error that `action` throws; the test fails unless it is of this kind.
std::string refusal(ErrorKind kind, const std::function<void()>& action);

/// What `action` logs, at any level.
std::string log_of(const std::function<void()>& action);

/// A temporary folder, with a space and a non-ASCII letter in its name.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  [[nodiscard]] std::string path(const std::string& name = "") const { return folder_ / name; }
  /// The path, quoted for a shell.
  [[nodiscard]] std::string operator[](const std::string& name) const;
  void write(const std::string& name, std::string_view bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

std::string read_bytes(const std::string& path);
std::string encode(const Document& document);
Document decode(std::string_view bytes, std::optional<Role> role = {});

}  // namespace puzzler::test
