#include "runtime/program/program_cache.hpp"

#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "base/file.hpp"
#include "puzzler/log.hpp"

namespace puzzler::ocl {
namespace {

// Part of the key, so entries in another format are never opened.
constexpr int format_version = 2;
constexpr std::uint64_t max_entry_bytes = std::uint64_t{256} << 20;
constexpr std::size_t checksum_digits = 16;

// PoCL crashes on a damaged binary. The entry's name is covered too, to catch a renamed file.
std::string checksum(const std::filesystem::path& path, std::string_view payload) {
  const std::string name = path.filename();
  return fmt::format("{:016x}", XXH3_64bits_withSeed(payload.data(), payload.size(),
                                                     XXH3_64bits(name.data(), name.size())));
}

}  // namespace

std::filesystem::path cache_path(const std::filesystem::path& folder, const Hardware& hardware,
                                 std::string_view source, std::string_view options) {
  const std::string key =
      fmt::format("{}\n{}\n{}\n{}\n{}\n{}\n{}", format_version, hardware.platform,
                  hardware.info.name, hardware.driver, hardware.language, options, source);
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return folder / fmt::format("{:016x}{:016x}.program", hash.high64, hash.low64);
}

std::optional<CachedProgram> load_program(const std::filesystem::path& path) {
  try {
    const std::string bytes = File::open(path).read_rest(max_entry_bytes);
    const std::string_view payload = std::string_view(bytes).substr(checksum_digits);
    if (!bytes.starts_with(checksum(path, payload))) fail(ErrorKind::io, "it is damaged");

    const nlohmann::json entry = nlohmann::json::from_cbor(payload);
    CachedProgram program{entry.at("binary").get_binary(), {}};
    for (const auto& kernel : entry.at("kernels").items()) {
      std::vector<check::Parameter>& parameters = program.facts.signatures[kernel.key()];
      for (const nlohmann::json& p : kernel.value()) {
        parameters.emplace_back(p[0], p[1], p[2]).is_const = p[3];
        parameters.back().bytes = p[4];
      }
    }
    program.facts.log = entry.at("log");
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
                       {"log", program.facts.log}};
  if (program.facts.piece_calls) entry["piece_calls"] = *program.facts.piece_calls;
  for (const auto& [name, parameters] : program.facts.signatures) {
    nlohmann::json& list = entry["kernels"][name] = nlohmann::json::array();
    for (const check::Parameter& p : parameters)
      list.push_back({p.name, p.type_name, p.space, p.is_const, p.bytes});
  }
  std::string payload;
  nlohmann::json::to_cbor(entry, payload);

  try {
    std::filesystem::create_directories(path.parent_path());
    replace_file(path, checksum(path, payload) + payload);
  } catch (const std::exception& error) {
    log_line(LogLevel::verbose, "the program was not cached: {}", error.what());
  }
}

}  // namespace puzzler::ocl
