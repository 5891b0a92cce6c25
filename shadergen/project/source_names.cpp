#include "shadergen/project/source_names.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/frontends/hlsl/input_files.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/toy_scene.hpp"

namespace kiln::project {
namespace {

namespace fs = std::filesystem;

class NameScanner {
 public:
  NameScanner(const ShaderSpec& shader, const CompileOptions& options, DeclaredNames& names)
      : shader_(shader), options_(options), names_(names) {}

  /// Returns whether the file is there.
  void scan_shader() {
    const SourceSettings& settings = shader_.build.source;
    if (!settings.preamble_file.empty()) scan_file(settings.preamble_file);
    scan_code(settings.preamble, shader_.file);
    scan_file(shader_.file);
  }

  bool scan_file(const fs::path& file) {
    constexpr std::size_t most_files = 1024;
    const Result<std::string> text = options_.read_file ? options_.read_file(file) : read_file(file);
    if (!text) return false;
    if (scanned_.size() == most_files || !scanned_.insert(platform::normal_path(file)).second) return true;
    if (graph::is_graph_file(file)) {
      scan_graph(*text);
    } else {
      scan_code(*text, file);
      for (const fs::path& name : hlsl::imported_names(*text)) scan_named(name, file);
    }
    return true;
  }

 private:
  struct Nesting {
    int braces = 0;
    int parentheses = 0;
    bool in_function = false;
  };

  struct IfBranch {
    /// Each alternative starts from this, since they may all open one function.
    Nesting before;
    /// Not so for an include guard.
    bool varies = true;
  };

  /// A switch may leave out any named node.
  void scan_graph(std::string_view text) {
    glsl::Lexer lexer(text);
    std::string_view key;
    while (const glsl::Token token = lexer.next()) {
      if (token.kind != glsl::Token::Kind::string || token.text.size() < 2) continue;
      const std::string_view word = token.text.substr(1, token.text.size() - 2);
      names_.mentioned.emplace(word);
      if (std::exchange(key, word) == "name") declare_anywhere(word);
    }
  }

  void scan_code(std::string_view text, const fs::path& file) {
    glsl::Lexer lexer(text);
    glsl::Token previous;
    while (const glsl::Token token = lexer.next()) {
      if (token.kind == glsl::Token::Kind::directive) {
        scan_directive(token.text.substr(1), lexer, file);
        continue;
      }
      if (token.is_word()) names_.mentioned.emplace(token.text);
      if (previous.is_word() && token.kind == glsl::Token::Kind::symbol)
        note_name(previous.text, token, lexer);
      follow_nesting(previous, token);
      previous = token;
    }
  }

  void follow_nesting(const glsl::Token& previous, const glsl::Token& token) {
    if (token.is('{') && nesting_.braces++ == 0) nesting_.in_function = previous.is(')') && !in_cbuffer_;
    if (token.is('}') && nesting_.braces > 0) --nesting_.braces;
    if (nesting_.braces == 0) nesting_.in_function = false;
    nesting_.parentheses += (token.is('(') ? 1 : 0) - (token.is(')') ? 1 : 0);
    in_cbuffer_ = token.text == "cbuffer" || (in_cbuffer_ && !token.is('{'));
    in_resource_ |= token.text == "uniform" || token.text == "buffer";
    if (token.is(';') && nesting_.braces == 0) in_resource_ = false;
  }

  void note_name(std::string_view name, const glsl::Token& after, glsl::Lexer rest) {
    constexpr std::string_view declarator_ends = ";,[=:{";
    if (nesting_.in_function || nesting_.parentheses > 0 ||
        declarator_ends.find(after.text[0]) == std::string_view::npos) {
      return;
    }
    (nesting_.braces > 0 ? names_.members : names_.globals).emplace(name);
    // A block's type name is left out, since reflection has only its instance's.
    if (in_resource_ && !after.is('{')) names_.resources.emplace(name);
    const bool length_varies = after.is('[') && has_named(shader_.build.axes, rest.next().text);
    if (length_varies || std::ranges::any_of(branches_, &IfBranch::varies)) names_.conditional.emplace(name);
  }

  void declare_anywhere(std::string_view name) {
    for (DeclaredNames::Set* set : {&names_.members, &names_.globals, &names_.conditional})
      set->emplace(name);
  }

  void scan_directive(std::string_view text, glsl::Lexer following, const fs::path& file) {
    glsl::Lexer lexer(text);
    const std::string_view keyword = lexer.next().text;
    if (keyword == "include") return scan_include(text, file);
    glsl::Token last;
    while (const glsl::Token token = lexer.next()) {
      if (token.is_word()) names_.mentioned.emplace(token.text);
      // A macro may hold declarations.
      if (token.is(';') && last.is_word()) declare_anywhere(last.text);
      last = token;
    }
    if (keyword.starts_with("if")) {
      const bool is_guard = keyword == "ifndef" && defines(following.next(), last.text);
      branches_.push_back({nesting_, !is_guard});
    } else if (!branches_.empty() && keyword.starts_with("el")) {
      nesting_ = branches_.back().before;
      branches_.back().varies = true;
    } else if (!branches_.empty() && keyword == "endif") {
      branches_.pop_back();
    }
  }

  static bool defines(const glsl::Token& directive, std::string_view macro) {
    if (directive.kind != glsl::Token::Kind::directive) return false;
    glsl::Lexer lexer(directive.text.substr(1));
    return lexer.next().text == "define" && lexer.next().text == macro;
  }

  void scan_include(std::string_view directive, const fs::path& from) {
    const std::size_t start = directive.find_first_of("\"<") + 1;
    scan_named(utf8_path(directive.substr(start, directive.find_first_of("\">", start) - start)), from);
  }

  void scan_named(const fs::path& name, const fs::path& from) {
    if (scan_file(platform::joined(from.parent_path(), name))) return;
    for (const fs::path& folder : options_.include_dirs) {
      if (scan_file(folder / name)) return;
    }
  }

  const ShaderSpec& shader_;
  const CompileOptions& options_;
  DeclaredNames& names_;
  std::set<fs::path> scanned_;
  Nesting nesting_;
  std::vector<IfBranch> branches_;
  /// HLSL's blocks open after a parenthesis, as functions do.
  bool in_cbuffer_ = false;
  bool in_resource_ = false;
};

}  // namespace

std::string_view last_name_in(std::string_view path) {
  path.remove_prefix(path.rfind('.') + 1);
  return path.substr(0, path.find('['));
}

bool DeclaredNames::is_in_some_variant(std::string_view path, const Set& declared) const {
  if (!declared.contains(last_name_in(path))) return false;
  glsl::Lexer lexer(path);
  while (const glsl::Token token = lexer.next()) {
    if (conditional.contains(token.text)) return true;
  }
  return false;
}

DeclaredNames scan_names(std::span<const ShaderSpec> shaders, const CompileOptions& options) {
  DeclaredNames names;
  for (const ShaderSpec& shader : shaders) NameScanner(shader, options, names).scan_shader();
  return names;
}

bool source_mentions(const BakeSource& source, std::string_view word, CompileOptions options) {
  const std::filesystem::path& file = source.file;
  if (graph::is_graph_file(file) || lower_case_extension(file) == ".spv") return false;
  if (is_toy_export(file)) return read_file(file).value_or("").find(word) != std::string::npos;
  options.include_dirs = source.include_dirs;
  const ShaderSpec shader{.file = file, .build = {.source = source.settings}};
  return scan_names({&shader, 1}, options).mentioned.contains(word);
}

}  // namespace kiln::project
