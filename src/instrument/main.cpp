// The instrumenter: a check::Request on standard input, and a check::Reply on standard output. It
// is a program of its own because drivers bring other versions of LLVM into a process.
#include <unistd.h>

#include "base/file.hpp"
#include "instrument/kernel.hpp"
#include "puzzler/error.hpp"

// The Makefile makes this from shadow_layout.h and this folder's .cl files.
extern const char prelude_text[];

namespace puzzler::instrument {
namespace {

constexpr std::uint64_t max_request_bytes = std::uint64_t{256} << 20;

check::Reply answer(const check::Request& request) {
  check::Reply reply;
  llvm::LLVMContext context;
  const Source source = compile(request, context, reply);
  if (!source.module) return reply;
  reply.prelude = prelude_text;
  std::vector<llvm::Function*> kernels;
  for (llvm::Function& each : *source.module) {
    if (each.getCallingConv() == llvm::CallingConv::SPIR_KERNEL && !each.isDeclaration())
      kernels.push_back(&each);
  }
  for (llvm::Function* kernel : kernels) {
    check::InstrumentedKernel& result = reply.kernels[kernel->getName().str()];
    try {
      result = instrument(source, *kernel);
    } catch (const Error& error) {
      result.refusal = error.what();
    }
  }
  return reply;
}

}  // namespace
}  // namespace puzzler::instrument

int main() {
  using namespace puzzler;
  const std::string request =
      File(STDIN_FILENO, "the request").read_rest(instrument::max_request_bytes);
  std::string reply;
  nlohmann::json::to_cbor(instrument::answer(nlohmann::json::from_cbor(request)), reply);
  File(STDOUT_FILENO, "the reply").write(reply);
}
