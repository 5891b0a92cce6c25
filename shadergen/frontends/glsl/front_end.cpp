#include "shadergen/frontends/glsl/front_end.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shadergen/base/try.hpp"
#include "shadergen/frontends/dialects/shadertoy.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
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

bool any_file_has(const Sources& sources, bool Outline::* fact) {
  return std::ranges::any_of(sources.files(), [&](const SourceFile& file) { return file.outline.*fact; });
}

/// As in glslc, an option beats `#pragma shader_stage`, which beats the extension.
Result<std::optional<Stage>> choose_stage(const Input& input, const CompileOptions& options) {
  if (options.stage) return options.stage;
  const SourceFile& main = input.sources.main();
  std::string name = main.outline.stage_name;
  bool has_pragma = static_cast<bool>(main.outline.pragma_stage);
  const std::optional<Stage> by_extension = stage_of_file(main.path.filename().string());
  const bool may_be_included = !has_pragma && !by_extension && main.outline.has_includes &&
                               main.outline.version && !main.outline.has_main_image;
  if (main.outline.pragma_stage.conditional || may_be_included) {
    Result<std::string> text = preprocess(input, Dialect::vulkan);
    if (!text) return errors_of(text);
    const Outline expanded = outline_of(*text);
    name = expanded.stage_name;
    has_pragma = static_cast<bool>(expanded.pragma_stage);
  }
  if (!has_pragma) return by_extension;
  if (const std::optional<Stage> stage = stage_named(name)) return stage;
  return fail(
      "unknown-stage",
      fmt::format("#pragma shader_stage names no stage: \"{}\" is not vertex, fragment, compute or the like",
                  name),
      main.path.string(), main.outline.pragma_stage.line);
}

tl::unexpected<Diagnostics> no_stage(const SourceFile& main) {
  if (main.outline.version || main.outline.has_main) {
    return fail("unknown-stage",
                "cannot tell the shader's stage: use an extension such as .vert, .frag or .comp, or add "
                "#pragma shader_stage(...)",
                main.path.string());
  }
  return fail(
      "not-a-shader",
      "not a shader: expected GLSL (.vert, .frag, .comp and so on), a Shadertoy shader with mainImage, "
      "or SPIR-V",
      main.path.string());
}

tl::unexpected<Diagnostics> no_version(const SourceFile& main) {
  return fail("glsl-no-version", "the shader has no #version line; start it with one, such as #version 450",
              main.path.string(), 1);
}

Result<Input> users_input(Sources& sources, const std::filesystem::path& file, std::string bytes) {
  const CompileOptions& options = sources.options();
  KILN_CHECK(sources.set_main(file, std::move(bytes)));
  if (!options.glsl.version.empty()) {
    KILN_CHECK(parse_language_version(options.glsl.version));
  }
  KILN_TRY(std::string defines, define_directives(options.defines));
  return Input{
      .sources = sources, .text = sources.main().text, .preamble = std::move(defines), .is_users = true};
}

}  // namespace

Result<std::string> define_directives(std::span<const Define> defines) {
  const auto macro_name = [](const Define& define) {
    return std::string_view(define.name).substr(0, define.name.find('('));
  };
  std::string text;
  for (auto define = defines.begin(); define != defines.end(); ++define) {
    if (!is_macro_head(define->name)) {
      return fail("bad-define",
                  fmt::format("cannot define \"{}\": that is not a macro's name", define->name));
    }
    if (!stays_on_its_line(define->value)) {
      return fail("bad-define",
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

Result<Translation> compile_source(const std::filesystem::path& file, std::string bytes,
                                   const CompileOptions& options, Compilation& record) {
  Sources sources(options, record);
  KILN_TRY(Input input, users_input(sources, file, std::move(bytes)));
  const SourceFile& main = sources.main();
  if (main.outline.is_blank)
    return fail("source-empty", "the file is empty: it holds no code", file.string(), 1);

  Result<std::optional<Stage>> stage = choose_stage(input, options);
  if (!stage) return errors_of(stage);
  input.stage = stage->value_or(Stage::fragment);
  const bool may_be_toy =
      input.stage == Stage::fragment && (main.outline.has_main_image || main.outline.has_includes);

  if (*stage && (main.outline.version || !options.glsl.version.empty())) {
    if (may_be_toy && !main.outline.has_main && !main.outline.has_includes) {
      return compile_shadertoy(input, options.target);
    }
    // Either main or mainImage may come from an include, which only compiling shows.
    Result<Translation> translation = translate(input, options.target);
    const bool is_toy = !translation && may_be_toy && !any_file_has(sources, &Outline::has_main) &&
                        any_file_has(sources, &Outline::has_main_image);
    return is_toy ? compile_shadertoy(input, options.target) : std::move(translation);
  }
  if (may_be_toy) {
    Result<Translation> translation = compile_shadertoy(input, options.target);
    const bool undecided = sources.include_error() && !main.outline.has_main;
    if (undecided || any_file_has(sources, &Outline::has_main_image)) return translation;
  }
  return *stage ? no_version(main) : no_stage(main);
}

Result<Expansion> expand_source(const std::filesystem::path& file, std::string bytes,
                                const CompileOptions& options, Compilation& record) {
  Sources sources(options, record);
  KILN_TRY(Input input, users_input(sources, file, std::move(bytes)));
  // Newer glslang predefines a macro for the stage.
  KILN_TRY(const std::optional<Stage> stage, choose_stage(input, options));
  input.stage = stage.value_or(Stage::fragment);
  Expansion expansion;
  KILN_TRY(expansion.text, preprocess(input, Dialect::vulkan));
  for (const SourceFile& source : sources.files()) expansion.files.push_back(source.path);
  expansion.decides_code = sources.main().outline.version && !any_file_has(sources, &Outline::has_main_image);
  return expansion;
}

std::string with_paths(const Expansion& expansion) {
  std::string text = expansion.text;
  // The preamble, which turns includes on, comes out ahead of the main file's first line.
  const std::size_t body = text.find('\n') + 1;
  text.insert(body, "#line 1 \"@0\"\n");
  if (const Directive version = outline_of(text).version) {
    const std::string directive = text.substr(version.offset, version.size);
    text.erase(version.offset, version.size).insert(0, directive + '\n');
  }
  for (std::size_t index = 0; index < expansion.files.size(); ++index) {
    const std::string label = fmt::format("\"@{}\"", index);
    std::string path = expansion.files[index].string();
    std::ranges::replace_if(
        path, [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; }, '?');
    for (std::size_t at = text.find(label); at != std::string::npos;
         at = text.find(label, at + path.size() + 2))
      text.replace(at + 1, label.size() - 2, path);
  }
  return text;
}

}  // namespace kiln::glsl
