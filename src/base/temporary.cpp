#include "base/temporary.hpp"

#include "base/errors.hpp"
#include "base/text.hpp"

namespace puzzler {
namespace {

std::filesystem::path make_temporary_folder() {
  std::string pattern = std::filesystem::temp_directory_path() / "puzzler-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr)
    fail_with_errno("cannot make the folder " + quote(pattern));
  return pattern;
}

}  // namespace

TemporaryFolder::TemporaryFolder() : path(make_temporary_folder()) {}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

}  // namespace puzzler
