#include "grade/records.hpp"

#include <xxhash.h>

#include "base/file.hpp"
#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// Version 1 had no checksum.
constexpr int record_version = 2;

}  // namespace

void RecordFields::or_null(const char* name, std::string& value) {
  std::optional<std::string> stored;
  if (!value.empty()) stored = value;
  (*this)(name, stored);
  value = stored.value_or("");
}

void RecordFields::refuse(const char* name) {
  fail(ErrorKind::input, "its field '{}' is absent, or holds the wrong kind of value", name);
}

void RecordFields::require_range(const Json& json, double least, double most) {
  // As a double, the largest 64-bit integer is 1 too many.
  if (json.is_number() && (json < least || json > most || (json.is_number_float() && json == most)))
    throw Json::out_of_range::create(406, "the number does not fit", &json);
}

std::string checksum_of(std::string_view bytes) {
  return fmt::format("{:016x}", XXH3_64bits(bytes.data(), bytes.size()));
}

std::string checksum_of_file(const std::filesystem::path& path) {
  File file = File::open(path);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  XXH3_64bits_reset(state.get());
  std::vector<std::byte> block(1 << 18);
  while (const std::size_t count = file.read_some(block))
    XXH3_64bits_update(state.get(), block.data(), count);
  return fmt::format("{:016x}", XXH3_64bits_digest(state.get()));
}

void write_record(const std::filesystem::path& path, const Json& fields, const char* format) {
  Json record{{"format", format}, {"version", record_version}};
  record.update(fields);
  const std::string checksum = checksum_of(to_text(record));
  record["checksum"] = checksum;
  create_directories(path.parent_path());
  replace_file(path, to_text(record, std::string_view(format) == record_format ? -1 : 2) + "\n");
}

void read_record(const std::filesystem::path& path, const char* format,
                 const std::function<void(RecordFields&)>& read) {
  Json record = read_json(path, format, record_version);
  const Json checksum = record.value("checksum", Json());
  record.erase("checksum");
  try {
    RecordFields fields(record, true);
    read(fields);
    if ((record["version"] != 1 || !checksum.is_null()) && checksum != checksum_of(to_text(record)))
      fail(ErrorKind::input, "it does not match its checksum");
  } catch (const Error& error) {
    fail(ErrorKind::input,
         "'{}' is damaged: {}. Restore it from a backup; or delete it, and what it records is done "
         "again.",
         path.string(), error.what());
  }
}

}  // namespace puzzler::grade
