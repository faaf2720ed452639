#include "instrument/front_end.hpp"

#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>
#include <xxhash.h>

#include <filesystem>
#include <set>

#include "base/process.hpp"
#include "base/text.hpp"

namespace puzzler::instrument {
namespace {

constexpr std::string_view virtual_folder = "/<puzzler>/";
const std::string macros_file = fmt::format("{}macros.h", virtual_folder);

/// Drivers differ in how they declare these. On demand is quicker, but a user's own `dot` then
/// hides the built-in ones.
enum class Builtins : std::uint8_t { on_demand, in_header };

std::string plain_name(llvm::StringRef file) {
  if (file.endswith(check::main_source)) return std::string(check::main_source);
  file.consume_front(virtual_folder);
  return std::filesystem::path(file.str()).lexically_normal();
}

/// Those of the driver's options that change what the source means.
Words meaningful_options(const std::string& options) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> given;
  llvm::cl::TokenizeGNUCommandLine(options, saver, given);
  Words kept;
  for (std::size_t i = 0; i < given.size(); ++i) {
    std::string word = given[i];
    if ((word == "-D" || word == "-U" || word == "-I") && i + 1 < given.size()) word += given[++i];
    if (word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I") ||
        word.starts_with("-cl-std=") || word == "-cl-single-precision-constant" ||
        word == "-cl-fast-relaxed-math") {
      kept.push_back(word);
    }
  }
  return kept;
}

Words arguments_for(const check::Request& request, const Words& options) {
  std::string extensions = "-cl-ext=-all,+__opencl_c_images";
  for (const std::string_view name : split(request.extensions, ' ')) {
    if (!name.empty()) extensions += fmt::format(",+{}", name);
    if (name == "cl_khr_fp64") extensions += ",+__opencl_c_fp64";
    if (name == "cl_khr_3d_image_writes") extensions += ",+__opencl_c_3d_image_writes";
  }
  // Without -fgnu89-inline, a function that is only `inline` would have no body at -O0.
  Words words{"-triple",
              "spir64",
              "-x",
              "cl",
              "-cl-std=CL1.2",
              extensions,
              "-O0",
              "-disable-O0-optnone",
              "-fgnu89-inline",
              "-fgnu-keywords",
              "-fpreserve-vec3-type",
              "-ffp-contract=on",
              "-finclude-default-header",
              "-cl-kernel-arg-info",
              "-debug-info-kind=limited",
              "-fdebug-compilation-dir=.",
              "-w",
              "-Wno-error=int-conversion",
              "-Wno-error=incompatible-function-pointer-types",
              "-Wno-error=implicit-int",
              "-fno-caret-diagnostics",
              "-internal-isystem",
              PUZZLER_CLANG_HEADERS,
              "-include",
              macros_file,
              fmt::format("-I{}", virtual_folder)};
  words.insert(words.end(), options.begin(), options.end());
  words.insert(words.end(), {"-I.", std::string(check::main_source)});
  return words;
}

/// Looks over the user's files once they have been read.
class Action : public clang::EmitLLVMOnlyAction {
 public:
  Action(llvm::LLVMContext& context, Source& source, check::Reply& reply)
      : EmitLLVMOnlyAction(&context), source_(source), reply_(reply) {}

  /// The names that the device's compiler may have defined.
  std::set<std::string> mentioned;

 private:
  void EndSourceFileAction() override {
    const clang::SourceManager& files = getCompilerInstance().getSourceManager();
    for (auto entry = files.fileinfo_begin(); entry != files.fileinfo_end(); ++entry) {
      const llvm::StringRef name = entry->first->getName();
      const clang::FileID file = files.translateFile(entry->first);
      if (file.isInvalid() || name.startswith(PUZZLER_CLANG_HEADERS) || name == macros_file)
        continue;
      const llvm::StringRef text = files.getBufferData(file);
      if (!files.isFileOverridden(entry->first))
        reply_.files[name.str()] = XXH3_64bits(text.data(), text.size());
      note_lines(files, file, text);
      note_names(files, file);
    }
    EmitLLVMOnlyAction::EndSourceFileAction();
  }

  void note_lines(const clang::SourceManager& files, clang::FileID file, llvm::StringRef text) {
    for (const llvm::StringRef whole : llvm::split(text, '\n')) {
      const std::string_view line = whole.rtrim();
      if (line.empty()) continue;
      const clang::PresumedLoc place =
          files.getPresumedLoc(files.getComposedLoc(file, line.data() - text.data()));
      source_.lines[{plain_name(place.getFilename()), place.getLine()}] = line;
      if (line.find("FP_CONTRACT") != line.npos && line.find("OFF") != line.npos)
        source_.forbids_contraction = true;
    }
  }

  void note_names(const clang::SourceManager& files, clang::FileID file) {
    clang::Preprocessor& preprocessor = getCompilerInstance().getPreprocessor();
    clang::Lexer lexer(file, files.getBufferOrFake(file), files, preprocessor.getLangOpts());
    bool after_hash = false;
    bool in_condition = false;
    for (clang::Token token{}; !token.is(clang::tok::eof);) {
      lexer.LexFromRawLexer(token);
      if (token.isAtStartOfLine()) in_condition = false;
      if (token.is(clang::tok::raw_identifier)) {
        const llvm::StringRef name = token.getRawIdentifier();
        const bool is_keyword =
            preprocessor.getIdentifierInfo(name)->isKeyword(preprocessor.getLangOpts());
        const clang::MacroInfo* const macro =
            preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
        if ((in_condition || name.startswith("CL_VERSION") ||
             (name.startswith("__") && name.endswith("__"))) &&
            !is_keyword && name != "defined" && name != "__VA_ARGS__" &&
            (macro == nullptr || !macro->isBuiltinMacro())) {
          mentioned.insert(name.str());
        }
        in_condition =
            in_condition || (after_hash && (name.startswith("if") || name.startswith("elif")));
      }
      after_hash = token.is(clang::tok::hash) && token.isAtStartOfLine();
    }
  }

  Source& source_;
  check::Reply& reply_;
};

std::unique_ptr<llvm::Module> compile_unit(const check::Request& request, const check::Unit& unit,
                                           Builtins builtins, llvm::LLVMContext& context,
                                           Source& source, check::Reply& reply) {
  const Words options = meaningful_options(unit.options);
  const auto is_option = [&](const std::string& name) {
    return std::ranges::any_of(options, [&](const std::string& word) {
      return word[1] == 'D' && word.substr(2, word.find_first_of("=(") - 2) == name;
    });
  };
  std::string macros;
  for (const auto& [name, directive] : request.macros)
    macros += is_option(name) ? "" : directive + "\n";

  clang::CompilerInstance compiler;
  clang::TextDiagnosticBuffer diagnostics;
  compiler.createDiagnostics(&diagnostics, false);
  Words words = arguments_for(request, options);
  if (builtins == Builtins::on_demand) words.insert(words.begin(), "-fdeclare-opencl-builtins");
  std::vector<const char*> arguments;
  for (const std::string& word : words) arguments.push_back(word.c_str());
  clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(), arguments,
                                            compiler.getDiagnostics());
  clang::ProcessWarningOptions(compiler.getDiagnostics(), compiler.getDiagnosticOpts(), false);
  const auto add = [&](const std::string& name, const std::string& text) {
    compiler.getPreprocessorOpts().addRemappedFile(
        name, llvm::MemoryBuffer::getMemBufferCopy(text).release());
  };
  add(words.back(), unit.text);
  add(macros_file, macros);
  for (const auto& [name, text] : unit.headers)
    add(fmt::format("{}{}", virtual_folder, name), text);

  Action action(context, source, reply);
  compiler.ExecuteAction(action);
  for (const std::string& name : action.mentioned) {
    if (!request.macros.contains(name) && !is_option(name)) reply.questions.push_back(name);
  }
  if (diagnostics.err_begin() == diagnostics.err_end()) return action.takeModule();
  const auto& [location, message] = *diagnostics.err_begin();
  reply.error = "Clang says: " + message;
  if (location.isValid())
    reply.error +=
        fmt::format(", on line {}", compiler.getSourceManager().getPresumedLineNumber(location));
  return nullptr;
}

}  // namespace

std::vector<check::SourceLine> Source::lines_of(const llvm::Instruction& instruction) const {
  std::vector<check::SourceLine> chain;
  for (const llvm::DILocation* at = instruction.getDebugLoc(); at != nullptr;
       at = at->getInlinedAt()) {
    const std::pair place(plain_name(at->getFilename()), static_cast<int>(at->getLine()));
    chain.push_back({place.first, place.second, lines.contains(place) ? lines.at(place) : ""});
  }
  if (chain.empty()) chain.push_back({std::string(check::main_source), 0, ""});
  return chain;
}

Source compile(const check::Request& request, llvm::LLVMContext& context, check::Reply& reply) {
  Source source;
  std::vector<std::unique_ptr<llvm::Module>> modules;
  for (const check::Unit& unit : request.units) {
    modules.push_back(compile_unit(request, unit, Builtins::on_demand, context, source, reply));
    if (!reply.error.empty() && reply.questions.empty()) {
      reply.error.clear();
      modules.back() = compile_unit(request, unit, Builtins::in_header, context, source, reply);
    }
    if (!reply.error.empty()) return source;
  }
  if (!reply.questions.empty()) return source;
  source.module = std::move(modules.at(0));
  for (std::size_t i = 1; i < modules.size(); ++i) {
    if (llvm::Linker::linkModules(*source.module, std::move(modules[i]))) {
      reply.error = "its parts do not link";
      return {};
    }
  }
  return source;
}

}  // namespace puzzler::instrument
