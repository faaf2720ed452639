#include "host/installation.hpp"

#include <dlfcn.h>

#include "base/process.hpp"
#include "base/text.hpp"

namespace puzzler {

std::filesystem::path prefix_folder() {
  static const char in_this_library = 0;
  Dl_info library{};
  dladdr(&in_this_library, &library);
  return std::filesystem::canonical(library.dli_fname).parent_path().parent_path();
}

std::filesystem::path data_folder() {
  const std::filesystem::path installed = prefix_folder() / "share/puzzler";
  return exists(installed) ? installed : prefix_folder();
}

std::string program_folder() {
  const std::filesystem::path bin = prefix_folder() / "bin";
  std::error_code absent;
  if (equivalent(find_program("puzzler"), bin / "puzzler", absent)) return {};
  return shell_word(bin.string()) + "/";
}

}  // namespace puzzler
