#include "grade/store.hpp"

#include <fcntl.h>
#include <sodium.h>
#include <sys/file.h>
#include <xxhash.h>

#include "base/errors.hpp"
#include "base/process.hpp"
#include "base/text.hpp"

namespace puzzler::grade {
namespace {

int open_lock(const fs::path& path) {
  create_directories(path.parent_path());
  return open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

}  // namespace

std::string slug(const std::string& name) {
  std::string letters;
  for (const unsigned char c : lower_case(name.substr(0, 48))) {
    if (std::isalnum(c) != 0 || c == '_') {
      letters += static_cast<char>(c);
    } else if (!letters.empty() && !letters.ends_with('-')) {
      letters += '-';
    }
  }
  // Those that are their own slugs have no dot, and so cannot meet one with a hash.
  if (letters == name && !name.empty()) return name;
  if (letters.ends_with('-')) letters.pop_back();
  return fmt::format("{}.{:012x}", letters.empty() ? "x" : letters,
                     XXH64(name.data(), name.size(), 0) >> 16);
}

void remove_tree(const fs::path& folder) {
  std::error_code refused;
  remove_all(folder, refused);
  if (!refused) return;
  output_of({{"chmod", "-R", "u+rwX", folder}}, 600);
  remove_all(folder);
}

Lock::Lock(const fs::path& path, const std::string& refusal)
    : file_(open_lock(path), quote(path.string())) {
  if (flock(file_.descriptor(), refusal.empty() ? LOCK_EX : LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) throw Error(ErrorKind::usage, refusal);
  fail_with_errno("cannot lock " + file_.name());
}

void Store::create() const {
  if (exists(folder_) && !exists(plan()) && !exists(vault() / "lock") &&
      (!is_directory(folder_) || !is_empty(folder_))) {
    fail(ErrorKind::usage,
         "{} holds something else; --out needs a new or empty folder, or one from an earlier run",
         quote(folder_.string()));
  }
  const Lock lock(vault() / "lock");
  permissions(vault(), fs::perms::owner_all);
  if (exists(vault() / "secret")) return;
  if (exists(plan())) return;  // The results can still be reported, though no more can be added.
  std::string secret(crypto_generichash_KEYBYTES, '\0');
  randombytes_buf(secret.data(), secret.size());
  replace_file(vault() / "secret", secret);
}

}  // namespace puzzler::grade
