#include "engine/layer/sources/source_outlines.hpp"

#include <algorithm>
#include <set>

#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/frontends/glsl/sources.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_closure_files = 512;
constexpr std::size_t max_include_choices = 8;

std::size_t identifier_hash(std::string_view name) { return std::hash<std::string_view>()(name); }

glsl::Tokens tokens_of_directive(const glsl::Token& directive) {
  glsl::Tokens tokens;
  glsl::Lexer lexer = glsl::Lexer::within_line(directive.text.substr(1));
  while (const glsl::Token token = lexer.next()) tokens.push_back(token);
  return tokens;
}

template <class T>
void add_unless_present(std::vector<T>& list, const T& item) {
  if (std::ranges::count(list, item) == 0) list.push_back(item);
}

/// Reads directives in order, and finds the macros that they test but leave to the command line.
class MacroReader {
 public:
  void read(const glsl::Tokens& directive) {
    if (directive.size() < 2) return;
    const std::string_view kind = directive[0].text;
    const std::string name(directive[1].text);
    if (kind == "define" && name == just_tested_ && directive.size() > 2) {
      macros_[name].is_in_code = true;
      add_unless_present(macros_[name].values, std::string("0"));
    } else if (kind == "define") {
      // An include guard counts too.
      defined_.insert(name);
    }
    just_tested_.clear();
    if (kind != "if" && kind != "elif" && kind != "ifdef" && kind != "ifndef") return;
    for (std::size_t at = 1; at < directive.size(); ++at) {
      if (directive[at].is_word() && directive[at].text != "defined") read_test(directive, at);
    }
  }

  [[nodiscard]] std::vector<FreeMacro> free_macros() const {
    std::vector<FreeMacro> found;
    for (const auto& [name, macro] : macros_) {
      if (!defined_.contains(name) && !name.starts_with("GL_") && !name.starts_with("__") && name != "VULKAN")
        found.push_back({name, macro.values, macro.is_in_code});
    }
    return found;
  }

 private:
  void read_test(const glsl::Tokens& directive, std::size_t at) {
    just_tested_ = directive[at].text;
    std::vector<std::string>& values = macros_[just_tested_].values;
    add_unless_present(values, std::string("1"));
    if (at + 2 >= directive.size() || directive[at + 1].text.find_first_of("=<>") == std::string_view::npos)
      return;
    const std::string_view compared = directive[at + 2].text;
    add_unless_present(values, std::string(compared));
    if (const auto number = parse_number<std::uint16_t>(compared))
      add_unless_present(values, std::to_string(*number + 1));
  }

  std::map<std::string, FreeMacro> macros_;
  std::set<std::string> defined_;
  std::string just_tested_;
};

}  // namespace

bool SourceOutlines::Closure::spells(std::string_view name) const {
  return std::ranges::binary_search(identifiers, identifier_hash(name));
}

std::size_t SourceOutlines::Closure::count_spelt(std::span<const std::string> names) const {
  return static_cast<std::size_t>(
      std::ranges::count_if(names, [&](const std::string& name) { return spells(name); }));
}

const SourceOutlines::Scanned& SourceOutlines::scan(const fs::path& file) {
  const auto [known, is_new] = scanned_.try_emplace(file.native());
  Scanned& scanned = known->second;
  if (!is_new) return scanned;
  const std::string text = tree_.read(file).bytes.and_then(glsl::source_text).value_or("");
  for (const glsl::IncludeDirective& include : glsl::include_directives(text)) {
    if (!include.name.empty()) scanned.includes.push_back(include.name);
  }
  std::set<std::size_t> identifiers;
  glsl::Lexer lexer(text);
  while (const glsl::Token token = lexer.next()) {
    if (token.is_word()) identifiers.insert(identifier_hash(token.text));
    if (token.kind != glsl::Token::Kind::directive) continue;
    for (const glsl::Token& inner : tokens_of_directive(token))
      identifiers.insert(identifier_hash(inner.text));
  }
  scanned.identifiers.assign(identifiers.begin(), identifiers.end());
  return scanned;
}

/// The folders in the tree from which `name` leads to a file, those nearest to the includer first.
SourceOutlines::Paths SourceOutlines::folders_with(const fs::path& name, const fs::path& includer) const {
  const auto depth = static_cast<std::size_t>(std::distance(name.begin(), name.end()));
  Paths folders;
  for (fs::path folder : tree_.files_ending_like(name)) {
    if (shared_ending(folder, name) != depth) break;
    for (std::size_t step = 0; step < depth; ++step) folder = folder.parent_path();
    folders.push_back(std::move(folder));
  }
  std::ranges::stable_sort(folders, std::greater(), [&](const fs::path& folder) {
    return std::distance(folder.begin(),
                         std::mismatch(folder.begin(), folder.end(), includer.begin(), includer.end()).first);
  });
  return folders;
}

/// Goes on from `files[next]`, and forks where an include could be one of several files.
void SourceOutlines::follow_includes(Paths files, std::size_t next, Paths dirs, Closure& closure) {
  for (; next < files.size() && files.size() < max_closure_files; ++next) {
    const fs::path includer = files[next];
    for (const fs::path& name : scan(includer).includes) {
      Paths places = dirs;
      places.insert(places.begin(), includer.parent_path());
      const auto found = std::ranges::find_if(places, [&](const fs::path& place) {
        return tree_.read(platform::normal_path(platform::joined_as_on_disk(place, name))).bytes.has_value();
      });
      if (found != places.end()) {
        add_unless_present(files, platform::normal_path(platform::joined_as_on_disk(*found, name)));
        continue;
      }
      Paths choices = folders_with(platform::normal_path(name), includer);
      std::erase_if(choices, [&](const fs::path& folder) { return std::ranges::count(dirs, folder) != 0; });
      for (const fs::path& folder : choices) {
        Paths more = dirs;
        more.push_back(folder);
        if (closure.include_dirs.size() < max_include_choices)
          follow_includes(files, next, std::move(more), closure);
      }
      if (!choices.empty()) return;
    }
  }
  for (const fs::path& file : files) add_unless_present(closure.files, file);
  closure.include_dirs.push_back(std::move(dirs));
}

const SourceOutlines::Closure& SourceOutlines::closure_of(const fs::path& file, const Paths& known_dirs) {
  const auto [known, is_new] = closures_[file.native()].try_emplace(known_dirs);
  Closure& closure = known->second;
  if (!is_new) return closure;
  follow_includes({file}, 0, known_dirs, closure);
  for (const fs::path& member : closure.files) {
    std::vector<std::size_t> merged;
    std::ranges::set_union(closure.identifiers, scan(member).identifiers, std::back_inserter(merged));
    closure.identifiers = std::move(merged);
  }
  return closure;
}

std::vector<FreeMacro> SourceOutlines::free_macros(const Closure& closure) {
  MacroReader reader;
  for (const fs::path& file : closure.files) {
    const std::string text = tree_.read(file).bytes.and_then(glsl::source_text).value_or("");
    glsl::Lexer lexer(text);
    while (const glsl::Token line = lexer.next_line()) {
      if (line.kind == glsl::Token::Kind::directive) reader.read(tokens_of_directive(line));
    }
  }
  return reader.free_macros();
}

}  // namespace kiln::layer
