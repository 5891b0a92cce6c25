#include "engine/layer/sources/build_flags.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "engine/layer/sources/debug_origin.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/frontends/external/depfile.hpp"
#include "shadergen/pack/variants.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::layer {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_build_file_bytes = std::size_t{64} << 20;
/// For one source.
constexpr std::size_t max_flag_sets = 64;
constexpr std::size_t max_macro_values = 16;

bool mentions_shader_compiler(std::string_view text) {
  const std::string lower = lower_case(text);
  return std::ranges::any_of(std::array{"glsl", ".spv", "kiln compile"},
                             [&](const char* word) { return lower.find(word) != std::string::npos; });
}

/// Splits a line as shells do, near enough. An empty word stands for the end of a command.
std::vector<std::string> words_of_line(std::string_view line) {
  std::vector<std::string> words;
  std::string word;
  const auto end_word = [&] {
    if (word.ends_with(',')) word.pop_back();
    if (!word.empty()) words.push_back(std::exchange(word, {}));
  };
  char quote = 0;
  for (const char c : line) {
    if (quote != 0 ? c == quote : c == '"' || c == '\'') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0 || std::string_view(" \t\r&|;[]").find(c) == std::string_view::npos) {
      word += c == '\\' ? '/' : c;
    } else {
      end_word();
      if (c == '&' || c == '|' || c == ';') words.emplace_back();
    }
  }
  end_word();
  words.emplace_back();
  return words;
}

bool has_variable(std::string_view word) { return word.find_first_of("$%{") != std::string_view::npos; }

void add_flag_set(std::vector<ShaderSource>& sets, const ShaderSource& flags) {
  const auto is_same = [&](const ShaderSource& other) {
    return other.defines == flags.defines && other.include_dirs == flags.include_dirs &&
           other.preamble == flags.preamble && other.preamble_file == flags.preamble_file;
  };
  if (sets.size() < max_flag_sets && std::ranges::none_of(sets, is_same)) sets.push_back(flags);
}

/// `letter` is that of -D or -I.
void add_flag(char letter, const std::string& value, const fs::path& folder, ShaderSource& flags) {
  if (value.empty() || has_variable(value)) return;
  if (letter == 'D') {
    flags.defines.push_back(parse_define(value));
  } else {
    flags.include_dirs.push_back(platform::normal_path(platform::joined(folder, utf8_path(value))));
  }
}

}  // namespace

BuildFlags::BuildFlags(SourceTree& tree) : tree_(tree) {
  std::size_t bytes_left = max_build_file_bytes;
  for (const fs::path& file : tree.build_files()) {
    std::string text = read_file(file, bytes_left).value_or("");
    bytes_left -= std::min(bytes_left, text.size());
    if (lower_case_extension(file) == ".toml") {
      read_manifest(file, text);
    } else if (mentions_shader_compiler(text)) {
      read_script(file, std::move(text));
    }
  }
}

void BuildFlags::read_manifest(const fs::path& file, std::string_view text) {
  const Result<project::Description> manifest = project::parse_description(text, file);
  if (!manifest) return;
  ShaderSource flags;
  flags.include_dirs = manifest->build.include_dirs;
  add_flag_set(general_, flags);
  for (const project::BakeSource& source : project::sources_of(*manifest).sources) {
    const PackedShader& shader = source.record;
    if (!source.compiler.command.empty()) continue;
    flags.include_dirs = source.include_dirs;
    source.settings.copy_to(flags);
    for (const std::uint32_t variant :
         project::included_variants(shader.axes, source.exclusions, max_flag_sets)) {
      flags.defines = pack::defines_of(shader.axes, variant);
      flags.defines.insert(flags.defines.end(), shader.defines.begin(), shader.defines.end());
      add_flag_set(named_[platform::normal_path(source.file)], flags);
    }
    for (const VariantAxis& axis : shader.axes) {
      for (const std::optional<std::string>& value : axis.values)
        values_[axis.name].insert(value.value_or("1"));
    }
  }
}

void BuildFlags::read_script(const fs::path& file, std::string text) {
  std::erase(text, '\r');
  for (const std::string_view continuation : {"\\\n", "^\n", "$\n"}) {
    for (std::size_t at = 0; (at = text.find(continuation, at)) != std::string::npos;)
      text.replace(at, 2, "  ");
  }
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (line.find("-D") == std::string_view::npos && line.find("-I") == std::string_view::npos) continue;
    read_line(line, file.parent_path());
  }
}

void BuildFlags::read_line(std::string_view line, fs::path folder) {
  const std::vector<std::string> words = words_of_line(line);
  for (auto start = words.begin(); start != words.end();) {
    const auto end = std::find(start, words.end(), "");
    read_command({start, end}, folder);
    start = end + 1;
  }
}

void BuildFlags::read_command(std::span<const std::string> words, fs::path& folder) {
  if (words.size() == 2 && words[0] == "cd") folder /= utf8_path(words[1]);
  ShaderSource flags;
  SourceTree::Paths sources;
  bool compiles_shaders = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    compiles_shaders |= mentions_shader_compiler(word) || word.ends_with("kiln");
    if (word.starts_with("-D") || word.starts_with("-I")) {
      const std::string value = word.size() > 2 || at + 1 == words.size() ? word.substr(2) : words[++at];
      add_flag(word[1], value, folder, flags);
      continue;
    }
    // As in FLAGS="-DFOG -DLIGHTS=4".
    if (const std::size_t equals = word.find("=-"); equals != std::string::npos)
      read_line(std::string_view(word).substr(equals + 1), folder);
    for (fs::path& file :
         tree_.files_ending_like(platform::normal_path(platform::joined(folder, utf8_path(word))))) {
      if (std::ranges::binary_search(tree_.sources(), file)) sources.push_back(std::move(file));
    }
  }
  for (const Define& define : flags.defines) {
    if (std::set<std::string>& values = values_[define.name]; values.size() < max_macro_values)
      values.insert(define.value);
  }
  if (flags.defines.empty() && flags.include_dirs.empty()) return;
  for (const fs::path& source : sources) add_flag_set(named_[source], flags);
  if (sources.empty() && compiles_shaders) add_flag_set(general_, flags);
}

std::vector<ShaderSource> BuildFlags::named(const fs::path& file) const {
  const auto found = named_.find(file);
  std::vector<ShaderSource> ways = found != named_.end() ? found->second : std::vector<ShaderSource>();
  for (ShaderSource& way : ways) way.file = file;
  return ways;
}

std::vector<ShaderSource> BuildFlags::general(const fs::path& file) const {
  std::vector<ShaderSource> ways = general_;
  for (ShaderSource& way : ways) way.file = file;
  return ways;
}

std::vector<std::string> BuildFlags::values_of(const std::string& macro) const {
  const auto found = values_.find(macro);
  if (found == values_.end()) return {};
  return {found->second.begin(), found->second.end()};
}

std::vector<ShaderSource> sources_by_depfile(const fs::path& module_file, SourceTree& tree) {
  const Result<std::string> text = read_file(fs::path(module_file) += ".d").or_else([&](const Diagnostics&) {
    return read_file(fs::path(module_file).replace_extension(".d"));
  });
  const SourceTree::Paths read = parse_depfile(text.value_or(""));
  if (read.empty()) return {};
  // The paths start at the compiler's folder, which is not known.
  SourceTree::Paths include_dirs;
  for (const fs::path& include : std::span(read).subspan(1)) {
    const SourceTree::Paths files = tree.files_ending_like(platform::normal_path(include));
    if (files.size() == 1 && std::ranges::count(include_dirs, files[0].parent_path()) == 0)
      include_dirs.push_back(files[0].parent_path());
  }
  std::vector<ShaderSource> sources;
  for (const fs::path& file : tree.files_ending_like(platform::normal_path(read.front())))
    sources.emplace_back(file).include_dirs = include_dirs;
  return sources;
}

}  // namespace kiln::layer
