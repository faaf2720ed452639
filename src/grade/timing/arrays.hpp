// Passing a document between two processes as it lies in memory, array by array.
#pragma once

#include <sys/types.h>

#include "grade/timing/protocol.hpp"
#include "model/document.hpp"

namespace puzzler::grade {

std::uint64_t bytes_in(const Document& document);
std::vector<Extent> extents_of(const Document& document);

/// Gives the document's arrays those lengths, and no values. Throws ErrorKind::input if they are
/// not this kind of document's, or come to more than `most_bytes`.
void make_room(Document& document, const std::vector<Extent>& extents, std::uint64_t most_bytes);

/// Whether this process may read the memory of that one, and finds `text` there.
bool can_read(pid_t process, std::uint64_t address, std::string_view text);

/// These throw ErrorKind::input if the process has no such memory, or if what it holds is not a
/// well-formed document.
void copy_into(pid_t process, const std::vector<Extent>& extents, const Document& document);
void copy_out_of(pid_t process, const std::vector<Extent>& extents, Document& document);

}  // namespace puzzler::grade
