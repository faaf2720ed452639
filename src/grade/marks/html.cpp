#include "grade/marks/html.hpp"

#include <fmt/core.h>
#include <sodium.h>

#include "base/text.hpp"

namespace puzzler::grade::html {
namespace {

constexpr const char* style = R"(
body { font: 15px/1.5 system-ui, sans-serif; color: #1c2127; background: #fff; margin: 0 }
main { max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d5d9de }
a { color: #0b5cad }
.table { overflow-x: auto }
table { border-collapse: collapse; margin: 1rem 0; min-width: 50% }
th, td { padding: .3rem .7rem; border-bottom: 1px solid #e6e9ec; text-align: left; vertical-align: top }
th, .n { white-space: nowrap }
td a { display: inline-block; min-width: 7rem }
.n { text-align: right; font-variant-numeric: tabular-nums }
pre { background: #f4f6f8; padding: .7rem; white-space: pre-wrap; font-size: 13px; max-height: 26rem; overflow: auto }
img { max-width: 100% }
small { color: #565e68; font-size: 14px }
.badge { padding: .1rem .5rem; border-radius: .7rem; font-size: 13px; white-space: nowrap; background: #fbe0dd; color: #8f1a10 }
.correct { background: #dbf2df; color: #14602a }
.timeout, .ungraded, .notice { background: #fdf0cd; color: #664700 }
.missing { background: #e8eaed; color: #444 }
.notice { padding: .7rem }
)";

/// As an image, a plot can run no script and share no id with the page.
std::string data_url(const std::string& svg) {
  constexpr int variant = sodium_base64_VARIANT_ORIGINAL;
  std::string encoded(sodium_base64_encoded_len(svg.size(), variant), '\0');
  return std::string("data:image/svg+xml;base64,") +
         sodium_bin2base64(encoded.data(), encoded.size(),
                           reinterpret_cast<const unsigned char*>(svg.data()), svg.size(), variant);
}

}  // namespace

std::string page_start(const std::string& title) {
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
{}<style>{}</style></head><body><main>
{})",
                     element("title", title), style, element("h1", title));
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>\n", tag, markup_text(text));
}

std::string badge(const std::string& verdict) {
  return fmt::format(R"(<span class="badge {0}">{0}</span>)",
                     verdict.empty() ? "ungraded" : markup_text(verdict));
}

std::string number(const std::optional<double>& value) {
  return value ? fmt::format("{:.2f}", *value) : "–";
}

std::string score_cell(const JobStanding& job) {
  return fmt::format(R"(<td class="n">{} {}{}</td>)",
                     job.verdict == "correct" ? "" : badge(job.verdict),
                     job.lower_bound ? "≥ " : "", number(job.score));
}

Series series_of(const std::string& name, const Json& times) {
  Series series{name};
  for (const Json& time : times) series.points.emplace_back(time[1], time[2]);
  return series;
}

std::string plot(const Plan& plan, const std::string& puzzle, const std::string& machine,
                 std::vector<Series> series) {
  double reach = 0;
  for (const Series& one : series)
    reach = std::max(reach, one.points.empty() ? 0 : one.points.back().first);
  if (reach == 0) return {};
  for (const char* variant : {".ref", ".opt"}) {
    Series& baseline = series.emplace_back(series_of(
        puzzle + variant, load_record(plan.store.baseline(machine, puzzle + variant))["times"]));
    baseline.is_baseline = true;
    std::erase_if(baseline.points, [&](const auto& point) { return point.first > reach; });
  }
  const std::string title = puzzle + ": time for each input";
  return fmt::format("<img alt=\"{}\" src=\"{}\">\n", markup_text(title),
                     data_url(plot_times(title, series)));
}

}  // namespace puzzler::grade::html
