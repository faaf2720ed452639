// The flags that several programs and commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "cli/arguments.hpp"

namespace puzzler::cli {

/// An option with a value. If it is given twice, the last one counts.
CLI::Option* add(CLI::App& app, const char* name, std::string& value, const char* placeholder,
                 const char* help);
CLI::Option* add(CLI::App& app, const char* name, std::optional<std::string>& value,
                 const char* placeholder, const char* help);

void add_level(CLI::App& app, const char* name, std::string& level);
void add_seed(CLI::App& app, std::optional<std::string>& seed);
void add_verify(CLI::App& app, std::string& verify);
void add_timeout(CLI::App& app, std::optional<std::string>& timeout);
void add_plugins(CLI::App& app, Options& options);
void add_threads(CLI::App& app, Options& options);
void add_device_choice(CLI::App& app, Options& options);
void add_limits(CLI::App& app, Options& options);
void add_device_options(CLI::App& app, Options& options);
CLI::Option* add_trace(CLI::App& app, Options& options);
void add_cache(CLI::App& app, Options& options);
void add_sanitize(CLI::App& app, Options& options);
void add_save(CLI::App& app, Options& options);
void add_unchecked_engine_options(CLI::App& app, Options& options);
void add_engine_options(CLI::App& app, Options& options);

/// Throws TextRequested for --help and --version, and ErrorKind::usage for a mistake.
void parse(CLI::App& app, Argv argv);

}  // namespace puzzler::cli
