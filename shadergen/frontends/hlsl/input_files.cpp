#include "shadergen/frontends/hlsl/input_files.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/frontends/glsl/outline.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::hlsl {
namespace {

namespace fs = std::filesystem;

class InputFinder {
 public:
  InputFinder(const CompileOptions& options, Compilation& record) : options_(options), record_(record) {}

  Result<InputFiles> run(InputFile main) {
    add(std::move(main), {});
    if (const fs::path& file = options_.preamble_file; !file.empty()) {
      KILN_TRY(std::string bytes, read_and_record(file, options_, record_));
      add({file, std::move(bytes)}, {});
    }
    if (!options_.preamble.empty()) add({preamble_text_path(found_.files[0].path), options_.preamble}, {});
    found_.preamble_count = found_.files.size() - 1;
    for (std::size_t at = 0; at < found_.files.size(); ++at) {
      // Links can give one file paths without end.
      if (at == glsl::max_inclusions) return fail(codes::include_limit, "the shader includes too many files");
      follow(at);
    }
    return std::move(found_);
  }

 private:
  void add(InputFile file, std::set<fs::path> folders) {
    exists_[platform::normal_path(file.path)] = true;
    folders.insert(file.path.parent_path());
    folders_.push_back(std::move(folders));
    found_.files.push_back(std::move(file));
  }

  void follow(std::size_t at) {
    const std::vector<fs::path> imports = imported_names(found_.files[at].bytes);
    for (const auto& [name, conditional] : glsl::include_directives(found_.files[at].bytes))
      found_.is_complete &= !name.empty() && (read_everywhere(name, at) || conditional);
    // An import that is nowhere may be one of the compiler's own modules.
    for (const fs::path& name : imports) read_everywhere(name, at);
  }

  /// The compilers differ in which folder wins, so every file of that name counts.
  bool read_everywhere(const fs::path& name, std::size_t includer) {
    std::set<fs::path> folders = folders_[includer];
    folders.insert(options_.include_dirs.begin(), options_.include_dirs.end());
    bool is_found = false;
    for (const fs::path& folder : folders) {
      const fs::path path = platform::normal_path(platform::joined_as_on_disk(folder, name));
      if (exists_.try_emplace(path, false).second) {
        if (Result<std::string> bytes = read_and_record(path, options_, record_))
          add({path, std::move(*bytes)}, folders_[includer]);
      }
      is_found |= exists_[path];
    }
    return is_found;
  }

  const CompileOptions& options_;
  Compilation& record_;
  InputFiles found_;
  /// For each file, its folder and those of the files that led to it, all of which DXC searches.
  std::vector<std::set<fs::path>> folders_;
  std::map<fs::path, bool> exists_;
};

/// Reads `a.b_c;` or `"a/b-c";`, and gives nothing for any other tokens.
std::string read_module_name(glsl::Lexer& lexer) {
  std::string name;
  for (glsl::Token token = lexer.next(); !token.is(';'); token = lexer.next()) {
    if (token.kind == glsl::Token::Kind::string)
      return std::string(token.text.substr(1, token.text.size() - 2));
    if (!token.is_word() && !token.is('.')) return {};
    name += token.is('.') ? "/" : token.text;
  }
  return name;
}

}  // namespace

fs::path preamble_text_path(const fs::path& main) { return main.parent_path() / "kiln-preamble.h"; }

Result<InputFiles> read_input_files(InputFile main, const CompileOptions& options, Compilation& record) {
  return InputFinder(options, record).run(std::move(main));
}

std::vector<fs::path> imported_names(std::string_view text) {
  std::vector<fs::path> names;
  glsl::Lexer lexer(text);
  while (const glsl::Token token = lexer.next()) {
    if (token.text != "import" && token.text != "__import" && token.text != "__include") continue;
    std::string name = read_module_name(lexer);
    if (name.empty()) continue;
    if (name.ends_with(".slang")) name.resize(name.rfind('.'));
    std::string hyphenated = name;
    std::ranges::replace(hyphenated, '_', '-');
    for (const std::string& stem : std::set{name, hyphenated}) {
      names.emplace_back(utf8_path(stem + ".slang"));
      names.emplace_back(utf8_path(stem + ".slang-module"));
    }
  }
  return names;
}

}  // namespace kiln::hlsl
