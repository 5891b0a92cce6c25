#include "tools/bench/reload/edits.hpp"

#include <array>
#include <regex>

#include <fmt/core.h>

#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "tools/bench/reload/bench.hpp"

namespace kiln::bench {
namespace {

constexpr int mark_digits = 6;

std::string marking_code(int mark, std::string_view position, std::string_view blue) {
  constexpr std::array steps{"mark * way.x + way.y", "mark * way.y - way.x", "abs(mark) * way.x",
                             "max(mark, way.y) - way.x"};
  std::string code = fmt::format("vec2 way = normalize({}); float mark = way.x * way.x; ", position);
  for (int digit = 0; digit < mark_digits; ++digit)
    code += fmt::format("mark = {}; ", steps[mark >> 2 * digit & 3]);
  return code + fmt::format("{} += mark / 256.0;", blue);
}

std::string with_main_marked(const std::string& source, int mark, std::string_view blue) {
  static const std::regex main(R"(void\s+main\s*\()");
  return std::regex_replace(source, main, "void user_main(") +
         fmt::format("\nvoid main() {{ user_main(); {} }}\n", marking_code(mark, "gl_FragCoord.xy", blue));
}

int next_mark() {
  static int last = 0;
  return ++last;
}

/// Of the token at the start of the text. A comment is one, and so is what holds numbers that nobody tunes.
std::size_t token_length(std::string_view text) {
  const auto through = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size()) + end.size();
  };
  if (text.starts_with("/*")) return through("*/");
  if (text.starts_with("layout")) return through(")");
  for (const std::string_view start : {"//", "#version", "#line", "#pragma"}) {
    if (text.starts_with(start)) return through("\n");
  }
  const bool is_number = is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]));
  std::size_t length = 0;
  for (char last = 0; length < text.size(); last = text[length++]) {
    const char next = text[length];
    const bool is_sign = (next == '-' || next == '+') && (last == 'e' || last == 'E');
    const bool goes_on = is_word_character(next) || (is_number && (next == '.' || is_sign));
    if (!goes_on) break;
  }
  return std::max<std::size_t>(length, 1);
}

std::vector<std::string_view> literals_in(std::string_view text) {
  std::vector<std::string_view> literals;
  // Flipping any other boolean, such as a loop's flag, could make the shader endless.
  bool is_declaration = false;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, token_length(text));
    text.remove_prefix(token.size());
    if (token == "bool" || token == "define") is_declaration = true;
    if (token == "\n" || token == ";") is_declaration = false;
    const bool is_number = is_digit(token[0]) || (token[0] == '.' && token.size() > 1);
    if (is_number || (is_declaration && (token == "true" || token == "false"))) literals.push_back(token);
  }
  return literals;
}

std::string with_nudged(const std::string& text, std::string_view literal) {
  return std::string(text).replace(literal.data() - text.data(), literal.size(), nudged(literal));
}

}  // namespace

std::string nudged(std::string_view literal) {
  if (literal == "true" || literal == "false") return literal == "true" ? "false" : "true";
  const std::string digits(literal);
  char* suffix = nullptr;
  if (digits.starts_with("0x") || digits.find_first_of(".eE") == std::string::npos) {
    const std::uint64_t value = std::strtoull(digits.c_str(), &suffix, 0);
    return std::to_string(value + 1) + suffix;
  }
  const double value = std::strtod(digits.c_str(), &suffix);
  return fmt::format("{:#.6g}{}", value == 0 ? 0.01 : value * 1.01, suffix);
}

std::string with_mark(std::string source, int mark) {
  for (std::size_t at = 0; (at = source.find("mainImage", at)) != std::string::npos;)
    source.replace(at, 4, "user");
  return source + fmt::format("\nvoid mainImage(out vec4 c, in vec2 p) {{ userImage(c, p); {} }}\n",
                              marking_code(mark, "p", "c.b"));
}

std::string with_number_edited(std::string source, std::mt19937& random) {
  const std::vector<std::string_view> literals = literals_in(source);
  if (literals.empty()) return source;
  return with_nudged(source, literals[random() % literals.size()]);
}

void Edit::save() const { must(write_file(file, text)); }

ShaderCopy::ShaderCopy(const std::filesystem::path& original, const std::filesystem::path& folder) {
  Compilation compilation = compile(original);
  const Shader shader = must(std::move(compilation.shader));
  if (shader.reflection.outputs.empty()) throw std::runtime_error("it has no output");
  is_shadertoy_ = shader.upside_down;
  blue_ = shader.reflection.outputs.front().name + ".b";
  mark_ = next_mark();
  for (const std::filesystem::path& file : compilation.dependencies) {
    const std::filesystem::path name = file.lexically_relative(original.parent_path());
    if (name.empty() || *name.begin() == "..")
      throw std::runtime_error("it includes a file outside its folder");
    files_.push_back({folder / name, must(read_file(file))});
    must(make_folder_for(files_.back().file));
    marked(files_.size() - 1).save();
  }
}

Edit ShaderCopy::structural_edit() {
  mark_ = next_mark();
  return marked(0);
}

std::optional<Edit> ShaderCopy::number_edit(std::mt19937& random) {
  constexpr std::size_t most_attempts = 200;
  const std::vector<std::uint32_t> before = must(compiled()).words;
  const std::vector<Edit> originals = files_;
  std::vector<std::pair<std::size_t, std::string_view>> literals;
  for (std::size_t file = 0; file < originals.size(); ++file) {
    for (const std::string_view literal : literals_in(originals[file].text))
      literals.emplace_back(file, literal);
  }
  std::ranges::shuffle(literals, random);
  literals.resize(std::min(literals.size(), most_attempts));
  for (const auto& [file, literal] : literals) {
    files_[file].text = with_nudged(originals[file].text, literal);
    if (const Result<Shader> after = compiled(); after && after->words != before) return marked(file);
    files_[file] = originals[file];
  }
  return std::nullopt;
}

Edit ShaderCopy::marked(std::size_t file) const {
  const Edit& plain = files_[file];
  if (file != 0) return plain;
  return {plain.file,
          is_shadertoy_ ? with_mark(plain.text, mark_) : with_main_marked(plain.text, mark_, blue_)};
}

/// From memory, and without the mark.
Result<Shader> ShaderCopy::compiled() const {
  const auto read = [&](const std::filesystem::path& file) -> Result<std::string> {
    const auto found = std::ranges::find(files_, file, &Edit::file);
    return found != files_.end() ? found->text : read_file(file);
  };
  return compile(file(), {.read_file = read}).shader;
}

}  // namespace kiln::bench
