#include "tests/support/marking.hpp"

#include "base/text.hpp"

namespace puzzler::test {

void Marking::enrol(const std::string& roles) const {
  ASSERT_TRUE(
      succeeds(fmt::format("tests/class/make.sh {} {} {}", shell_word(built("build/tests/class")),
                           scratch["class"], roles)));
}

void Marking::configure(const std::string& json) const {
  Json config = Json::parse(R"({"budget_seconds": 1, "puzzles": {"random_projection": {}},
      "timing": {"climbs": 1, "patience_seconds": 0},
      "limits": {"inputs": 4, "memory_mib": 600, "processes": 24, "log_mib": 1, "disk_mib": 32}})");
  config.merge_patch(Json::parse(json));
  scratch.write("config", to_text(config));
}

std::string Marking::here(const std::string& command) const {
  return fmt::format("export POCL_DEVICES=pthread; cd {}; {}", scratch[""], command);
}

Json Marking::results(const std::string& name) const {
  const Json all = read_json(scratch.path("out/results.json"), "puzzler.grades", 1);
  for (const Json& submission : all["submissions"]) {
    if (submission["submission"] == name) return submission;
  }
  throw std::out_of_range(name + " has no results");
}

testing::AssertionResult Marking::judged(const std::string& name, const std::string& verdict,
                                         std::initializer_list<std::string> words) const {
  const Json found = job(name);
  if (found["verdict"] != verdict)
    return testing::AssertionFailure() << name << ": " << shorten(to_text(found), 2000);
  return contains_all(
      plain(found["message"]) + "\n" + plain(found["hint"]) + "\n" + plain(found["log"]), words);
}

}  // namespace puzzler::test
