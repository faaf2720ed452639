// The grader's files, as structs. Each struct lists its fields once, for reading and for writing:
//
//   struct Attempts {
//     int count = 0;
//     void fields(RecordFields& field) { field("attempts", count); }
//   };
#pragma once

#include <filesystem>
#include <limits>
#include <optional>
#include <vector>

#include "base/json.hpp"

namespace puzzler::grade {

class RecordFields;

template <class T>
concept Record = requires(T record, RecordFields& field) {
  record.fields(field);
};

class RecordFields {
 public:
  RecordFields(Json& object, bool is_reading) : object_(object), is_reading_(is_reading) {}

  /// A number, a string, a Record, or an optional or a vector of those.
  template <class T>
  void operator()(const char* name, T& value) {
    try {
      is_reading_ ? read(object_.at(name), value) : write(object_[name], value);
    } catch (const Json::exception&) {
      refuse(name);
    }
  }

  /// A field that earlier releases did not write. If it is absent, `value` is left as it is.
  template <class T>
  void added(const char* name, T& value) {
    if (!is_reading_ || object_.contains(name)) (*this)(name, value);
  }

  /// A string that is stored as null when it is empty.
  void or_null(const char* name, std::string& value);

 private:
  [[noreturn]] static void refuse(const char* name);
  /// Throws as a value of the wrong kind does.
  static void require_range(const Json& json, double least, double most);

  template <class T>
  static void read(Json& json, T& value) {
    if constexpr (Record<T>) {
      RecordFields inner(json, true);
      value.fields(inner);
    } else {
      if constexpr (std::is_integral_v<T>)
        require_range(json, std::numeric_limits<T>::min(),
                      static_cast<double>(std::numeric_limits<T>::max()));
      value = json.get<T>();
    }
  }
  template <class T>
  static void read(Json& json, std::optional<T>& value) {
    json.is_null() ? value.reset() : read(json, value.emplace(T{}));
  }
  template <class T>
  static void read(Json& json, std::vector<T>& values) {
    values.clear();
    for (Json& item : json.get_ref<Json::array_t&>()) read(item, values.emplace_back());
  }

  template <class T>
  static void write(Json& json, T& value) {
    if constexpr (Record<T>) {
      RecordFields inner(json, false);
      value.fields(inner);
    } else {
      json = value;
    }
  }
  template <class T>
  static void write(Json& json, std::optional<T>& value) {
    if (value) write(json, *value);
  }
  template <class T>
  static void write(Json& json, std::vector<T>& values) {
    json = Json::array();
    for (T& value : values) write(json.emplace_back(), value);
  }

  Json& object_;
  bool is_reading_;
};

template <Record T>
Json json_of(T record) {
  Json json = Json::object();
  RecordFields field(json, false);
  record.fields(field);
  return json;
}

/// Of any bytes, to show that they have not been damaged.
std::string checksum_of(std::string_view bytes);
std::string checksum_of_file(const std::filesystem::path& path);

inline constexpr const char* record_format = "puzzler.record";

/// Adds the format, its version and a checksum.
void write_record(const std::filesystem::path& path, const Json& fields, const char* format);
/// Throws ErrorKind::input, naming the file, if its checksum is wrong or if `read` fails.
void read_record(const std::filesystem::path& path, const char* format,
                 const std::function<void(RecordFields&)>& read);

template <Record T>
void save(const std::filesystem::path& path, const T& record, const char* format = record_format) {
  write_record(path, json_of(record), format);
}

/// Nothing if there is no such file.
template <Record T>
std::optional<T> load(const std::filesystem::path& path, const char* format = record_format) {
  if (!exists(path)) return std::nullopt;
  T record{};
  read_record(path, format, [&](RecordFields& field) { record.fields(field); });
  return record;
}

}  // namespace puzzler::grade
