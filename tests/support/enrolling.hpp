// Taking a made-up class in, within this process. That needs no device, and so is quick.
#pragma once

#include "grade/intake/built.hpp"
#include "grade/intake/source.hpp"
#include "grade/term/enrolment.hpp"
#include "tests/support/marking.hpp"

namespace puzzler::test {

class Enrolling : public Marking {
 protected:
  /// Does what `puzzler grade` does before it builds anything. Returns the notes.
  std::string take_in(const std::string& path = "class", const grade::Requests& requests = {});

  [[nodiscard]] grade::SourceRecord source(const std::string& name) const;
  /// The files in a student's copy, as "Makefile=all: src/a.cl=x".
  [[nodiscard]] std::string copy_of(const std::string& name) const;
  /// Builds a student's copy in the sandbox, and saves the record.
  grade::BuildRecord build(const std::string& name) const;

  /// Runs a script in the scratch folder, and returns its output. It has `commit TEXT [DATE]`,
  /// which commits a Makefile that holds TEXT to the present folder's repository.
  std::string run(const std::string& script) const;
  /// Writes the folders on the way too.
  void put(const std::string& path, const std::string& text) const;

  /// Paths and contents. Contents of "->X" make a link to X, and "=>X" a hard link.
  using Entries = std::vector<std::pair<std::string, std::string>>;
  /// Writes an archive of the kind that its name says, and returns its bytes.
  std::string pack(const std::string& path, const Entries& entries) const;

  std::optional<grade::Plan> plan;
};

}  // namespace puzzler::test
