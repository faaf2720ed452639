// Zip, tar, 7-Zip and RAR files, which may be damaged or hostile. Each function throws
// ErrorKind::input for a fault of the archive's.
#pragma once

#include <functional>

#include "grade/intake/layout.hpp"
#include "grade/intake/submission.hpp"

namespace puzzler::grade {

/// "ada" for "ada.tar.gz"; "" if that is no archive's name.
std::string archive_stem(const std::string& name);

/// The paths in an archive. A folder's ends in a slash.
std::vector<std::string> list_archive(const fs::path& archive);

/// What may still be unpacked for one submission.
struct Allowance {
  std::uint64_t limit_bytes;
  std::uint64_t used_bytes = 0;

  void spend(std::uint64_t bytes);
};

/// Writes these pieces under the folder `to`, and nowhere else. Devices and pipes are left out.
void unpack(const fs::path& archive, const std::vector<Piece>& pieces, const fs::path& to,
            Allowance& allowance);

/// Gives `sink` the names and the bytes of these pieces.
void read_pieces(const fs::path& archive, const std::vector<Piece>& pieces, Allowance allowance,
                 const std::function<void(std::string_view)>& sink);

}  // namespace puzzler::grade
