#include "shadergen/frontends/glsl/front_end.hpp"

#include <algorithm>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/excerpt.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/printer.hpp"
#include "shadergen/frontends/glsl/stages.hpp"

namespace kiln::glsl {
namespace {

/// NAME, or NAME(A, B) for a macro with parameters.
bool is_macro_head(std::string_view head) {
  const std::string_view name = head.substr(0, head.find('('));
  if (name.empty() || is_digit(name[0]) || !std::ranges::all_of(name, is_word_character)) return false;
  if (name == head) return true;
  return head.ends_with(')') &&
         std::ranges::all_of(head.substr(name.size() + 1, head.size() - name.size() - 2),
                             [](char c) { return is_word_character(c) || c == ',' || c == ' '; });
}

bool stays_on_its_line(std::string_view value) {
  if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos) return false;
  const std::string probe = fmt::format("#{}\nnext", value);
  return Lexer(probe).next().text.size() == value.size() + 1;
}

/// As in glslc, an option beats `#pragma shader_stage`, which beats the extension.
Result<std::optional<Stage>> choose_stage(const Input& input, const CompileOptions& options) {
  if (options.stage) return options.stage;
  const SourceFile& main = input.sources.main();
  const Outline& outline = input.sources.outline();
  std::string name = outline.stage_name;
  bool has_pragma = static_cast<bool>(outline.pragma_stage);
  const std::optional<Stage> by_extension = stage_of_file(to_utf8(main.path.filename()));
  const bool may_be_included = !has_pragma && !by_extension &&
                               (outline.has_includes || input.sources.preamble_count() != 0) &&
                               !input.sources.version().text.empty() && !outline.has_main_image;
  if (outline.pragma_stage.conditional || may_be_included) {
    KILN_TRY(const TokenStream stream, preprocess(input, Dialect::vulkan));
    const Outline expanded = outline_of(print_with_lines(stream));
    name = expanded.stage_name;
    has_pragma = static_cast<bool>(expanded.pragma_stage);
  }
  if (!has_pragma && !by_extension && options.language != kiln::SourceLanguage::vulkan &&
      !outline.has_main_image)
    return stage_of_opengl_file(to_utf8(main.path.filename()));
  if (!has_pragma) return by_extension;
  if (const std::optional<Stage> stage = stage_named(name)) return stage;
  Diagnostic error{
      Severity::error, codes::unknown_stage,
      fmt::format("#pragma shader_stage names no stage: \"{}\" is not vertex, fragment, compute or the like",
                  name),
      to_utf8(main.path), outline.pragma_stage.line};
  const std::string_view line = line_at(main.text, error.line);
  if (const std::size_t at = line.find(name, line.find('(')); error.line != 0 && at != line.npos)
    mark_word(error, line, at);
  return tl::unexpected(Diagnostics{std::move(error)});
}

}  // namespace

Result<std::string> define_directives(std::span<const Define> defines) {
  const auto macro_name = [](const Define& define) {
    return std::string_view(define.name).substr(0, define.name.find('('));
  };
  std::string text;
  for (auto define = defines.begin(); define != defines.end(); ++define) {
    if (!is_macro_head(define->name)) {
      return fail(codes::bad_define,
                  fmt::format("cannot define \"{}\": that is not a macro's name", define->name));
    }
    if (!stays_on_its_line(define->value)) {
      return fail(codes::bad_define,
                  fmt::format("cannot define {}: its value has a line break, an open comment or a "
                              "final backslash",
                              define->name));
    }
    const bool overridden =
        std::ranges::find(define + 1, defines.end(), macro_name(*define), macro_name) != defines.end();
    if (!overridden) text += fmt::format("#define {} {}\n", define->name, define->value);
  }
  return text;
}

Result<Input> open_source(Sources& sources, const std::filesystem::path& file, std::string bytes) {
  const CompileOptions& options = sources.options();
  KILN_CHECK(sources.set_main(file, std::move(bytes)));
  KILN_CHECK(sources.add_preamble());
  if (!options.glsl.version.empty()) {
    KILN_CHECK(parse_language_version(options.glsl.version));
  }
  KILN_TRY(std::string defines, define_directives(options.defines));
  Input input{.sources = sources, .defines = std::move(defines)};
  KILN_TRY(const std::optional<Stage> stage, choose_stage(input, options));
  input.stage = stage.value_or(Stage::fragment);
  input.has_stage = stage.has_value();
  return input;
}

Result<Expansion> expand_source(const std::filesystem::path& file, std::string bytes,
                                const CompileOptions& options, Compilation& record) {
  Sources sources(options, record);
  KILN_TRY(const Input input, open_source(sources, file, std::move(bytes)));
  const bool is_opengl = options.language == kiln::SourceLanguage::opengl;
  KILN_TRY(const TokenStream stream, preprocess(input, is_opengl ? Dialect::opengl : Dialect::vulkan));
  return Expansion{print_with_lines(stream), !is_opengl && !sources.version().text.empty() &&
                                                 !sources.any_file_has(&Outline::has_main_image)};
}

}  // namespace kiln::glsl
