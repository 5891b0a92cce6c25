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
  OutputFormat format;
};

constexpr std::array<FormNames, 8> form_names{{{"spv", ".spv", OutputFormat::spirv},
                                               {"spvasm", ".spvasm", OutputFormat::spirv_assembly},
                                               {"c", ".spv", OutputFormat::word_list},
                                               {"num", ".spv", OutputFormat::word_list},
                                               {"essl", ".essl", OutputFormat::glsl},
                                               {"hlsl", ".hlsl", OutputFormat::hlsl},
                                               {"msl", ".metal", OutputFormat::msl},
                                               {"cpp", ".hpp", OutputFormat::cpp_header}}};

std::string with_notice(std::string code) {
  // Nothing may come before GLSL ES's #version.
  code.insert(code.starts_with("#version") ? code.find('\n') + 1 : 0, generated_notice);
  return code;
}

}  // namespace

Result<Form> form_named(std::string_view name) {
  const auto found = std::ranges::find(form_names, name, &FormNames::name);
  if (found != form_names.end()) return static_cast<Form>(found - form_names.begin());
  return fail(codes::usage, "--emit takes " + std::string(form_help) + ", not \"" + std::string(name) + '"');
}

std::string_view extension_of(Form form) { return form_names[static_cast<std::size_t>(form)].extension; }

OutputFormat format_of(Form form) { return form_names[static_cast<std::size_t>(form)].format; }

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
      return cross_compile(shader, CrossLanguage::essl).map(with_notice);
    case Form::hlsl:
      return cross_compile(shader, CrossLanguage::hlsl).map(with_notice);
    case Form::msl:
      return cross_compile(shader, CrossLanguage::msl).map(with_notice);
    case Form::cpp:
      break;
  }
  CppHeader writer(header.outer_namespace, header.embed);
  writer.add_shader(name, shader);
  return writer.finish();
}

}  // namespace kiln::cli
