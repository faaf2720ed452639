#include "tests/support/fixtures.hpp"

#include <cstdlib>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "host/log.hpp"
#include "layer/layer.hpp"
#include "runtime/device/runtime.hpp"
#include "runtime/device/selection.hpp"

namespace puzzler::test {

std::string built(const std::string& path) {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path().parent_path() /
         path;
}

Settings default_settings() {
  static const Settings defaults{
      .device = std::getenv("PUZZLER_DEVICE") == nullptr ? "auto" : std::getenv("PUZZLER_DEVICE"),
      .cache_folder = "build/test-cache/puzzler"};
  return defaults;
}

Settings with_limits(std::string_view limits) {
  Settings chosen = default_settings();
  chosen.limits = parse_limits(limits);
  return chosen;
}

Settings with_debug() {
  Settings chosen = default_settings();
  chosen.debug = DebugMode::on;
  return chosen;
}

namespace {

Settings in_use = default_settings();

}  // namespace

const Settings& settings() { return in_use; }

Using::Using(const Settings& settings) {
  ocl::close_devices();
  ocl::prepare_process(in_use = settings);
  layer::begin_run();
}

Using::~Using() {
  ocl::close_devices();
  ocl::prepare_process(in_use = default_settings());
}

std::vector<Device> open_all(std::string_view source) {
  std::vector<Device> devices;
  for (const ocl::Hardware& hardware : ocl::select_hardware(settings())) {
    devices.push_back(ocl::open_device(
        hardware, ocl::make_kernel_source({"test.cl", std::string(source)}, settings())));
  }
  return devices;
}

Device open(std::string_view source) { return open_all(source).front(); }

std::string three_devices() {
  std::vector<std::string> indices;
  for (const ocl::Hardware& hardware : ocl::find_hardware()) {
    if (hardware.platform == "Portable Computing Language") indices.push_back(hardware.index());
  }
  EXPECT_EQ(indices.size(), 3);
  return join(indices, ",");
}

std::string refusal(ErrorKind kind, const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(name_of(error.kind()), name_of(kind)) << error.what();
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

std::string log_of(const std::function<void()>& action) {
  set_log_level(LogLevel::debug);
  testing::internal::CaptureStderr();
  EXPECT_NO_THROW(action());
  set_log_level(LogLevel::error);
  return testing::internal::GetCapturedStderr();
}

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "puzzler tést XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) fail_with_errno("cannot make a temporary folder");
  folder_ = pattern;
}

Scratch::~Scratch() { std::filesystem::remove_all(folder_); }

std::string Scratch::operator[](const std::string& name) const { return shell_word(path(name)); }

void Scratch::write(const std::string& name, std::string_view bytes) const {
  File::create(path(name)).write(bytes);
}

std::string Scratch::read(const std::string& name) const { return read_bytes(path(name)); }

std::string read_bytes(const std::string& path) { return File::open(path).read_rest(unlimited); }

std::string encode(const Document& document) {
  File file = File::in_memory("the file");
  write_document(file, document);
  file.seek(0);
  return file.read_rest(unlimited);
}

Document decode(std::string_view bytes, std::optional<Role> role) {
  File file = File::in_memory("the file");
  file.write(bytes);
  file.seek(0);
  return read_document(file, role);
}

}  // namespace puzzler::test
