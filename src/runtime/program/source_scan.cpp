#include "runtime/program/source_scan.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace puzzler::ocl {
namespace {

bool is_word_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Words, punctuation marks and line ends; without comments, strings or escaped line ends.
std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t length = 1;
    if (text.starts_with("//")) {
      length = text.find('\n');
    } else if (text.starts_with("/*")) {
      length = std::min(text.find("*/", 2), text.size()) + 2;
    } else if (text.starts_with("\\\n")) {
      length = 2;
    } else if (text[0] == '"' || text[0] == '\'') {
      while (length < text.size() && text[length] != text[0] && text[length] != '\n') {
        length += text[length] == '\\' ? 2 : 1;
      }
      ++length;
    } else if (text[0] == '\n' || std::isspace(static_cast<unsigned char>(text[0])) == 0) {
      while (is_word_letter(text[0]) && length < text.size() && is_word_letter(text[length]))
        ++length;
      tokens.push_back(text.substr(0, length));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return tokens;
}

}  // namespace

SourceScan::SourceScan(std::string_view text) {
  Tokens directive;
  Tokens declaration;
  int depth = 0;
  for (const std::string_view token : tokens_of(text)) {
    if (token == "\n") {
      note_directive(directive);
      directive.clear();
    } else if (token == "#" || !directive.empty()) {
      directive.push_back(token);
    } else {
      declaration.push_back(token);
      if (token == "{") ++depth;
      if (token == "}") --depth;
      if (depth == 0 && (token == "}" || token == ";")) {
        note_declaration(declaration);
        declaration.clear();
      }
    }
  }
}

void SourceScan::note_directive(const Tokens& tokens) {
  if (tokens.size() < 3 || tokens[1] != "define") return;
  Tokens& used = uses_[tokens[2]];
  used.insert(used.end(), tokens.begin() + 3, tokens.end());
}

void SourceScan::note_declaration(const Tokens& tokens) {
  const bool is_unsigned = tokens.size() == 5 && tokens[1] == "unsigned";
  if (tokens[0] == "typedef" && (tokens.size() == 4 || is_unsigned)) {
    const std::string meaning = resolve_typedefs(tokens[tokens.size() - 3]);
    const auto [entry, is_new] =
        typedefs_.emplace(tokens[tokens.size() - 2], is_unsigned ? "u" + meaning : meaning);
    if (!is_new) entry->second.clear();
  }

  const auto body = std::find(tokens.begin(), tokens.end(), "{");
  int depth = 0;
  for (auto at = tokens.begin() + 1; at < body; ++at) {
    if (*at == "(" && depth++ == 0) uses_[at[-1]].insert(uses_[at[-1]].end(), body, tokens.end());
    if (*at == ")") --depth;
  }
}

std::optional<std::string_view> SourceScan::launch_dependent_call(std::string_view kernel) const {
  Tokens pending{kernel};
  // A kernel that is not in the text was written by a macro, which could be any of them.
  if (!uses_.contains(kernel)) {
    for (const auto& [name, used] : uses_) {
      if (std::find(used.begin(), used.end(), "LaunchRange") != used.end()) pending.push_back(name);
    }
  }
  for (std::set<std::string_view> seen; !pending.empty();) {
    const std::string_view word = pending.back();
    pending.pop_back();
    if (word == "get_global_id" || word == "get_global_size" || word == "get_group_id" ||
        word == "get_num_groups") {
      return word;
    }
    if (const auto found = uses_.find(word); found != uses_.end() && seen.insert(word).second) {
      pending.insert(pending.end(), found->second.begin(), found->second.end());
    }
  }
  return std::nullopt;
}

std::string SourceScan::resolve_typedefs(std::string_view type) const {
  const std::string_view name = type.substr(0, type.find('*'));
  const auto found = typedefs_.find(name);
  if (found == typedefs_.end() || found->second.empty()) return std::string(type);
  return found->second + std::string(type.substr(name.size()));
}

}  // namespace puzzler::ocl
