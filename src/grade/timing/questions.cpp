#include "grade/timing/questions.hpp"

#include <sodium.h>

#include <array>

#include "base/numbers.hpp"
#include "measure/score.hpp"
#include "model/acceptance.hpp"
#include "model/field_arrays.hpp"
#include "run/solve.hpp"
#include "run/supervisor.hpp"

namespace puzzler::grade {
namespace {

constexpr double answer_seconds = 3600;

/// A seed is only 32 bits, so can be found from its input. A keyed hash keeps the others secret.
std::array<std::uint32_t, 4> secret_words(const Store& store, const std::string& puzzle,
                                          std::uint32_t step) {
  const std::string key =
      File::open(store.vault() / "secret").read_rest(crypto_generichash_KEYBYTES);
  const std::string text = fmt::format("{} {}", puzzle, step);
  std::array<std::uint32_t, 4> words{};
  crypto_generichash(reinterpret_cast<unsigned char*>(words.data()), sizeof words,
                     reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                     reinterpret_cast<const unsigned char*>(key.data()), key.size());
  return words;
}

bool exceeds(const Document& document, const Limits& limits) {
  std::uint64_t bytes = 0;
  for (const FieldArray& array : arrays_of(document.fields())) bytes += array.bytes().size();
  return bytes > mebibytes(limits.file_mib);
}

/// Whether `.ref` makes the answer, given that it may take `seconds`.
bool reference_answers(const Document& input, double seconds) {
  const PuzzleEntry& puzzle = *input.puzzle;
  return puzzle.reference_seconds(input.body) <= seconds ||
         engine_variant(puzzle, "tbb") == nullptr || engine_variant(puzzle, "opencl") == nullptr;
}

Document compute_answer(const Document& input, bool by_reference) {
  const auto solve = [&](const char* variant) {
    return Solver(*engine_variant(*input.puzzle, variant), input).solve().output;
  };
  if (by_reference) return solve("ref");
  Document answer = solve("tbb");
  if (const Check check = check_output(input, answer, solve("opencl"), true); !check.passed())
    fail(ErrorKind::mismatch, "{0}.tbb and {0}.opencl disagree: {1}", input.puzzle->name,
         check.report());
  return answer;
}

void store_answer(const Question& question, const Limits& limits, bool by_reference,
                  const fs::path& path) {
  const Supervised run = supervise(
      [&](const Post& /*post*/) {
        const Document answer = compute_answer(question.input, by_reference);
        if (exceeds(answer, limits)) fail(ErrorKind::memory, "the answer is too large");
        replace_file(path, [&](File& file) { write_document(file, answer); });
      },
      answer_seconds);
  if (!run.failure) return;
  fail(run.failure->kind(), "there is no expected answer for {} at n = {} with seed {}: {}",
       question.input.puzzle->name, question.input.scale, question.seed, run.failure->what());
}

File open_answer(const Plan& plan, const Question& question, bool by_reference) {
  const fs::path folder = plan.store.vault() / "answers" / slug(question.input.puzzle->name);
  const fs::path path = folder / fmt::format("{}-n{}.{}", question.step, question.input.scale,
                                             by_reference ? "ref" : "agreed");
  if (!exists(path)) {
    const Lock lock(folder / "lock");
    if (!exists(path)) store_answer(question, plan.config.limits, by_reference, path);
  }
  return File::open(path);
}

std::optional<Question> make_question(const Plan& plan, const PuzzleEntry& puzzle,
                                      std::uint32_t step) {
  const std::array<std::uint32_t, 4> words = secret_words(plan.store, puzzle.name, step);
  std::optional<Document> input =
      ladder_input(puzzle, std::max(step, 1U), words[0] * 0x1p-32, words[1]);
  if (!input || exceeds(*input, plan.config.limits)) return std::nullopt;
  File file = File::in_memory("the input");
  write_document(file, *input);
  file.seek(0);
  Question question{step, words[1], std::move(*input), file.read_rest(unlimited)};
  if (puzzle.sample_is_complete) return question;

  File answer = open_answer(
      plan, question, reference_answers(question.input, plan.config.limits.reference_seconds));
  question.expected_bytes = answer.bytes_left().value_or(0);
  question.expected = read_document(answer, Role::output);
  return question;
}

}  // namespace

std::optional<std::string> fault_in(const Plan& plan, const Question& question,
                                    std::string_view bytes) {
  File output = File::in_memory("the output");
  output.write(bytes);
  output.seek(0);
  std::optional<Document> got;
  try {
    got = read_document(output, Role::output);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::input && error.kind() != ErrorKind::memory) throw;
    return error.what();
  }
  const Document& input = question.input;
  Check check = question.expected ? check_output(input, *question.expected, *got, true)
                                  : check_sample(input, *got);
  // Our fast engines use up some of a puzzle's tolerance, so the definition has the last word.
  const Limits& limits = plan.config.limits;
  if (!check.passed() && question.expected && !reference_answers(input, limits.reference_seconds) &&
      reference_answers(input, limits.appeal_seconds)) {
    File answer = open_answer(plan, question, true);
    check = check_output(input, read_document(answer, Role::output), *got, true);
  }
  return check.passed() ? std::nullopt : std::optional(check.report());
}

std::optional<Question> pose(const Plan& plan, const PuzzleEntry& puzzle, std::uint32_t step) {
  try {
    return make_question(plan, puzzle, step);
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::memory && error.kind() != ErrorKind::device_memory) throw;
    return std::nullopt;
  }
}

}  // namespace puzzler::grade
