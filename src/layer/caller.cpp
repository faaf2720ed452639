#include "layer/caller.hpp"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdw.h>
#include <execinfo.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <memory>

#include "layer/call.hpp"

namespace puzzler::layer {
namespace {

namespace fs = std::filesystem;

/// Null if the file has no debug information of its own.
Dwarf* debug_information(const std::string& path) {
  static auto* const opened = new std::map<std::string, Dwarf*>;
  const auto [entry, is_new] = opened->emplace(path, nullptr);
  if (!is_new) return entry->second;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  entry->second = dwarf_begin(descriptor, DWARF_C_READ);
  close(descriptor);  // The file stays mapped.
  return entry->second;
}

std::optional<check::Place> if_users(const char* file, int line) {
  if (file == nullptr || line == 0) return {};
  const fs::path path = fs::path(file).lexically_normal();
  const std::string name = path.filename();
  if (path.string().starts_with("/usr/include/") || path.string().starts_with("/usr/lib/") ||
      name == "cl.hpp" || name == "cl2.hpp" || name == "opencl.hpp") {
    return {};
  }
  std::error_code no_folder;
  const std::string relative = path.lexically_proximate(fs::current_path(no_folder));
  return check::Place{relative.starts_with("..") ? path.string() : relative, line};
}

/// Follows the functions that were inlined at `address` outwards.
std::optional<check::Place> line_in_unit(Dwarf_Die& unit, Dwarf_Addr address) {
  Dwarf_Line* const row = dwarf_getsrc_die(&unit, address);
  int line = 0;
  if (row == nullptr || dwarf_lineno(row, &line) != 0) return {};
  if (auto place = if_users(dwarf_linesrc(row, nullptr, nullptr), line)) return place;

  using Scopes = std::unique_ptr<Dwarf_Die, decltype(&std::free)>;
  Dwarf_Die* found = nullptr;
  Dwarf_Files* files = nullptr;
  if (dwarf_getsrcfiles(&unit, &files, nullptr) != 0) return {};
  if (dwarf_getscopes(&unit, address, &found) <= 0) return {};
  const Scopes innermost(found, std::free);
  const int count = dwarf_getscopes_die(innermost.get(), &found);
  if (count <= 0) return {};
  const Scopes all(found, std::free);
  for (Dwarf_Die& scope : std::span(all.get(), count)) {
    const auto number = [&](unsigned name) {
      Dwarf_Attribute attribute{};
      Dwarf_Word value = 0;
      dwarf_formudata(dwarf_attr(&scope, name, &attribute), &value);
      return value;
    };
    const char* const file = dwarf_filesrc(files, number(DW_AT_call_file), nullptr, nullptr);
    if (auto place = if_users(file, static_cast<int>(number(DW_AT_call_line)))) return place;
  }
  return {};
}

check::Place look_up(const void* return_address) {
  Dl_info symbol{};
  link_map* module = nullptr;
  {
    // A library's constructor holds the dynamic linker's lock, and may be waiting for ours.
    const Visit unlocked(Where::driver);
    if (dladdr1(return_address, &symbol, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0)
      return {fmt::format("{}", return_address)};
  }
  const Dwarf_Addr address = reinterpret_cast<std::uintptr_t>(return_address) - 1 - module->l_addr;
  if (Dwarf* const dwarf =
          debug_information(*module->l_name == '\0' ? "/proc/self/exe" : module->l_name)) {
    Dwarf_Die unit{};
    for (Dwarf_CU* at = nullptr;
         dwarf_get_units(dwarf, at, &at, nullptr, nullptr, &unit, nullptr) == 0;) {
      if (dwarf_haspc(&unit, address) != 1) continue;
      if (const auto place = line_in_unit(unit, address)) return *place;
    }
  }
  return {fmt::format("{}+{:#x}", fs::path(symbol.dli_fname).filename().string(), address)};
}

const check::Place& place_of(const void* return_address) {
  static auto* const known = new std::map<const void*, check::Place>;
  const auto found = known->find(return_address);
  if (found != known->end()) return found->second;
  const check::Place place = look_up(return_address);
  return known->emplace(return_address, place).first->second;
}

}  // namespace

check::Place find_caller(const void* return_address) {
  if (place_of(return_address).line != 0) return place_of(return_address);
  std::array<void*, 32> frames{};
  auto* const end = frames.begin() + [&] {
    const Visit unlocked(Where::driver);
    return backtrace(frames.data(), static_cast<int>(frames.size()));
  }();
  for (auto* frame = std::find(frames.begin(), end, return_address); frame != end; ++frame) {
    if (place_of(*frame).line != 0) return place_of(*frame);
  }
  return place_of(return_address);
}

}  // namespace puzzler::layer
