// A folder that is removed, with all that is in it, when this object goes.
#pragma once

#include <filesystem>

namespace puzzler {

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path path;
};

}  // namespace puzzler
