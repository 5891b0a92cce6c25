#include "tools/kiln/compile_output.hpp"

#include <algorithm>
#include <array>

#include "shadergen/base/error.hpp"
#include "shadergen/export/cpp_header.hpp"
#include "shadergen/export/cross.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::cli {
namespace {

struct FormNames {
  std::string_view name;
  std::string_view extension;
};

constexpr std::array<FormNames, 8> form_names{{{"spv", ".spv"},
                                               {"spvasm", ".spvasm"},
                                               {"c", ".spv"},
                                               {"num", ".spv"},
                                               {"essl", ".essl"},
                                               {"hlsl", ".hlsl"},
                                               {"msl", ".metal"},
                                               {"cpp", ".hpp"}}};

}  // namespace

Result<Form> form_named(std::string_view name) {
  const auto found = std::ranges::find(form_names, name, &FormNames::name);
  if (found != form_names.end()) return static_cast<Form>(found - form_names.begin());
  return fail("usage", "--emit takes " + std::string(form_help) + ", not \"" + std::string(name) + '"');
}

std::string_view extension_of(Form form) { return form_names[static_cast<std::size_t>(form)].extension; }

Result<std::string> in_form(Form form, const Shader& shader, std::string_view name,
                            const HeaderFlags& header) {
  switch (form) {
    case Form::spv:
      return std::string(spirv::to_bytes(shader.words));
    case Form::spvasm:
      return disassemble(shader.words);
    case Form::c:
      return '{' + word_list(shader.words, 4) + "}\n";
    case Form::num:
      return word_list(shader.words, 4) + '\n';
    case Form::essl:
      return cross_compile(shader, Language::essl);
    case Form::hlsl:
      return cross_compile(shader, Language::hlsl);
    case Form::msl:
      return cross_compile(shader, Language::msl);
    case Form::cpp:
      break;
  }
  CppHeader writer(header.outer_namespace, header.embed);
  writer.add_shader(name, shader);
  return writer.finish();
}

Result<void> check_not_among(const std::filesystem::path& output,
                             std::span<const std::filesystem::path> sources) {
  std::error_code absent;
  const auto is_output = [&](const std::filesystem::path& source) {
    return equivalent(source, output, absent);
  };
  if (!exists(output, absent) || std::ranges::none_of(sources, is_output)) return {};
  return fail("usage", "the output would overwrite the source file " + output.string());
}

}  // namespace kiln::cli
