#include "runtime/program/program_cache.hpp"

#include "base/cache.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

// Part of the key, so entries in another format are never opened.
constexpr int format_version = 4;

}  // namespace

std::filesystem::path cache_path(const std::filesystem::path& folder, const Hardware& hardware,
                                 std::string_view source, std::string_view options) {
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", format_version, hardware.platform,
                  hardware.info.name, hardware.driver, hardware.language, options, source);
  return entry_path(folder, key, "program");
}

std::optional<CachedProgram> load_program(const std::filesystem::path& path) {
  try {
    const nlohmann::json entry = load_entry(path);
    CachedProgram program{entry.at("binary").get_binary(), {}};
    for (const auto& kernel : entry.at("kernels").items()) {
      std::vector<check::Parameter>& parameters = program.facts.signatures[kernel.key()];
      for (const nlohmann::json& p : kernel.value()) {
        parameters.emplace_back(p[0], p[1], p[2]).is_const = p[3];
        parameters.back().bytes = p[4];
      }
    }
    program.facts.log = entry.at("log");
    program.facts.log_as_1_2 = entry.at("log_as_1_2");
    entry.at("skipped_barriers").get_to(program.facts.skipped_barriers);
    program.facts.piece_calls.reset();
    if (entry.contains("piece_calls"))
      program.facts.piece_calls = entry["piece_calls"].get<PieceCalls>();
    return program;
  } catch (const std::exception& error) {
    log_line(LogLevel::verbose, "no cached program: {}", error.what());
    return std::nullopt;
  }
}

void store_program(const std::filesystem::path& path, const CachedProgram& program) {
  nlohmann::json entry{{"binary", nlohmann::json::binary(program.binary)},
                       {"kernels", nlohmann::json::object()},
                       {"log", program.facts.log},
                       {"log_as_1_2", program.facts.log_as_1_2},
                       {"skipped_barriers", program.facts.skipped_barriers}};
  if (program.facts.piece_calls) entry["piece_calls"] = *program.facts.piece_calls;
  for (const auto& [name, parameters] : program.facts.signatures) {
    nlohmann::json& list = entry["kernels"][name] = nlohmann::json::array();
    for (const check::Parameter& p : parameters)
      list.push_back({p.name, p.type_name, p.space, p.is_const, p.bytes});
  }
  try {
    store_entry(path, entry);
  } catch (const std::exception& error) {
    log_line(LogLevel::verbose, "the program was not cached: {}", error.what());
  }
}

}  // namespace puzzler::ocl
