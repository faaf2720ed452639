#include "measure/tune/target.hpp"

#include "base/cache.hpp"
#include "base/numbers.hpp"
#include "base/trace.hpp"
#include "host/machine.hpp"
#include "run/parameters.hpp"
#include "run/winners.hpp"

namespace puzzler::tune {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Space, axes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Target, engine, device, driver, model, space, start, kept,
                                   winners_file, journal_file, builders, runs_in_host_memory,
                                   is_sample_complete)

namespace {

/// Everything that a variant's time depends on, but for its values.
std::string journal_key(const Request& request, const Placement& placement,
                        const ocl::KernelSource& source, std::string_view flags) {
  const EngineEntry& engine = *placement.engine;
  constexpr int journal_version = 1;
  return fmt::format("{} {} {} {} {} {} {}\n{}\n{}\n{}\n{}\n{}", journal_version, version,
                     engine.name, request.scale, request.seed, name_of(request.method),
                     request.timeout_seconds.value_or(0), flags, placement.device(),
                     placement.driver(), source.fingerprint,
                     engine.plugin.empty() ? "" : File::open(engine.plugin).read_rest(unlimited));
}

std::size_t count_builders(const Placement& placement, std::uint64_t variants) {
  if (placement.engine->kernel_file.name.empty() || placement.settings.checks() || tracing())
    return 0;
  // Each has a compiler in the host's memory, and a context in the device's.
  const std::uint64_t count =
      std::min({static_cast<std::uint64_t>(thread_count()), variants, host_capacity_bytes() >> 30,
                placement.hardware.front().info.global_bytes >> 30});
  return count > 1 ? count : 0;
}

}  // namespace

Target find_target(const Request& request, const Settings& settings, std::string_view flags) {
  const EngineEntry& asked = find_engine(request.engine);
  const Document input =
      generate_input(find_puzzle(asked.puzzle_name()), request.scale, request.seed);
  const Placement placement = place(asked, input, settings, Startup::ignored);
  const EngineEntry& engine = *placement.engine;
  Target target{.engine = engine.name,
                .device = placement.device(),
                .driver = placement.driver(),
                .model = device_model(placement),
                .space = choose_space(engine, request.varied, settings.defines),
                .start = values_for(placement, settings.defines),
                .kept = settings.defines,
                .winners_file = winners_file(placement),
                .journal_file = "",
                .builders = 0,
                .runs_in_host_memory = placement.hardware.empty() || placement.hardware[0].is_cpu,
                .is_sample_complete = input.puzzle->sample_is_complete};
  target.kept.merge(saved_winner(placement).values);

  const ocl::KernelSource source = kernel_source_of(engine, settings, target.values_of(0));
  if (!settings.cache_folder.empty() && source.is_fingerprint_whole) {
    target.journal_file =
        entry_path(settings.cache_folder, journal_key(request, placement, source, flags), "tuning");
    target.builders = count_builders(placement, target.space.size());
  }
  return target;
}

std::string to_text(const Target& target) {
  // CBOR, as a path need not be UTF-8; and that as a list of numbers, as a post is text.
  return nlohmann::json(nlohmann::json::to_cbor(target)).dump();
}

Target target_from(const std::string& text) {
  return nlohmann::json::from_cbor(nlohmann::json::parse(text).get<std::vector<std::uint8_t>>());
}

}  // namespace puzzler::tune
