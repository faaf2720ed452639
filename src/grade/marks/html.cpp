#include "grade/marks/html.hpp"

#include <sodium.h>

#include <kainjow/mustache.hpp>

#include "base/text.hpp"
#include "host/installation.hpp"
#include "puzzler/error.hpp"

namespace puzzler::grade::html {
namespace {

using Data = kainjow::mustache::data;

std::string read_template(const std::string& name) {
  return File::open(data_folder() / "templates/pages" / name).read_rest(1 << 20);
}

Data data_of(const Json& json) {
  if (json.is_boolean()) return {json.get<bool>()};
  if (!json.is_structured()) return plain(json).empty() ? Data(false) : Data(plain(json));
  Data data(json.is_array() ? Data::type::list : Data::type::object);
  for (const auto& item : json.items())
    json.is_array() ? data.push_back(data_of(item.value()))
                    : data.set(item.key(), data_of(item.value()));
  return data;
}

/// As an image, a plot can run no script and share no id with the page.
std::string data_url(const std::string& svg) {
  constexpr int variant = sodium_base64_VARIANT_ORIGINAL;
  std::string encoded(sodium_base64_encoded_len(svg.size(), variant), '\0');
  return std::string("data:image/svg+xml;base64,") +
         sodium_bin2base64(encoded.data(), encoded.size(),
                           reinterpret_cast<const unsigned char*>(svg.data()), svg.size(), variant);
}

}  // namespace

void write_page(const fs::path& path, const char* template_name, const Json& values) {
  kainjow::mustache::mustache page(read_template(template_name));
  page.set_custom_escape(markup_text);
  Data data = data_of(values);
  data.set("head", read_template("head.html"));
  const std::string text = page.render(data);
  if (!page.is_valid())
    fail(ErrorKind::input, "the template {} is at fault: {}", template_name, page.error_message());
  replace_file(path, text);
}

Series series_of(const std::string& name, const Pace& pace) {
  Series series{name};
  for (const auto& [step, size, seconds] : pace.times) series.points.emplace_back(size, seconds);
  return series;
}

Json plot(const PuzzleRules& rules, const Scale* scale, std::vector<Series> series) {
  double reach = 0;
  for (const Series& one : series)
    reach = std::max(reach, one.points.empty() ? 0 : one.points.back().first);
  if (reach == 0 || !rules.is_timed || !can_plot()) return nullptr;
  if (scale != nullptr) {
    for (Series end : {series_of(rules.name + ".ref", scale->reference.pace),
                       series_of(scale->built_in_name, scale->built_in.pace)}) {
      end.is_baseline = true;
      std::erase_if(end.points, [&](const auto& point) { return point.first > reach; });
      series.push_back(end);
    }
  }
  const std::string title = rules.part + ": time for each input";
  return {{"alt", title}, {"url", data_url(plot_times(title, series))}};
}

}  // namespace puzzler::grade::html
