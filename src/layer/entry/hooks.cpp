// These run before the sanitizers have started, and dlsym needs its tail call, so the Makefile
// gives this file flags of its own.
#include "layer/entry/hooks.hpp"

#include <dlfcn.h>
#include <link.h>
#include <malloc.h>

#include <cstdlib>
#include <cstring>

#include "base/heap_blocks.hpp"
#include "layer/call.hpp"

namespace puzzler::layer {
namespace {

using Dlsym = void* (*)(void*, const char*);

/// The C library comes after us, except in a program that links only libpuzzler.so and so gets us
/// last. There we hide nothing, and take only our own calls.
void* c_library() {
  return dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34") != nullptr ? RTLD_NEXT : RTLD_DEFAULT;
}

Dlsym real_dlsym() {
  static Dlsym real = nullptr;
  if (real == nullptr) real = reinterpret_cast<Dlsym>(dlvsym(c_library(), "dlsym", "GLIBC_2.34"));
  return real;
}

/// The definitions that ours hide.
struct Allocator {
  decltype(&::malloc) malloc;
  decltype(&::calloc) calloc;
  decltype(&::realloc) realloc;
  decltype(&::aligned_alloc) aligned_alloc;
  decltype(&::memalign) memalign;
  decltype(&::posix_memalign) posix_memalign;
  decltype(&::free) free;
};

/// They are all found at the first allocation. Later, dlsym could free an error that dlerror is in
/// the middle of formatting.
const Allocator& next() {
  static Allocator real{};
  if (real.free != nullptr) return real;
  const auto find = []<class Function>(Function& function, const char* name) {
    function = reinterpret_cast<Function>(real_dlsym()(c_library(), name));
  };
  find(real.malloc, "malloc");
  find(real.calloc, "calloc");
  find(real.realloc, "realloc");
  find(real.aligned_alloc, "aligned_alloc");
  find(real.memalign, "memalign");
  find(real.posix_memalign, "posix_memalign");
  find(real.free, "free");
  return real;
}

/// A driver's compiler allocates millions of times, and no transfer comes from its blocks.
void* noted(void* block, std::size_t bytes) {
  if (heap_is_watched && this_thread.where == Where::program) note_allocation(block, bytes);
  return block;
}

bool is_loader(const char* path) { return std::strstr(path, "libOpenCL") != nullptr; }

/// A loader that came with a plugin, such as Python's, is not among the global symbols.
void* open_loader() {
  const char* path = "libOpenCL.so.1";
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
        if (!is_loader(library->dlpi_name)) return 0;
        *static_cast<const char**>(found) = library->dlpi_name;
        return 1;
      },
      static_cast<void*>(&path));
  return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

void* own_library() {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_library), &self);
  return dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD);
}

[[gnu::noinline]] void* redirected(void* library, const char* name) {
  static void* const ours = own_library();
  void* const replacement = real_dlsym()(ours, name);
  void* const found = real_dlsym()(library, name);  // Last, for dlerror.
  Dl_info owner{};
  const bool redirects =
      replacement != nullptr && dladdr(found, &owner) != 0 && is_loader(owner.dli_fname);
  return redirects ? replacement : found;
}

}  // namespace

void* find_real(const char* name) {
  if (void* const linked = real_dlsym()(RTLD_NEXT, name)) return linked;
  static void* const loader = open_loader();
  return loader != nullptr ? real_dlsym()(loader, name) : nullptr;
}

const bool sees_the_heap = [] {
  Dl_info first{};
  Dl_info self{};
  dladdr(real_dlsym()(RTLD_DEFAULT, "malloc"), &first);
  dladdr(reinterpret_cast<void*>(&own_library), &self);
  return first.dli_fbase == self.dli_fbase;
}();

}  // namespace puzzler::layer

using puzzler::layer::next;
using puzzler::layer::noted;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved.
extern "C" {

void* dlsym(void* library, const char* name) noexcept {
  using namespace puzzler::layer;
  if (library != RTLD_NEXT && library != RTLD_DEFAULT && name[0] == 'c' && name[1] == 'l' &&
      this_thread.where == Where::program) {
    return redirected(library, name);
  }
  // RTLD_NEXT goes by the return address, which a tail call leaves as the caller's.
  return real_dlsym()(library, name);
}

void* malloc(std::size_t bytes) noexcept { return noted(next().malloc(bytes), bytes); }

void* calloc(std::size_t count, std::size_t bytes) noexcept {
  return noted(next().calloc(count, bytes), count * bytes);
}

void* realloc(void* block, std::size_t bytes) noexcept {
  if (puzzler::heap_is_watched) puzzler::note_release(block);
  return noted(next().realloc(block, bytes), bytes);
}

void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  return noted(next().aligned_alloc(alignment, bytes), bytes);
}

void* memalign(std::size_t alignment, std::size_t bytes) noexcept {
  return noted(next().memalign(alignment, bytes), bytes);
}

int posix_memalign(void** block, std::size_t alignment, std::size_t bytes) noexcept {
  const int status = next().posix_memalign(block, alignment, bytes);
  if (status == 0) noted(*block, bytes);
  return status;
}

void free(void* block) noexcept {
  if (block == nullptr) return;
  if (puzzler::heap_is_watched) puzzler::note_release(block);
  next().free(block);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
