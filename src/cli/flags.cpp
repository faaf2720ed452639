#include "cli/flags.hpp"

#include "puzzler/error.hpp"
#include "puzzler/version.hpp"

namespace puzzler::cli {
namespace {

/// Puts each description under its flag. packaging/ makes manual pages and completion from this.
void lay_out_help(CLI::App& app) {
  app.get_formatter()->column_width(6);
  for (CLI::App* command : app.get_subcommands({})) lay_out_help(*command);
}

}  // namespace

CLI::Option* add(CLI::App& app, const char* name, std::string& value, const char* placeholder,
                 const char* help) {
  return app.add_option(name, value, help)
      ->type_name(placeholder)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

CLI::Option* add(CLI::App& app, const char* name, std::optional<std::string>& value,
                 const char* placeholder, const char* help) {
  return app
      .add_option_function<std::string>(
          name, [&value](const std::string& text) { value = text; }, help)
      ->type_name(placeholder)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

void add_level(CLI::App& app, const char* name, std::string& level) {
  add(app, name, level, "", "0 fatal, 1 error, 2 info, 3 verbose, 4 debug")->capture_default_str();
}

void add_seed(CLI::App& app, std::optional<std::string>& seed) {
  add(app, "--seed", seed, "S", "The generator's seed; else DT10_DET_SEED, else random");
}

void add_verify(CLI::App& app, std::string& verify) {
  add(app, "--verify", verify, "HOW", "auto, reference, engine, sample or none");
}

void add_timeout(CLI::App& app, std::optional<std::string>& timeout) {
  add(app, "--timeout", timeout, "SECONDS", "Stop after this long, and say what was running");
}

void add_plugins(CLI::App& app, Options& options) {
  app.add_option("--plugin", options.plugins, "Load more engines or puzzles; may be repeated")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void add_threads(CLI::App& app, Options& options) {
  add(app, "--threads", options.threads, "N", "The number of TBB threads")
      ->envname("PUZZLER_THREADS");
}

void add_device_choice(CLI::App& app, Options& options) {
  add(app, "--device", options.device, "WHICH", "auto, cpu, gpu, gpus, or P:D[,P:D...]")
      ->envname("PUZZLER_DEVICE");
}

void add_limits(CLI::App& app, Options& options) {
  add(app, "--limits", options.limits, "LIST", "Pretend the device is smaller: max_alloc=1M,...")
      ->envname("PUZZLER_LIMITS");
}

void add_device_options(CLI::App& app, Options& options) {
  add_device_choice(app, options);
  add_limits(app, options);
}

CLI::Option* add_trace(CLI::App& app, Options& options) {
  return add(app, "--trace", options.trace, "FILE", "Write a timeline that Perfetto opens");
}

void add_cache(CLI::App& app, Options& options) {
  add(app, "--cache-dir", options.cache_dir, "DIR", "Keep compiled kernels here, or 'none'")
      ->envname("PUZZLER_CACHE_DIR");
}

void add_sanitize(CLI::App& app, Options& options) {
  app.add_flag("--sanitize{all}", options.sanitize,
               "Check inside kernels; =LIST chooses among bounds,races,uninit,arith")
      ->envname("PUZZLER_SANITIZE");
}

void add_save(CLI::App& app, Options& options) {
  app.add_option("--save", options.saves,
                 "Write a buffer as .npy after each launch, or only those of @KERNEL or @NUMBER")
      ->type_name("NAME[@WHEN]")
      ->allow_extra_args(false);
}

void add_unchecked_engine_options(CLI::App& app, Options& options) {
  add_device_options(app, options);
  add_threads(app, options);
  add(app, "--kernel-dir", options.kernel_dir, "DIR", "Prefer kernel files from this folder")
      ->envname("PUZZLER_KERNEL_DIR");
  app.add_option("--define", options.defines,
                 "Set a parameter, which is a macro in the kernel file; may be repeated")
      ->type_name("NAME=V")
      ->allow_extra_args(false);
  add_cache(app, options);
}

void add_engine_options(CLI::App& app, Options& options) {
  add_unchecked_engine_options(app, options);
  app.add_flag("--debug{1}", options.debug,
               "Log and check every OpenCL command; =deep uses Oclgrind")
      ->envname("PUZZLER_DEBUG");
  add_sanitize(app, options);
  add_trace(app, options)->envname("PUZZLER_TRACE");
}

void parse(CLI::App& app, Argv argv) {
  lay_out_help(app);
  app.set_version_flag("--version", fmt::format("{} (puzzler) {}", app.get_name(), version));
  try {
    app.parse(static_cast<int>(argv.size()), argv.data());
  } catch (const CLI::CallForHelp&) {
    throw TextRequested{app.help()};
  } catch (const CLI::CallForVersion&) {
    throw TextRequested{app.version() + "\n"};
  } catch (const CLI::ParseError& error) {
    fail(ErrorKind::usage, "{}; see {} --help", error.what(), app.get_name());
  }
}

}  // namespace puzzler::cli
