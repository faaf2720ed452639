// The .tbb engines beside the best libraries for the same problems, in one run and with every
// answer checked against the library's. A library gets as many threads as it can use.
#include <edlib.h>

#include <bindings/cpp/WFAligner.hpp>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "base/text.hpp"
#include "bench/harness.hpp"
#include "host/machine.hpp"
#include "puzzles/decompose/puzzle.hpp"
#include "puzzles/edit_distance/puzzle.hpp"
#include "puzzles/gaussian_blur/puzzle.hpp"

// Last, because of its macros.
#include <flint/nmod_mat.h>

namespace puzzler::bench {
namespace {

constexpr int repeats = 5;

template <class Input, class Output>
void compare(std::string_view title, const Document& input, std::string_view peer,
             Output (*solve)(const Input&)) {
  const Timed theirs = time_solves(
      [&] { return output_for(input, solve(std::any_cast<const Input&>(input.body))); }, repeats);
  const Timed ours = time_engine("tbb", input, repeats);
  require_agreement(input, theirs.output, ours.output);
  print_row({std::string(title), std::string(peer), time_cell(theirs.seconds),
             time_cell(ours.seconds), ratio_cell(theirs.seconds / ours.seconds)});
}

const char* chars(const List<std::uint8_t>& text) {
  return reinterpret_cast<const char*>(text.data());
}

edit_distance::Output with_edlib(const edit_distance::Input& input) {
  const EdlibAlignResult result =
      edlibAlign(chars(input.a), static_cast<int>(input.a.size()), chars(input.b),
                 static_cast<int>(input.b.size()), edlibDefaultAlignConfig());
  const auto edits = static_cast<std::uint32_t>(result.editDistance);
  edlibFreeAlignResult(result);
  return {edits};
}

edit_distance::Output with_wfa2(const edit_distance::Input& input) {
  wfa::WFAlignerEdit aligner(wfa::WFAligner::Score);
  aligner.setHeuristicNone();  // The default is not exact.
  aligner.setMaxNumThreads(thread_count());
  aligner.alignEnd2End(chars(input.a), static_cast<int>(input.a.size()), chars(input.b),
                       static_cast<int>(input.b.size()));
  return {static_cast<std::uint32_t>(std::abs(aligner.getAlignmentScore()))};
}

gaussian_blur::Output with_opencv(const gaussian_blur::Input& input) {
  gaussian_blur::Output output{List<std::uint8_t>(input.image.size())};
  const cv::Size size(static_cast<int>(input.w), static_cast<int>(input.h));
  const cv::Mat from(size, CV_8U, const_cast<std::uint8_t*>(input.image.data()));
  cv::Mat to(size, CV_8U, output.image.data());
  const double sigma = std::sqrt(input.variance);
  cv::GaussianBlur(from, to, {}, sigma, sigma, cv::BORDER_CONSTANT);
  return output;
}

// FLINT also takes the first row that will do as each pivot. It packs L below U, and does not scale
// U.
decompose::Output with_flint(const decompose::Input& input) {
  const std::int64_t n = input.n;
  nmod_mat_t matrix;
  nmod_mat_init(matrix, n, n, 7);
  for (std::int64_t r = 0; r < n; ++r) {
    for (std::int64_t c = 0; c < n; ++c)
      nmod_mat_entry(matrix, r, c) = decompose::entry(input.seed, c * n + r);
  }
  std::vector<slong> order(n);
  const slong rank = nmod_mat_lu(order.data(), matrix, 0);
  std::uint64_t checksum = 0;
  for (std::int64_t r = 0; r < rank; ++r) {
    std::int64_t c = r;
    while (nmod_mat_entry(matrix, r, c) == 0) ++c;
    const std::uint64_t scale = decompose::inverse(nmod_mat_entry(matrix, r, c));
    for (; c < n; ++c) checksum += nmod_mat_entry(matrix, r, c) * scale % 7 * (c * n + r);
  }
  nmod_mat_clear(matrix);
  return {checksum};
}

void compare_all() {
  flint_set_num_threads(thread_count());
  cv::setNumThreads(thread_count());
  print_head({"Input", "Library", "Its time", "`.tbb`", "Speed-up"}, 2);
  compare("gaussian_blur, n = 8192", generate_input(find_puzzle("gaussian_blur"), 8192, 1),
          "OpenCV", with_opencv);

  compare("decompose, n = 2000", generate_input(find_puzzle("decompose"), 2000, 1), "FLINT",
          with_flint);

  const Document alike = generate_input(find_puzzle("edit_distance"), 1000000, 1);
  compare("edit_distance, n = 1000000", alike, "edlib", with_edlib);
  compare("edit_distance, n = 1000000", alike, "WFA2", with_wfa2);
  Random random(1);
  const edit_distance::Input unrelated{random_bytes(100000, random), random_bytes(100000, random)};
  compare("edit_distance, 100000 unrelated bytes", input_of("edit_distance", unrelated), "edlib",
          with_edlib);
}

}  // namespace
}  // namespace puzzler::bench

int main() { return puzzler::bench::run(puzzler::bench::compare_all); }
