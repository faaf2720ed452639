#include "base/cache.hpp"

#include <xxhash.h>

#include "base/file.hpp"
#include "puzzler/error.hpp"

namespace puzzler {
namespace {

constexpr std::uint64_t max_entry_bytes = std::uint64_t{256} << 20;
constexpr std::size_t checksum_digits = 16;

// PoCL crashes on a damaged binary. The entry's name is covered too, to catch a renamed file.
std::string checksum(const std::filesystem::path& path, std::string_view payload) {
  const std::string name = path.filename();
  return fmt::format("{:016x}", XXH3_64bits_withSeed(payload.data(), payload.size(),
                                                     XXH3_64bits(name.data(), name.size())));
}

}  // namespace

std::filesystem::path entry_path(const std::filesystem::path& folder, std::string_view key,
                                 std::string_view extension) {
  const XXH128_hash_t hash = XXH3_128bits(key.data(), key.size());
  return folder / fmt::format("{:016x}{:016x}.{}", hash.high64, hash.low64, extension);
}

nlohmann::json load_entry(const std::filesystem::path& path) {
  const std::string bytes = File::open(path).read_rest(max_entry_bytes);
  const std::string_view payload = std::string_view(bytes).substr(checksum_digits);
  if (!bytes.starts_with(checksum(path, payload))) fail(ErrorKind::io, "it is damaged");
  return nlohmann::json::from_cbor(payload);
}

void store_entry(const std::filesystem::path& path, const nlohmann::json& entry) {
  std::string payload;
  nlohmann::json::to_cbor(entry, payload);
  std::filesystem::create_directories(path.parent_path());
  replace_file(path, checksum(path, payload) + payload);
}

}  // namespace puzzler
