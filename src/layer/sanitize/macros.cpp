#include "layer/sanitize/macros.hpp"

#include <algorithm>
#include <cctype>

#include "driver/signature.hpp"
#include "layer/watch/guards.hpp"

namespace puzzler::layer {
namespace {

constexpr std::size_t bytes_per_macro = 64;

/// Whether a macro's value is one number or nothing, apart from its sign and brackets.
bool is_number(std::string_view value) {
  value.remove_prefix(std::min(value.find_first_not_of("-( "), value.size()));
  value = value.substr(0, value.find_last_not_of(" )") + 1);
  const auto may_be_in_number = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '+' || c == '-';
  };
  return value.empty() || (std::isdigit(static_cast<unsigned char>(value[0])) != 0 &&
                           std::all_of(value.begin(), value.end(), may_be_in_number));
}

}  // namespace

std::string macro_probe(const std::vector<std::string>& names) {
  std::string source = "#define PZ_QUOTE(x) #x\n#define PZ_TEXT(x) PZ_QUOTE(x)\n";
  source += fmt::format("constant char pz_texts[{}][{}] = {{\n", names.size(), bytes_per_macro);
  for (const std::string& name : names)
    source += fmt::format("#ifdef {0}\n\"=\" PZ_TEXT(({0})),\n#else\n\"\",\n#endif\n", name);
  return source +
         "};\nkernel void pz_probe(global char* texts) {\n"
         "  for (uint i = 0; i < sizeof pz_texts; ++i) texts[i] = ((constant "
         "char*)pz_texts)[i];\n}\n";
}

std::map<std::string, std::string> read_macros(cl_context context, cl_command_queue queue,
                                               cl_program probe,
                                               const std::vector<std::string>& names) {
  const std::size_t bytes = names.size() * bytes_per_macro;
  const ocl::MemoryHandle texts(
      ocl::create("clCreateBuffer", clCreateBuffer, context, 0, bytes, nullptr));
  const ocl::KernelHandle kernel = ocl::create_kernel(probe, "pz_probe");
  ocl::run_once(queue, kernel.get(), texts.get());
  const std::vector<std::uint8_t> all = read_bytes(queue, texts.get(), {0, bytes});

  // Anything but a number is part of how the driver declares a built-in, which Clang has its own
  // way.
  std::map<std::string, std::string> directives;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto* const start = reinterpret_cast<const char*>(&all[i * bytes_per_macro]);
    const std::string text(start, strnlen(start, bytes_per_macro));
    const std::string value = text.ends_with(')') ? text.substr(2, text.size() - 3) : "?";
    directives[names[i]] = text.empty() ? "#undef " + names[i]
                           : is_number(value)
                               ? fmt::format("#undef {0}\n#define {0} {1}", names[i], value)
                               : fmt::format("#ifndef {0}\n#define {0} {0}\n#endif", names[i]);
  }
  return directives;
}

}  // namespace puzzler::layer
