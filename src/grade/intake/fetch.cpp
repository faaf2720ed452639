#include "grade/intake/fetch.hpp"

#define XXH_STATIC_LINKING_ONLY
#include <xxhash.h>

#include <algorithm>
#include <array>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "grade/intake/archive.hpp"
#include "grade/intake/built.hpp"
#include "grade/intake/download.hpp"
#include "grade/intake/repository.hpp"
#include "grade/machine/watched.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

/// A download's zip may hold a student's zip, which holds a tar.
constexpr int max_nesting = 3;

class Fingerprint {
 public:
  Fingerprint() { XXH64_reset(&state_, 0); }

  void add(std::string_view bytes) { XXH64_update(&state_, bytes.data(), bytes.size()); }

  void add_tree(const fs::path& path, const std::string& name) {
    const fs::file_status status = symlink_status(path);
    if (is_directory(status)) {
      std::vector<fs::path> inner(fs::directory_iterator(path), {});
      std::sort(inner.begin(), inner.end());
      for (const fs::path& entry : inner) {
        if (entry.filename() != ".git") add_tree(entry, name / entry.filename());
      }
      return;
    }
    add(name + '\0');
    if (is_symlink(status)) add(read_symlink(path).native());
    if (!is_regular_file(status)) return;
    static std::array<char, 1 << 16> block;
    File file = File::open(path);
    while (const std::size_t count = file.read_some(std::as_writable_bytes(std::span(block))))
      add({block.data(), count});
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", XXH64_digest(&state_)); }

 private:
  XXH64_state_t state_{};
};

std::vector<Piece> pieces_of(const Submission& submission) {
  return submission.pieces.empty() ? std::vector<Piece>{{}} : submission.pieces;
}

/// Also refuses what is absent or too large.
std::string fingerprint_of_files(const Submission& submission, const Limits& limits) {
  const fs::path source = submission.source;
  if (source.empty()) fail(ErrorKind::input, "the roster gives no path or URL");
  std::error_code absent;
  const bool is_folder = is_directory(source, absent);
  if (!is_folder && !is_regular_file(source, absent))
    fail(ErrorKind::input, "there is no folder {}", quote(submission.source));
  const std::uint64_t most = mebibytes(limits.disk_mib);
  Fingerprint fingerprint;
  if (!is_folder && !submission.pieces.empty()) {
    read_pieces(source, submission.pieces, {most},
                [&](std::string_view bytes) { fingerprint.add(bytes); });
    return fingerprint.text();
  }
  std::uint64_t bytes = 0;
  for (const Piece& piece : pieces_of(submission)) {
    const fs::path path = piece.path.empty() ? canonical(source) : source / piece.path;
    const fs::file_status status = symlink_status(path);
    bytes += is_directory(status)      ? disk_use(path, most)
             : is_regular_file(status) ? file_size(path)
                                       : 0;
    if (bytes > most)
      fail(ErrorKind::input, "it is larger than the limit of {}", format_size(most));
    fingerprint.add_tree(path, piece.name);
  }
  return fingerprint.text();
}

/// In a process of its own, so that an archive that crashes or hangs its reader costs only itself.
void unpack_apart(const fs::path& archive, const std::vector<Piece>& pieces, const fs::path& to,
                  const fs::path& snapshot, const Limits& limits) {
  const Supervised run = supervise(
      [&](const Post& /*post*/) {
        Allowance allowance{mebibytes(limits.disk_mib),
                            disk_use(snapshot, mebibytes(limits.disk_mib))};
        unpack(archive, pieces, to, allowance);
      },
      limits.build_seconds);
  if (run.failure) throw Error(*run.failure);
}

/// Opens the archives that a student handed in, until there is a Makefile.
void unpack_inner(const fs::path& snapshot, const Limits& limits, Words& notes) {
  const fs::path aside = snapshot.native() + ".packed";
  for (int depth = 0; depth < max_nesting && project_folders(snapshot).empty(); ++depth) {
    const fs::path folder = innermost(snapshot);
    Words archives;
    for (const fs::directory_entry& entry : entries_of(folder)) {
      const std::string name = entry.path().filename();
      if (is_regular_file(entry.symlink_status()) && !archive_stem(name).empty())
        archives.push_back(name);
    }
    remove_tree(aside);
    create_directory(aside);
    for (const std::string& name : archives) rename(folder / name, aside / name);
    for (const std::string& name : archives) {
      try {
        unpack_apart(aside / name, {{"", archives.size() == 1 ? "" : name}}, folder, snapshot,
                     limits);
      } catch (const Error& error) {
        if (archives.size() == 1 || error.kind() == ErrorKind::interrupted) throw;
        require_room(snapshot, limits, error.what());
        remove_tree(folder / name);
        notes.emplace_back(error.what());
      }
    }
    remove_tree(aside);
  }
}

void copy_files(const Submission& submission, const fs::path& to, const Limits& limits,
                Words& notes) {
  const fs::path source = submission.source;
  create_directories(to);
  if (!is_directory(source)) unpack_apart(source, pieces_of(submission), to, to, limits);
  for (const Piece& piece : is_directory(source) ? pieces_of(submission) : std::vector<Piece>{}) {
    const fs::path from = piece.path.empty() ? canonical(source) : source / piece.path;
    if (piece.name == "..") fail(ErrorKind::input, "{} is no file's name", quote(piece.path));
    // Two pieces may have one name, and the first may be a link.
    if (!piece.name.empty()) remove_tree(to / piece.name);
    if (!piece.name.empty() || is_directory(symlink_status(from)))
      copy_tree(from, piece.name.empty() ? to : to / piece.name, limits);
  }
  if (submission.person.system.starts_with("canvas")) notes = restore_canvas_names(to);
  if (!submission.branch.empty())
    notes.push_back("it is no repository, so " + quote(submission.branch) + " is not used");
  unpack_inner(to, limits, notes);
}

/// Whether a clone today would be of the record's commit. A record that lacks its date gains it.
bool gives_same_commit(const Plan& plan, const std::string& repository, const Tip& tip,
                       std::optional<std::int64_t> cutoff, SourceRecord& record) {
  if (tip.commit == record.fingerprint && (tip.is_pinned || cutoff == record.cutoff)) return true;
  if (!cutoff && !tip.is_pinned) return tip.commit == record.commit;
  const fs::path trial = plan.store.vault() / "trial";
  remove_tree(trial);
  const Checkout checkout = check_out(repository, tip, cutoff, trial, plan.config.limits);
  remove_tree(trial);
  record.committed = checkout.unix_seconds;
  return checkout.commit == record.commit;
}

std::string find_change(const Plan& plan, const Submission& submission,
                        std::optional<std::int64_t> cutoff, SourceRecord& record) {
  if (submission.pieces.empty() && to_text(submission.source) != to_text(record.source))
    return fmt::format("its source is now {}, not {}", quote(submission.source),
                       quote(record.source));
  if (submission.branch != record.branch)
    return fmt::format("its branch is now {}, not {}", quote(submission.branch),
                       quote(record.branch));
  const std::string repository = repository_of(submission, cutoff || !record.commit.empty());
  if (repository.empty()) {
    // The first release kept no fingerprint.
    const fs::path snapshot = plan.store.snapshot(submission.name);
    if (record.fingerprint.empty() && !exists(snapshot)) return {};
    if (record.fingerprint.empty()) record.fingerprint = fingerprint_of(snapshot);
    return fingerprint_of_files(submission, plan.config.limits) == record.fingerprint
               ? ""
               : "its files have changed";
  }
  const Tip tip = find_tip(repository, submission.branch, plan.config.limits);
  SourceRecord graded = record;
  if (const auto built = load<BuildRecord>(plan.store.build_record(submission.name));
      built && graded.commit.empty())
    graded.commit = built->commit;
  if (!gives_same_commit(plan, repository, tip, cutoff, graded)) {
    return cutoff == record.cutoff ? "it has new commits"
                                   : "its deadline has moved, and picks another commit";
  }
  if (graded.committed)
    std::tie(record.commit, record.committed) = std::tie(graded.commit, graded.committed);
  if (!record.commit.empty())
    std::tie(record.fingerprint, record.cutoff) = std::tie(tip.commit, cutoff);
  return {};
}

}  // namespace

void copy_tree(const fs::path& from, const fs::path& to, const Limits& limits) {
  output_of({{"cp", "-RT", "--no-dereference", "--remove-destination", "--preserve=timestamps",
              "--", from, to}},
            limits.build_seconds);
  if (!is_symlink(to)) output_of({{"chmod", "-R", "u+rwX", to}}, limits.build_seconds);
}

std::string fingerprint_of(const fs::path& path) {
  Fingerprint fingerprint;
  fingerprint.add_tree(canonical(path), "");
  return fingerprint.text();
}

SourceRecord fetch(const Plan& plan, const Submission& submission,
                   std::optional<std::int64_t> cutoff) {
  const Limits& limits = plan.config.limits;
  const fs::path snapshot = plan.store.snapshot(submission.name);
  remove_tree(snapshot);
  create_directories(snapshot.parent_path());
  SourceRecord record{.source = submission.source, .branch = submission.branch};
  bool has_begun = false;
  try {
    if (const std::string repository = repository_of(submission, cutoff.has_value());
        !repository.empty()) {
      const Tip tip = find_tip(repository, submission.branch, limits);
      has_begun = true;
      const Checkout checkout = check_out(repository, tip, cutoff, snapshot, limits);
      record.fingerprint = tip.commit;
      record.commit = checkout.commit;
      record.committed = checkout.unix_seconds;
      record.cutoff = cutoff;
      record.notes = checkout.notes;
    } else {
      record.fingerprint = fingerprint_of_files(submission, limits);
      has_begun = true;
      copy_files(submission, snapshot, limits, record.notes);
    }
  } catch (...) {
    const Error error = current_error();
    if (error.kind() == ErrorKind::interrupted) throw;
    if (has_begun) require_room(snapshot, limits, error.what());
    record.problem = error.what();
    remove_tree(snapshot);
    remove_tree(snapshot.native() + ".packed");
  }
  return record;
}

std::string change_since(const Plan& plan, const Submission& submission,
                         std::optional<std::int64_t> cutoff, SourceRecord& record) {
  try {
    return find_change(plan, submission, cutoff, record);
  } catch (...) {
    return "it cannot be fetched now: " + shorten(current_error().what(), 200);
  }
}

}  // namespace puzzler::grade
