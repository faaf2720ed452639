#include "run/winners.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <filesystem>

#include "base/text.hpp"
#include "host/machine.hpp"

namespace puzzler {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_name = "puzzler.tuned";
constexpr int format_version = 1;

bool is_for(const Json& winner, std::string_view engine, std::string_view device) {
  return plain(winner["engine"]) == engine && trim(plain(winner["device"])) == trim(device);
}

}  // namespace

Json read_winners(const std::string& path) {
  std::error_code unreadable;
  if (!fs::exists(path, unreadable))
    return {{"format", format_name}, {"version", format_version}, {"winners", Json::array()}};
  if (!fs::is_regular_file(path, unreadable))
    fail(ErrorKind::input, "{} is not a file", quote(path));
  Json file = read_json(path, format_name, format_version);
  if (!file["winners"].is_array()) fail(ErrorKind::input, "{} has no list of winners", quote(path));
  for (Json& winner : file["winners"]) {
    if (!winner.is_object() || !winner["engine"].is_string() || !winner["device"].is_string() ||
        !winner["values"].is_object()) {
      fail(ErrorKind::input, "each winner in {} must have an engine, a device and values, not {}",
           quote(path), shorten(to_text(winner), 200));
    }
    for (const auto& [name, value] : values_from(winner["values"]))
      require_definition(name, value, quote(path));
  }
  return file;
}

std::string winners_file(const Placement& placement) {
  const EngineEntry& engine = *placement.engine;
  const fs::path folder =
      engine.plugin.empty() ? placement.settings.kernel_folder : engine.folder();
  return folder.empty() ? "" : (folder / "puzzler-tuned.json").lexically_normal();
}

std::string device_model(const Placement& placement) {
  return placement.hardware.empty() ? cpu_name() : placement.hardware.front().info.name;
}

Saved saved_winner(const Placement& placement) {
  const std::string path = winners_file(placement);
  if (access(path.c_str(), F_OK) != 0) return {};
  Saved saved;
  const Json file = read_winners(path);
  for (const Json& winner : file["winners"]) {
    if (is_for(winner, placement.engine->name, device_model(placement))) {
      saved.values = values_from(winner["values"]);
    } else if (plain(winner["engine"]) == placement.engine->name) {
      saved.other_devices.push_back(quote(plain(winner["device"])));
    }
  }
  return saved;
}

void save_winner(const std::string& path, const Winner& winner) {
  // Another device may be being tuned for at the same time.
  const File folder = File::open(fs::absolute(path).parent_path());
  flock(folder.descriptor(), LOCK_EX);
  Json file = read_winners(path);
  auto& winners = file["winners"].get_ref<Json::array_t&>();
  std::erase_if(winners,
                [&](const Json& old) { return is_for(old, winner.engine, winner.device); });
  winners.push_back({{"engine", winner.engine},
                     {"device", winner.device},
                     {"values", values_json(winner.values)},
                     {"n", winner.scale},
                     {"seconds", winner.seconds}});
  replace_file(path, to_text(file, 2) + "\n");
}

Json value_json(const std::string& value) {
  const Json number = Json::parse(value, nullptr, false);
  return number.is_number_integer() && to_text(number) == value ? number : Json(value);
}

Json values_json(const Values& values) {
  Json json = Json::object();
  for (const auto& [name, value] : values) json[name] = value_json(value);
  return json;
}

Values values_from(const Json& json) {
  Values values;
  for (const auto& item : json.items()) values[item.key()] = plain(item.value());
  return values;
}

}  // namespace puzzler
