#include "model/document.hpp"

#include "base/text.hpp"
#include "model/wire_reader.hpp"
#include "model/wire_writer.hpp"

namespace puzzler {
namespace {

constexpr std::string_view input_magic = "puzzle.input.v0";
constexpr std::string_view output_magic = "puzzle.output.v0";
constexpr std::size_t longest_name = 255;

const detail::BodyType& body_type(const PuzzleEntry& puzzle, Role role) {
  return role == Role::input ? puzzle.input : puzzle.output;
}

Role read_role(WireReader& reader, const File& file, std::optional<Role> wanted) {
  if (reader.at_end()) fail(ErrorKind::input, "{} is empty", file.name());
  const std::optional<std::string> magic = reader.read_string("magic", longest_name);
  if (magic != input_magic && magic != output_magic) {
    fail(ErrorKind::input, "{} is not a puzzle file: it does not begin with the magic '{}'{}",
         file.name(), wanted == Role::output ? output_magic : input_magic,
         magic ? " but with " + quote(*magic) : "");
  }
  const Role role = magic == input_magic ? Role::input : Role::output;
  if (wanted && role != *wanted) {
    fail(ErrorKind::input, "{} holds a puzzle's {}", file.name(),
         role == Role::input ? "input, where an output is needed"
                             : "output, where an input is needed");
  }
  return role;
}

const PuzzleEntry& read_puzzle(WireReader& reader, const File& file) {
  const std::optional<std::string> name = reader.read_string("puzzle name", longest_name);
  if (!name) {
    fail(ErrorKind::input, "{} is damaged: its puzzle name is over {} bytes long", file.name(),
         longest_name);
  }
  try {
    return find_puzzle(*name);
  } catch (const Error& error) {
    fail(ErrorKind::input, "{} is for an {}", file.name(), error.what());
  }
}

/// The fields between the name and the body. An input's serial is half as wide as an output's.
Fields header_fields(Document& header, std::uint32_t& input_serial) {
  Fields fields;
  if (header.role == Role::input) fields.push_back({"scale", &header.scale});
  if (header.puzzle->has_serial()) {
    fields.push_back(header.role == Role::input ? Field{"serial", &input_serial}
                                                : Field{"serial", &header.serial});
  }
  return fields;
}

}  // namespace

Fields Document::fields() const {
  // One list of pointers serves for reading and for writing, so it cannot be const.
  return body_type(*puzzle, role).fields(const_cast<std::any&>(body));
}

Document generate_input(const PuzzleEntry& puzzle, std::uint32_t scale, std::uint32_t seed) {
  if (scale < puzzle.min_scale || scale > max_scale) {
    fail(ErrorKind::usage, "the size of {} must be from {} to {}, not {}", puzzle.name,
         puzzle.min_scale, max_scale, scale);
  }
  // Odd multipliers: changing either the seed or the scale always changes the serial.
  const std::uint32_t serial = seed * 2654435761U + scale * 2246822519U;
  Random random(seed);
  return {&puzzle, Role::input, scale, puzzle.has_serial() ? serial : 0,
          puzzle.generate(scale, random)};
}

Document output_for(const Document& input, std::any body) {
  return {input.puzzle, Role::output, 0, input.serial, std::move(body)};
}

Document read_document(File& file, std::optional<Role> role) {
  Document document = read_unvalidated(file, role);
  validate(document);
  return document;
}

void validate(const Document& document) {
  if (document.role == Role::input && document.puzzle->validate)
    document.puzzle->validate(document.body);
}

Document read_unvalidated(File& file, std::optional<Role> role) {
  WireReader reader(file);
  const Role found = read_role(reader, file, role);
  const PuzzleEntry& puzzle = read_puzzle(reader, file);
  Document document{&puzzle, found, 0, 0, body_type(puzzle, found).make()};

  std::uint32_t input_serial = 0;
  for (const Field& field : header_fields(document, input_serial)) reader.read(field);
  if (found == Role::input) document.serial = input_serial;
  for (const Field& field : document.fields()) reader.read(field);
  if (!reader.at_end()) {
    fail(ErrorKind::input, "{} has stray bytes after its last field, from byte {}", file.name(),
         reader.position());
  }

  return document;
}

void write_document(File& file, const Document& document) {
  const Fields body = document.fields();
  for (const Field& field : body) require_writable(field);

  WireWriter writer(file);
  writer.write_string(document.role == Role::input ? input_magic : output_magic);
  writer.write_string(document.puzzle->name);
  Document header{document.puzzle, document.role, document.scale, document.serial, {}};
  auto input_serial = static_cast<std::uint32_t>(document.serial);
  for (const Field& field : header_fields(header, input_serial)) writer.write(field);
  for (const Field& field : body) writer.write(field);
  writer.flush();
}

}  // namespace puzzler
