#include "engine/layer/sources/output_names.hpp"

#include <algorithm>
#include <array>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/frontends/hlsl/names.hpp"

namespace kiln::layer {
namespace {

namespace fs = std::filesystem;

/// Without the extension, and without the words that name only a stage or a language.
std::vector<std::string> words_of_name(const fs::path& file) {
  const std::string name = lower_case(to_utf8(file.stem()));
  std::vector<std::string> words;
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find_first_of("._- ", start), name.size());
    words.push_back(name.substr(start, end - start));
    start = end + 1;
  }
  const bool is_one_word = words.size() == 1;
  // "mesh.vert" is a name, and "vert.spv" is not.
  const auto says_nothing = [](const std::string& word) {
    return word.empty() || word == "glsl" || word == "hlsl" || word == "slang" || hlsl::stage_of_word(word);
  };
  if (!is_one_word && !words.empty())
    words.erase(std::remove_if(words.begin() + 1, words.end(), says_nothing), words.end());
  return words;
}

}  // namespace

bool may_have_stage(const fs::path& source, Stage stage) {
  return glsl::stage_of_file(to_utf8(source.filename())).value_or(stage) == stage;
}

OutputNames::OutputNames(const SourceTree::Paths& sources) {
  for (const fs::path& source : sources) by_words_.emplace(words_of_name(source), source);
}

std::vector<SourceTree::Paths> OutputNames::sources_for(const fs::path& module_file, Stage stage) const {
  const fs::path folder = module_file.parent_path();
  // By how unlikely they are: a shorter name counts most, and then a folder that is less like the output's.
  std::map<std::pair<std::size_t, std::ptrdiff_t>, SourceTree::Paths> groups;
  const auto add = [&](const fs::path& source, std::size_t words_dropped) {
    const fs::path own_folder = source.parent_path();
    const auto likeness = static_cast<std::ptrdiff_t>(shared_ending(own_folder, folder));
    if (may_have_stage(source, stage)) groups[{words_dropped, -likeness}].push_back(source);
  };
  const std::vector<std::string> whole = words_of_name(module_file);
  for (std::vector<std::string> words = whole; !words.empty(); words.pop_back()) {
    for (auto [at, end] = by_words_.equal_range(words); at != end; ++at)
      add(at->second, whole.size() - words.size());
  }
  if (whole.size() == 1 && hlsl::stage_of_word(whole[0])) {
    for (const auto& [words, source] : by_words_) {
      if (words != whole && source.parent_path() == folder) add(source, 1);
    }
  }
  std::vector<SourceTree::Paths> ordered;
  ordered.reserve(groups.size());
  for (auto& [rank, sources] : groups) ordered.push_back(std::move(sources));
  return ordered;
}

}  // namespace kiln::layer
