#include "base/file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <random>

#include "base/errors.hpp"
#include "base/text.hpp"

namespace puzzler {

File::File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {
  if (descriptor_ < 0) fail_with_errno("cannot open " + name_);
}

File::~File() { close(descriptor_); }

File File::open(const std::string& path) {
  return {::open(path.c_str(), O_RDONLY | O_CLOEXEC), quote(path)};
}

File File::create(const std::string& path) {
  return {::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666), quote(path)};
}

File File::in_memory(const std::string& name) {
  return {memfd_create(name.c_str(), MFD_CLOEXEC), name};
}

bool File::is_terminal() const { return isatty(descriptor_) != 0; }

std::optional<std::uint64_t> File::bytes_left() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  const off_t position = lseek(descriptor_, 0, SEEK_CUR);
  return position < status.st_size ? status.st_size - position : 0;
}

std::size_t File::read_some(std::span<std::byte> into) {
  for (;;) {
    const ssize_t count = read(descriptor_, into.data(), into.size());
    if (count >= 0) return count;
    if (errno != EINTR) fail_with_errno("cannot read " + name_);
  }
}

std::size_t File::read_at(std::uint64_t position, std::span<std::byte> into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t count =
        pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(position + done));
    if (count == 0) break;
    if (count > 0) done += count;
    if (count < 0 && errno != EINTR) fail_with_errno("cannot read " + name_);
  }
  return done;
}

std::string File::read_rest(std::uint64_t max_bytes) {
  std::string text;
  std::array<char, 16384> block{};
  while (const std::size_t count = read_some(std::as_writable_bytes(std::span(block)))) {
    if (text.size() + count > max_bytes) {
      fail(ErrorKind::io, "{} is larger than the limit of {}", name_, format_size(max_bytes));
    }
    text.append(block.data(), count);
  }
  return text;
}

void File::write(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes = bytes.subspan(count);
    } else if (errno != EINTR) {
      fail_with_errno("cannot write to " + name_);
    }
  }
}

std::uint64_t File::position() const { return lseek(descriptor_, 0, SEEK_CUR); }

void File::seek(std::uint64_t position) {
  if (lseek(descriptor_, static_cast<off_t>(position), SEEK_SET) < 0) {
    fail_with_errno("cannot seek in " + name_);
  }
}

void replace_file(const std::string& path, const std::function<void(File&)>& write) {
  const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
  const std::string draft = folder / fmt::format(".draft-{:x}", std::random_device()());
  try {
    File file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), quote(path));
    write(file);
    if (fsync(file.descriptor()) != 0 || rename(draft.c_str(), path.c_str()) != 0)
      fail_with_errno("cannot write to " + file.name());
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  fsync(File::open(folder).descriptor());
}

void replace_file(const std::string& path, std::string_view bytes) {
  replace_file(path, [bytes](File& file) { file.write(bytes); });
}

}  // namespace puzzler
