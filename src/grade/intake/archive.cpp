#include "grade/intake/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <memory>

#include "base/text.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade {
namespace {

/// What a file or a folder takes on disk, however small it is.
constexpr std::uint64_t entry_bytes = 4096;
constexpr std::size_t max_listing_bytes = 256 << 20;

using Handle = std::unique_ptr<archive, int (*)(archive*)>;

/// With forward slashes, and without "./" or a last slash.
std::string normal(const char* path) {
  const std::string text = replace_all(path == nullptr ? "" : path, "\\", "/");
  fs::path kept;
  for (const fs::path& part : fs::path(text)) {
    if (!part.empty() && part != ".") kept /= part;
  }
  return kept;
}

class Reader {
 public:
  explicit Reader(const fs::path& path) : name_(quote(path.filename().string())) {
    // Not "all", some of which would start other programs.
    for (const auto support : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                               archive_read_support_filter_xz, archive_read_support_filter_zstd,
                               archive_read_support_format_zip, archive_read_support_format_tar,
                               archive_read_support_format_7zip, archive_read_support_format_rar,
                               archive_read_support_format_rar5})
      support(handle_.get());
    if (archive_read_open_filename(handle_.get(), path.c_str(), 1 << 16) != ARCHIVE_OK) refuse();
  }

  /// Null at the end.
  archive_entry* next() {
    // libarchive writes names in the locale's encoding, and drops those that it lacks letters for.
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    const locale_t before = uselocale(utf8);
    archive_entry* entry = nullptr;
    const int status = archive_read_next_header(handle_.get(), &entry);
    const bool is_whole = status == ARCHIVE_OK || status == ARCHIVE_WARN;
    const char* const name = is_whole ? archive_entry_pathname(entry) : nullptr;
    path = normal(name);
    uselocale(before);
    if (status == ARCHIVE_EOF) return nullptr;
    if (name == nullptr) refuse();
    return entry;
  }

  void read(Allowance& allowance, const std::function<void(std::string_view)>& sink) {
    static std::array<char, 1 << 16> block;
    while (const la_ssize_t count = archive_read_data(handle_.get(), block.data(), block.size())) {
      if (count < 0) refuse();
      allowance.spend(count);
      sink({block.data(), static_cast<std::size_t>(count)});
    }
  }

  [[noreturn]] void refuse(std::string_view why) const {
    fail(ErrorKind::input, "the archive {} cannot be unpacked{}: {}", name_,
         path.empty() ? "" : " at " + quote(path), why);
  }
  [[noreturn]] void refuse(archive* culprit = nullptr) const {
    const char* const why = archive_error_string(culprit == nullptr ? handle_.get() : culprit);
    refuse(why == nullptr ? "it is damaged" : shorten(trim(why), 200));
  }

  std::string path;  ///< Of the entry in hand.

 private:
  Handle handle_{archive_read_new(), archive_read_free};
  std::string name_;
};

/// Where `path` goes in the copy, if it is in one of the pieces.
std::optional<fs::path> place_of(const std::string& path, const std::vector<Piece>& pieces) {
  for (const Piece& piece : pieces) {
    if (piece.path.empty()) return piece.name / fs::path(path);
    if (path == piece.path) return piece.name;
    if (path.starts_with(piece.path + "/"))
      return piece.name / fs::path(path.substr(piece.path.size() + 1));
  }
  return std::nullopt;
}

bool leaves_its_folder(const fs::path& path) {
  return path.is_absolute() || std::count(path.begin(), path.end(), "..") > 0;
}

/// Keeps its time and whether it may be run, but no owner, and no other mode or attribute.
void aim(archive_entry* entry, const fs::path& target) {
  const bool may_run =
      archive_entry_filetype(entry) == AE_IFDIR || (archive_entry_perm(entry) & 0100) != 0;
  archive_entry_set_perm(entry, may_run ? 0755 : 0644);
  archive_entry_copy_pathname(entry, target.c_str());
}

}  // namespace

std::string archive_stem(const std::string& name) {
  for (const std::string_view ending : {".zip", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz",
                                        ".txz", ".tar.zst", ".tar", ".7z", ".rar", ".gz"}) {
    if (lower_case(name).ends_with(ending)) return name.substr(0, name.size() - ending.size());
  }
  return {};
}

std::vector<std::string> list_archive(const fs::path& archive) {
  Reader reader(archive);
  std::vector<std::string> paths;
  std::size_t bytes = 0;
  while (archive_entry* entry = reader.next()) {
    if (reader.path.empty()) continue;
    paths.push_back(reader.path + (archive_entry_filetype(entry) == AE_IFDIR ? "/" : ""));
    bytes += paths.back().size() + sizeof(std::string);
    if (bytes > max_listing_bytes)
      reader.refuse("its list of files is over the limit of " + format_size(max_listing_bytes));
  }
  return paths;
}

void Allowance::spend(std::uint64_t bytes) {
  if (bytes > limit_bytes - std::min(used_bytes, limit_bytes))
    fail(ErrorKind::input, "unpacked, it is larger than the limit of {}", format_size(limit_bytes));
  used_bytes += bytes;
}

void unpack(const fs::path& archive, const std::vector<Piece>& pieces, const fs::path& to,
            Allowance& allowance) {
  Reader reader(archive);
  create_directories(to);
  const fs::path folder = canonical(to);
  const Handle disk(archive_write_disk_new(), archive_write_free);
  archive_write_disk_set_options(disk.get(), ARCHIVE_EXTRACT_TIME |
                                                 ARCHIVE_EXTRACT_SECURE_SYMLINKS |
                                                 ARCHIVE_EXTRACT_SECURE_NODOTDOT);
  while (archive_entry* entry = reader.next()) {
    const std::optional<fs::path> place = place_of(reader.path, pieces);
    if (!place || place->empty() || !place->has_filename()) continue;
    if (leaves_its_folder(*place)) reader.refuse("that path leads outside its folder");
    const auto type = archive_entry_filetype(entry);
    if (const char* const link = archive_entry_hardlink(entry)) {
      const std::optional<fs::path> twin = place_of(normal(link), pieces);
      if (!twin || leaves_its_folder(*twin)) reader.refuse("it links to a file outside its folder");
      archive_entry_copy_hardlink(entry, (folder / *twin).c_str());
    } else if (type != AE_IFREG && type != AE_IFDIR && type != AE_IFLNK) {
      continue;
    }
    for (fs::path made = *place; !made.empty(); made = made.parent_path()) {
      if (made != *place && has_entry(folder, made)) break;
      allowance.spend(entry_bytes);
    }
    // The disk's writer pads a file to the size that it claims, and writes no more than that.
    const std::uint64_t claimed = std::max<la_int64_t>(archive_entry_size(entry), 0);
    Allowance(allowance).spend(claimed);
    const std::uint64_t padded = allowance.used_bytes + claimed;
    aim(entry, folder / *place);
    if (archive_write_header(disk.get(), entry) < ARCHIVE_WARN) reader.refuse(disk.get());
    reader.read(allowance, [&](std::string_view bytes) {
      if (archive_write_data(disk.get(), bytes.data(), bytes.size()) < 0) reader.refuse(disk.get());
    });
    allowance.used_bytes = std::max(allowance.used_bytes, padded);
    if (archive_write_finish_entry(disk.get()) < ARCHIVE_WARN) reader.refuse(disk.get());
  }
}

void read_pieces(const fs::path& archive, const std::vector<Piece>& pieces, Allowance allowance,
                 const std::function<void(std::string_view)>& sink) {
  Reader reader(archive);
  while (archive_entry* entry = reader.next()) {
    const std::optional<fs::path> place = place_of(reader.path, pieces);
    if (!place || archive_entry_filetype(entry) == AE_IFDIR) continue;
    sink(place->native() + '\0');
    reader.read(allowance, sink);
  }
}

}  // namespace puzzler::grade
