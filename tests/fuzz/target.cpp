#include "tests/fuzz/target.hpp"

#include <cstdint>

#include "puzzler/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    puzzler::fuzz({reinterpret_cast<const char*>(data), size});
  } catch (const puzzler::Error& error) {
    puzzler::insist(*error.what() != '\0', "a refusal says why");
  }
  return 0;
}
