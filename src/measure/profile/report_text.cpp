// A profile's report, for people.
#include "base/text.hpp"
#include "measure/plot.hpp"
#include "measure/profile/report.hpp"

namespace puzzler {
namespace {

using Rows = std::vector<std::vector<std::string>>;

constexpr std::size_t page_width = 100;
constexpr std::size_t max_rows = 12;
constexpr std::size_t max_listed_kernels = 3;
constexpr std::size_t max_listed_lines = 30;

std::string wrapped(std::string_view sentence) {
  std::string text;
  std::size_t line_start = 0;
  for (const std::string_view word : split(sentence, ' ')) {
    if (text.size() - line_start + word.size() > page_width && !text.empty()) {
      text.back() = '\n';
      line_start = text.size();
    }
    text += fmt::format("{} ", word);
  }
  text.back() = '\n';
  return text;
}

std::string share_cell(double part, double whole) {
  return whole > 0 ? fmt::format("{:.0f}%", 100 * part / whole) : "";
}

std::string billions(const Json& rate) {
  if (rate.is_null()) return "";
  const double value = rate.get<double>() / 1e9;
  return fmt::format("{:.{}f}", value, value < 10 ? 2 : 0);
}

/// The header is not counted.
std::string first_rows(Rows rows) {
  if (rows.size() <= max_rows + 1) return rows.size() > 1 ? "\n" + align(rows) : "";
  const std::size_t more = rows.size() - max_rows - 1;
  rows.resize(max_rows + 1);
  return fmt::format("\n{}and {} more, which --report lists\n", align(rows), more);
}

std::string time_table(const Json& report) {
  Rows rows{{"time", format_seconds(report["seconds"]), ""}};
  for (const auto& [cause, seconds] : report["time"].items()) {
    if (seconds > 0)
      rows.push_back({"  " + replace_all(cause, "_", "-"), format_seconds(seconds),
                      share_cell(seconds, report["seconds"])});
  }
  return replace_all(first_rows(rows), " \n", "\n");
}

std::string kernel_table(const Json& report) {
  Rows rows{{"kernel", "launches", "time", "GB/s", "Gop/s", "nearest ceiling"}};
  for (const Json& kernel : report["kernels"]) {
    rows.push_back({kernel["name"], plain(kernel["launches"]), format_seconds(kernel["seconds"]),
                    billions(kernel["bytes_per_second"]), billions(kernel["operations_per_second"]),
                    kernel["bound"].is_null()
                        ? "not counted"
                        : fmt::format("{} of {}", share_cell(kernel["share_of_ceiling"], 1),
                                      plain(kernel["bound"]))});
  }
  const Json& device = report["device"];
  if (device.is_null()) return first_rows(rows);
  return first_rows(rows) + fmt::format("The ceilings of {} are {} GB/s and {} Gop/s.\n",
                                        plain(device["name"]), billions(device["bytes_per_second"]),
                                        billions(device["operations_per_second"]));
}

std::string transfer_table(const Json& report) {
  Rows rows{{"transfer", "count", "size", "time", "GB/s"}};
  for (const Json& each : report["transfers"]) {
    const double seconds = each["seconds"];
    rows.push_back({fmt::format("{} {}", plain(each["kind"]), plain(each["name"])),
                    plain(each["count"]), format_size(each["bytes"]), format_seconds(seconds),
                    seconds > 0 ? billions(each["bytes"].get<double>() / seconds) : ""});
  }
  return first_rows(rows);
}

std::string scaling_table(const Json& runs) {
  Rows rows{{"threads", "time", "speed-up", "busy cores"}};
  for (auto run = runs.rbegin(); run != runs.rend(); ++run) {
    const double seconds = run->at("seconds");
    rows.push_back({plain(run->at("threads")), format_seconds(seconds),
                    fmt::format("{:.2f}x", runs.back()["seconds"].get<double>() / seconds),
                    fmt::format("{:.1f}", run->at("busy_cores").get<double>())});
  }
  return first_rows(rows) +
         (runs.back()["threads"] == 1 ? "" : "Fewer threads would take too long.\n");
}

std::string source_table(const Json& kernel) {
  std::vector<Json> lines = kernel["lines"];
  double all = 0;
  for (const Json& line : lines) all += line["lane_slots"].get<double>();
  if (lines.size() > max_listed_lines) {
    std::ranges::sort(lines, std::greater(), [](const Json& line) {
      return line["lane_slots"].get<double>() + line["fetched_bytes"].get<double>() +
             32 * line["local_turns"].get<double>();
    });
    lines.resize(max_listed_lines);
    std::ranges::sort(lines, {},
                      [](const Json& line) { return std::pair(line["file"], line["line"]); });
  }
  Rows rows{{"line", "work", "idle lanes", "fetched/used", "bank turns", "one address"}};
  for (const Json& line : lines) {
    const auto ratio = [&](const char* above, const char* below, double less = 0) {
      const double whole = line[below].get<double>() - less;
      return whole > 0 ? fmt::format("{:.1f}", line[above].get<double>() / whole) : "";
    };
    const std::string idle = share_cell(line["idle_lane_slots"], line["lane_slots"]);
    rows.push_back(
        {fmt::format("{}:{}", std::filesystem::path(plain(line["file"])).filename().string(),
                     plain(line["line"])),
         share_cell(line["lane_slots"], all), idle == "0%" ? "" : idle,
         ratio("fetched_bytes", "used_bytes"),
         ratio("local_turns", "local_turns", line["conflict_turns"]),
         ratio("atomics_on_one_address", "atomic_requests")});
  }
  const std::string table = align(rows);
  const std::vector<std::string_view> texts = split(table, '\n');
  std::string text = fmt::format(
      "\nKernel '{}', as a GPU with warps of 32 items runs it{}:\n{}\n", plain(kernel["name"]),
      lines.size() < kernel["lines"].size() ? " (its busiest lines)" : "", texts[0]);
  for (std::size_t i = 0; i < lines.size(); ++i)
    text += fmt::format("{:<{}}  {}\n", texts[i + 1], texts[0].size(),
                        shorten(trim(plain(lines[i]["text"])), page_width));
  return text;
}

}  // namespace

std::string profile_text(const Json& report) {
  std::string text;
  for (const Json& sentence : report["summary"]) text += wrapped(plain(sentence));
  if (!report["scaling"].empty()) return text + scaling_table(report["scaling"]);
  text += time_table(report) + kernel_table(report) + transfer_table(report);
  const Json& kernels = report["kernels"];
  for (std::size_t i = 0; i < std::min(kernels.size(), max_listed_kernels); ++i) {
    if (!kernels[i]["lines"].empty() &&
        kernels[i]["seconds"].get<double>() > 0.1 * kernels[0]["seconds"].get<double>())
      text += source_table(kernels[i]);
  }
  if (!report["uncounted"].empty()) text += '\n';
  for (const Json& what : report["uncounted"])
    text += fmt::format("Not counted: {}\n", plain(what));
  return text;
}

std::string profile_roofline(const Json& report) {
  const Json& device = report["device"];
  std::vector<Series> kernels;
  for (const Json& kernel : report["kernels"]) {
    if (kernels.size() < max_rows && kernel["bytes"] > 0 && kernel["operations"] > 0) {
      kernels.push_back({kernel["name"],
                         {{kernel["operations"].get<double>() / kernel["bytes"].get<double>(),
                           kernel["operations_per_second"]}}});
    }
  }
  if (device.is_null()) return "";
  return plot_roofline(device["name"], device["bytes_per_second"], device["operations_per_second"],
                       kernels);
}

}  // namespace puzzler
