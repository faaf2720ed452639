#include "run/parameters.hpp"

#include <algorithm>
#include <mutex>
#include <set>

#include "base/text.hpp"
#include "puzzler/log.hpp"
#include "run/winners.hpp"

namespace puzzler {
namespace {

auto& declarations() {
  static std::map<std::string, std::vector<Tunable::Parameter>> by_engine;
  return by_engine;
}

struct InEffect {
  std::mutex mutex;
  Values values;
  std::set<std::string> read;
};

InEffect& in_effect() {
  static InEffect state;
  return state;
}

/// One process may set up an engine for each of many inputs.
void log_once(LogLevel level, const std::string& text) {
  static std::set<std::string> said;
  if (said.insert(text).second) log_line(level, "{}", text);
}

bool has_word(std::string_view text, std::string_view word) {
  for (std::size_t at = text.find(word); at != text.npos; at = text.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !is_name_letter(text[at - 1])) &&
        (end == text.size() || !is_name_letter(text[end])))
      return true;
  }
  return false;
}

bool may_mention(const ocl::KernelSource& source, std::string_view name) {
  if (source.path.empty()) return false;
  if (!source.is_fingerprint_whole) return true;
  if (!source.users_text.empty()) return has_word(source.users_text, name);
  return std::ranges::any_of(ocl::built_in_kernels(),
                             [&](const auto& file) { return has_word(file.second.text, name); });
}

/// The engine's own options, less any -D that a value replaces.
std::string remaining_options(std::string_view options, const Values& values) {
  std::string kept;
  const std::string closed_up = replace_all(options, "-D ", "-D");
  for (const std::string_view option : split(closed_up, ' ')) {
    if (!option.starts_with("-D") ||
        !values.contains(std::string(option.substr(2, option.find('=') - 2))))
      kept += std::string(option) + " ";
  }
  return kept;
}

}  // namespace

Tunable::Tunable(const std::string& engine, std::vector<Parameter> parameters) {
  std::ranges::move(parameters, std::back_inserter(declarations()[engine]));
}

std::optional<std::string> parameter_text(const std::string& name) {
  InEffect& state = in_effect();
  const std::lock_guard lock(state.mutex);
  state.read.insert(name);
  const auto found = state.values.find(name);
  return found == state.values.end() ? std::nullopt : std::optional(found->second);
}

std::int64_t parameter(const std::string& name, std::optional<std::int64_t> otherwise) {
  if (const std::optional<std::string> text = parameter_text(name))
    return parse_integer(*text, "the parameter " + name, INT64_MIN, INT64_MAX);
  if (otherwise) return *otherwise;
  fail(ErrorKind::usage,
       "the parameter {0} has no value: declare it in the engine's Tunable, or give --define {0}=V",
       name);
}

std::vector<Tunable::Parameter> declared_parameters(const EngineEntry& engine) {
  if (declarations().contains(engine.name)) return declarations().at(engine.name);
  if (declarations().empty()) return {};
  const std::vector<const EngineEntry*> engines = all_engines();
  for (const auto& [name, parameters] : declarations()) {
    if (std::ranges::find(engines, name, &EngineEntry::name) == engines.end())
      log_once(LogLevel::error,
               "a Tunable is for " + quote(name) + ", but no engine has that name");
  }
  return {};
}

Values values_for(const Placement& placement, const Values& defined) {
  Values usual;
  for (const Tunable::Parameter& declared : declared_parameters(*placement.engine)) {
    require_definition(declared.name, "0", "a Tunable");
    if (!usual.emplace(declared.name, std::to_string(declared.usual)).second)
      fail(ErrorKind::engine, "{} declares {} twice", placement.engine->name, declared.name);
  }
  auto [saved, other_devices] = saved_winner(placement);
  if (saved.empty() && !other_devices.empty()) {
    log_once(LogLevel::info,
             fmt::format("{} is tuned for {}, but not for {}", placement.engine->name,
                         join(other_devices, ", "), quote(device_model(placement))));
  }
  std::erase_if(saved, [&](const auto& value) { return defined.contains(value.first); });
  if (!saved.empty()) {
    log_once(LogLevel::info,
             fmt::format("{} is tuned for this device: {}, from {}", placement.engine->name,
                         describe_values(saved), winners_file(placement)));
  }
  Values values = defined;
  values.merge(saved);
  values.merge(usual);
  return values;
}

ocl::KernelSource kernel_source_of(const EngineEntry& engine, const Settings& settings,
                                   const Values& values) {
  ocl::KernelSource source =
      ocl::find_kernel_source(engine.kernel_file.name, settings, engine.folder());
  source.options = engine.kernel_file.options;
  if (values.empty()) return source;
  source.options = remaining_options(source.options, values);
  for (const auto& [name, value] : values) {
    source.options += fmt::format(" -D {}={}", name, value);
    source.parameters.push_back(name);
  }
  return source;
}

void put_in_effect(const Values& values) {
  InEffect& state = in_effect();
  const std::lock_guard lock(state.mutex);
  state.values = values;
}

void warn_of_unused(const Placement& placement, const Values& defined) {
  const EngineEntry& engine = *placement.engine;
  if (defined.empty() || engine.name.ends_with(".ref")) return;
  const ocl::KernelSource source = kernel_source_of(engine, placement.settings, {});
  for (const auto& [name, value] : defined) {
    if (in_effect().read.contains(name) || may_mention(source, name)) continue;
    log_once(LogLevel::error,
             fmt::format("{} made no difference to {}: no kernel file mentions it, and the solve "
                         "did not call parameter(\"{}\")",
                         name, engine.name, name));
  }
}

}  // namespace puzzler
