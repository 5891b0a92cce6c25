// The sample shaders, with the compiler as the judge. KILN_LANGUAGE_CORPUS may name another folder to try.
#include <cstdlib>
#include <ranges>
#include <set>

#include "shadergen/base/files.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/language/flat_tokens.hpp"
#include "tests/shadergen/language/marked_files.hpp"
#include "tests/support/temp_dir.hpp"

namespace kiln::language {
namespace {

using testing::HasSubstr;

/// Those that compile with no options.
std::vector<std::filesystem::path> real_shaders() {
  const char* corpus = std::getenv("KILN_LANGUAGE_CORPUS");
  std::vector<std::filesystem::path> shaders;
  for (const std::filesystem::path& file : std::filesystem::recursive_directory_iterator(
           corpus != nullptr ? utf8_path(corpus) : test::source_path("assets"))) {
    const bool is_glsl = file.extension() == ".glsl" || glsl::stage_of_file(to_utf8(file.filename()));
    if (is_glsl && compile(file, {}).shader) shaders.push_back(file);
  }
  return shaders;
}

/// Gives each name in a shader and its includes that may be renamed a name of its own, all at once.
class WholeRename {
 public:
  explicit WholeRename(const std::filesystem::path& shader) : search_{{analyse(shader, {})}} {
    for (const std::filesystem::path& file : files_of(*search_.shaders[0])) {
      const std::string text = test::must(read_file(file));
      glsl::Lexer lexer(text);
      while (const glsl::Token word = next_flat_token(lexer)) {
        const auto offset = static_cast<std::size_t>(word.text.data() - text.data());
        if (word.is_word()) try_word(word.text, {file, offset});
      }
    }
  }

  [[nodiscard]] Result<std::string> read(const std::filesystem::path& path) const {
    Result<std::string> text = read_file(path);
    const auto found = edits_.find(path);
    if (!text || found == edits_.end()) return text;
    for (const auto& [range, name] : found->second | std::views::reverse)
      text->replace(range.begin, range.end - range.begin, name);
    return text;
  }

  std::size_t count = 0;
  /// Those that the shader tests, and leaves to others to define.
  std::set<std::string, std::less<>> switches;

 private:
  void try_word(std::string_view word, const Position& position) {
    if (edits_[position.file].contains({position.offset, position.offset + word.size()}) ||
        switches.contains(word) || !prepare_rename(*search_.shaders[0], position))
      return;
    const std::string name = "renamed" + std::to_string(count++);
    const Result<Renaming> renaming = rename(search_, position, name);
    if (!renaming) {
      EXPECT_THAT(renaming.error()[0].message, HasSubstr("outside the source")) << position.file;
      switches.emplace(word);
      return;
    }
    for (const Location& place : renaming->places) edits_[place.file][place.range] = name;
  }

  Search search_;
  std::map<std::filesystem::path, std::map<Range, std::string>> edits_;
};

/// Also with each switch defined in turn.
TEST(RealShaders, KeepTheirStrippedModuleWhenEveryNameIsRenamed) {
  std::map<std::string, std::size_t> counts;
  for (const std::filesystem::path& shader : real_shaders()) {
    const WholeRename renamed(shader);
    std::vector<CompileOptions> variants{{.strip = true}};
    for (const std::string& name : renamed.switches)
      variants.push_back({.defines = {{name, "1"}}, .strip = true});
    for (CompileOptions& options : variants) {
      const Result<Shader> before = compile(shader, options).shader;
      if (!before) continue;
      options.read_file = [&](const std::filesystem::path& path) { return renamed.read(path); };
      const Result<Shader> after = compile(shader, options).shader;
      EXPECT_TRUE(after && after->words == before->words)
          << shader << (options.defines.empty() ? "" : options.defines[0].name)
          << (after ? "" : to_string(after.error()));
      ++counts["variants"];
    }
    counts["names"] += renamed.count - renamed.switches.size();
    ++counts["shaders"];
  }
  EXPECT_GT(counts["names"], 100U);
  for (const auto& [what, count] : counts) RecordProperty(what, std::to_string(count));
}

TEST(RealShaders, AreOfferedEachNameWhereTheyUseIt) {
  std::size_t count = 0;
  for (const std::filesystem::path& shader : real_shaders()) {
    const std::string text = test::must(read_file(shader));
    const std::shared_ptr<const Analysis> analysis = analyse(shader, {});
    glsl::Lexer lexer(text);
    std::set<std::string_view> seen;
    while (const glsl::Token word = lexer.next()) {
      const auto offset = static_cast<std::size_t>(word.text.data() - text.data());
      // Each name's first use is enough.
      if (!word.is_word() || seen.contains(word.text)) continue;
      const std::vector<Location> definitions = find_definition(*analysis, {shader, offset});
      if (definitions.empty() || (definitions[0].file == shader && definitions[0].range.begin >= offset))
        continue;
      seen.insert(word.text);
      const Completions found = complete(*analysis, {shader, text, offset + word.text.size()});
      EXPECT_THAT(found.items, testing::Contains(testing::Field(&Completion::label, word.text)))
          << shader << ':' << word.place.line << ' ' << word.text;
      ++count;
    }
  }
  EXPECT_GT(count, 100U);
  RecordProperty("uses", std::to_string(count));
}

}  // namespace
}  // namespace kiln::language
