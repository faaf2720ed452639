#include "grade/timing/questions.hpp"

#include <sodium.h>

#include <array>

#include "base/text.hpp"
#include "grade/records.hpp"
#include "grade/timing/arrays.hpp"
#include "measure/score.hpp"
#include "model/acceptance.hpp"
#include "puzzler/log.hpp"
#include "run/solve.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

constexpr double answer_seconds = 3600;
constexpr double batch_seconds = 1.5;

struct Checksum {
  std::string value{};
  void fields(RecordFields& field) { field("of_file", value); }
};

/// Where the checksum of a file in the vault is kept.
fs::path checksum_file(const Store& store, const fs::path& path) {
  return store.vault() / "checksums" / (path.lexically_relative(store.vault()) += ".json");
}

std::string read_secret(const Store& store) {
  const fs::path path = store.vault() / "secret";
  std::string key = File::open(path).read_rest(1 << 20);
  const std::optional<Checksum> stored = load<Checksum>(checksum_file(store, path));
  if (key.size() != crypto_generichash_KEYBYTES || (stored && stored->value != checksum_of(key))) {
    fail(ErrorKind::input,
         "'{}' is damaged, so no more submissions can be given the same inputs. Restore it from a "
         "backup, or grade the whole class into another --out.",
         path.string());
  }
  if (!stored) save(checksum_file(store, path), Checksum{checksum_of(key)});
  return key;
}

/// A seed is only 32 bits, so can be found from its input. A keyed hash keeps the others secret.
std::array<std::uint32_t, 4> secret_words(const std::string& key, const std::string& name,
                                          std::uint32_t step) {
  const std::string text = fmt::format("{} {}", name, step);
  std::array<std::uint32_t, 4> words{};
  crypto_generichash(reinterpret_cast<unsigned char*>(words.data()), sizeof words,
                     reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                     reinterpret_cast<const unsigned char*>(key.data()), key.size());
  return words;
}

/// Names a set of inputs, one for each step. No two parts share one.
std::string series_name(const PuzzleRules& rules, std::uint32_t draw) {
  if (draw == 0 && rules.part == rules.name) return rules.name;
  return fmt::format("{}\n{}\n{}", rules.name, rules.part, draw);
}

bool exceeds(const Document& document, const Limits& limits) {
  return bytes_in(document) > mebibytes(limits.file_mib);
}

bool is_too_large(const Error& error) {
  return error.kind() == ErrorKind::memory || error.kind() == ErrorKind::device_memory;
}

/// Whether `.ref` makes the answer, given that it may take `seconds`.
bool reference_answers(const Document& input, double seconds) {
  const PuzzleEntry& puzzle = *input.puzzle;
  return puzzle.reference_seconds(input.body) <= seconds ||
         engine_variant(puzzle, "tbb") == nullptr || engine_variant(puzzle, "opencl") == nullptr;
}

Document compute_answer(const Document& input, const Settings& settings, bool by_reference) {
  const auto solve = [&](const char* variant) {
    return Solver(*engine_variant(*input.puzzle, variant), input, settings).solve().output;
  };
  if (by_reference) return solve("ref");
  Document answer = solve("tbb");
  if (const Check check = check_output(input, answer, solve("opencl"), true); !check.passed())
    fail(ErrorKind::mismatch, "{0}.tbb and {0}.opencl disagree: {1}", input.puzzle->name,
         check.report());
  return answer;
}

fs::path answer_file(const Store& store, const Question& question, bool by_reference) {
  return store.vault() / "answers" / slug(series_name(*question.rules, question.rung.draw)) /
         fmt::format("{}-n{}.{}", question.rung.step, question.input.scale,
                     by_reference ? "ref" : "agreed");
}

bool is_sound(const Store& store, const fs::path& path) {
  const std::optional<Checksum> stored = load<Checksum>(checksum_file(store, path));
  return stored && exists(path) && stored->value == checksum_of_file(path);
}

void store_answer(const Plan& plan, const Question& question, bool by_reference) {
  const Document answer = compute_answer(question.input, plan.settings, by_reference);
  if (exceeds(answer, plan.config.limits)) fail(ErrorKind::memory, "the answer is too large");
  const fs::path path = answer_file(plan.store, question, by_reference);
  replace_file(path, [&](File& file) { write_document(file, answer); });
  save(checksum_file(plan.store, path), Checksum{checksum_of_file(path)});
}

/// Opening a GPU takes far longer than most answers do, so one process goes on to the next few.
void store_answers_from(const Plan& plan, const Question& first, bool by_reference) {
  const double deadline = now_seconds() + batch_seconds;
  store_answer(plan, first, by_reference);
  for (Rung rung = first.rung;
       !by_reference && ++rung.step <= plan.config.limits.inputs && now_seconds() < deadline;) {
    const std::optional<Question> next = pose(plan, *first.rules, rung);
    if (!next || exists(answer_file(plan.store, *next, false))) return;
    store_answer(plan, *next, false);
  }
}

File open_answer(const Plan& plan, const Question& question, bool by_reference) {
  const Store& store = plan.store;
  const fs::path path = answer_file(store, question, by_reference);
  if (is_sound(store, path)) return File::open(path);
  create_directories(path.parent_path());
  const Lock lock(store.vault() / "locks" / ("answers " + path.parent_path().filename().string()));
  if (is_sound(store, path)) return File::open(path);
  if (exists(path) && exists(checksum_file(store, path)))
    log_line(LogLevel::error, "'{}' is damaged, so it is computed again", path.string());
  const Supervised run =
      supervise([&](const Post& /*post*/) { store_answers_from(plan, question, by_reference); },
                answer_seconds);
  // A later answer's failure matters only if someone gets that far, and it will come again then.
  if (run.failure && (run.interrupt != 0 || !is_sound(store, path))) {
    fail(run.failure->kind(), "there is no expected answer for {} at n = {} with seed {}: {}",
         question.input.puzzle->name, question.input.scale, question.seed, run.failure->what());
  }
  return File::open(path);
}

}  // namespace

std::string Question::file() const {
  File file = File::in_memory("the input");
  write_document(file, input);
  file.seek(0);
  return file.read_rest(unlimited);
}

std::optional<Question> pose(const Plan& plan, const PuzzleRules& rules, Rung rung) {
  const std::string key = read_secret(plan.store);
  const double u = secret_words(key, rules.name, rung.step)[0] * 0x1p-32;
  const std::uint32_t seed = secret_words(key, series_name(rules, rung.draw), rung.step)[1];
  try {
    std::optional<Document> input =
        ladder_input(find_puzzle(rules.name), std::max(rung.step, 1U), u, seed);
    if (!input || exceeds(*input, plan.config.limits)) return std::nullopt;
    return Question{&rules, rung, seed, std::move(*input)};
  } catch (const Error& error) {
    if (!is_too_large(error)) throw;
    return std::nullopt;
  }
}

bool find_answer(const Plan& plan, Question& question) {
  question.most_bytes = 1 << 20;
  if (question.input.puzzle->sample_is_complete) return true;
  try {
    File answer = open_answer(
        plan, question, reference_answers(question.input, plan.config.limits.reference_seconds));
    question.expected_bytes = answer.bytes_left().value_or(0);
    question.expected = read_document(answer, Role::output);
  } catch (const Error& error) {
    if (!is_too_large(error)) throw;
    return false;
  }
  question.most_bytes += 2 * std::max(question.expected_bytes, bytes_in(*question.expected));
  return true;
}

std::optional<std::string> fault_in(const Plan& plan, const Question& question,
                                    const Document& output) {
  const Document& input = question.input;
  Check check = question.expected ? check_output(input, *question.expected, output, true)
                                  : check_sample(input, output);
  // Our fast engines use up some of a puzzle's tolerance, so the definition has the last word.
  const Limits& limits = plan.config.limits;
  if (!check.passed() && question.expected && !reference_answers(input, limits.reference_seconds) &&
      reference_answers(input, limits.appeal_seconds)) {
    File answer = open_answer(plan, question, true);
    check = check_output(input, read_document(answer, Role::output), output, true);
  }
  return check.passed() ? std::nullopt : std::optional(check.report());
}

}  // namespace puzzler::grade
