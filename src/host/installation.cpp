#include "host/installation.hpp"

#include "base/process.hpp"
#include "base/text.hpp"

namespace puzzler {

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
