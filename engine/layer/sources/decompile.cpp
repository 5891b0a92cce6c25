#include "engine/layer/sources/decompile.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spirv_glsl.hpp>

#include "engine/layer/sources/fold_bitcasts.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"
#include "shadergen/frontends/glsl/stages.hpp"
#include "shadergen/passes/finish.hpp"
#include "shadergen/passes/optimize/strip.hpp"
#include "shadergen/spirv/index.hpp"
#include "shadergen/spirv/stages.hpp"

namespace kiln::layer {
namespace {

/// An execution mode and its operands.
using Mode = std::vector<spirv::Word>;

/// What a pipeline can tell of a module from outside.
struct Outside {
  Reflection reflection;
  std::set<Mode> modes;
  /// Each captured output's buffer, stride and offset.
  std::set<std::array<spirv::Word, 3>> captures;
};

/// Modes that the code or the workgroup's size implies.
bool is_implied(spirv::ExecutionMode mode) {
  using enum spirv::ExecutionMode;
  return mode == LocalSize || mode == LocalSizeId || mode == DepthReplacing ||
         mode == StencilRefReplacingEXT || mode == Xfb;
}

void add_captures(const spirv::Index& index, spirv::Id variable, Outside& outside) {
  using spirv::Decoration;
  const spirv::Id block = index.without_arrays(index.pointee_of(variable));
  const auto value_of = [&](Decoration decoration, spirv::Word member) {
    return index.decoration_value(variable, decoration)
        .value_or(index.decoration_value(block, decoration, member).value_or(0));
  };
  for (const spirv::Id target : {variable, block}) {
    index.for_each_annotation(target, [&](const spirv::Annotation& annotation) {
      if (annotation.decoration != Decoration::Offset) return;
      outside.captures.insert({value_of(Decoration::XfbBuffer, annotation.member),
                               value_of(Decoration::XfbStride, annotation.member), annotation.parameters[0]});
    });
  }
}

Result<Outside> outside_of(spirv::Words words, Stage stage, const std::string& entry_point) {
  Outside outside;
  KILN_TRY(outside.reflection, reflect(words, {.entry_point = entry_point, .stage = stage}));
  KILN_TRY(const spirv::Module module, spirv::parse(words));
  const spirv::Index index(module);
  for (const spirv::Instruction instruction : module[spirv::Section::entry_points]) {
    const spirv::EntryPoint entry(instruction);
    if (entry.name != entry_point || spirv::stage_of_model(entry.model) != stage) continue;
    for (const spirv::Instruction mode : module[spirv::Section::execution_modes]) {
      if (mode[1] == entry.function && !is_implied(mode.as<spirv::ExecutionMode>(2)))
        outside.modes.emplace(mode.words(2).begin(), mode.words(2).end());
    }
    for (const spirv::Id variable : entry.interface) {
      if (index.storage_of(variable) == spirv::StorageClass::Output) add_captures(index, variable, outside);
    }
  }
  return outside;
}

/// SPIRV-Cross would call a nameless variable "_21", and put "_RESERVED_IDENTIFIER_FIXUP_" before a reserved
/// name.
void name_variables(spirv_cross::CompilerGLSL& compiler) {
  for (const spirv_cross::VariableID variable : compiler.get_active_interface_variables()) {
    if (compiler.has_decoration(variable, spv::DecorationBuiltIn)) continue;
    std::string name = compiler.get_name(variable);
    const spv::StorageClass storage = compiler.get_storage_class(variable);
    const auto number = [&](spv::Decoration decoration) {
      return compiler.get_decoration(variable, decoration);
    };
    if (compiler.has_decoration(variable, spv::DecorationLocation)) {
      if (name.starts_with("gl_")) name.erase(0, 3);
      if (name.empty())
        name = fmt::format("{}_{}", storage == spv::StorageClassOutput ? "out" : "in",
                           number(spv::DecorationLocation));
    } else if (name.empty() && compiler.has_decoration(variable, spv::DecorationBinding)) {
      name = fmt::format("set{}_binding{}", number(spv::DecorationDescriptorSet),
                         number(spv::DecorationBinding));
    } else if (name.empty() && storage == spv::StorageClassPushConstant) {
      name = "push";
    }
    if (!name.empty()) compiler.set_name(variable, name);
  }
}

/// SPIRV-Cross spells 0.2 as 0.20000000298023223876953125.
std::string with_short_numbers(std::string_view text) {
  std::string shortened;
  std::size_t copied = 0;
  glsl::Lexer lexer(text);
  while (const glsl::Token token = lexer.next()) {
    const bool is_float =
        token.kind == glsl::Token::Kind::number && token.text.find('.') != std::string_view::npos;
    const std::optional<float> number = is_float ? parse_number<float>(token.text) : std::nullopt;
    if (!number) continue;
    const std::string digits = fmt::format("{}", *number);
    const auto start = static_cast<std::size_t>(token.text.data() - text.data());
    shortened.append(text.substr(copied, start - copied)) +=
        digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
    copied = start + token.text.size();
  }
  return shortened.append(text.substr(copied));
}

/// `stated_modes` are written as SPIR-V has them, for want of a way to say them in this stage's GLSL.
Result<std::string> to_glsl(const ModuleDesc& module, const std::set<Mode>& stated_modes) {
  try {
    spirv_cross::CompilerGLSL compiler(module.words);
    for (const spirv_cross::EntryPoint& entry : compiler.get_entry_points_and_stages()) {
      if (entry.name == module.entry_point &&
          spirv::stage_of_model(static_cast<spirv::ExecutionModel>(entry.execution_model)) == module.stage)
        compiler.set_entry_point(entry.name, entry.execution_model);
    }
    spirv_cross::CompilerGLSL::Options options;
    options.version = 460;
    options.vulkan_semantics = true;
    compiler.set_common_options(options);
    name_variables(compiler);
    if (!stated_modes.empty()) compiler.require_extension("GL_EXT_spirv_intrinsics");
    for (const Mode& mode : stated_modes) {
      compiler.add_header_line(fmt::format("spirv_execution_mode({});  // {}", fmt::join(mode, ", "),
                                           spirv::name_of(spirv::OperandKind::ExecutionMode, mode[0])));
    }
    const std::string text = compiler.compile();
    // Where it has no translation, it carries on with this mark.
    if (const std::size_t mark = text.find("// unimplemented "); mark != std::string::npos)
      return fail(codes::cross_compile, "SPIRV-Cross cannot decompile it: " +
                                            text.substr(mark + 3, text.find('\n', mark) - mark - 3));
    return with_short_numbers(text);
  } catch (const std::exception& error) {
    return fail(codes::cross_compile, fmt::format("SPIRV-Cross cannot decompile it: {}", error.what()));
  }
}

std::string first_error(const Diagnostics& errors) {
  const std::string& message = std::ranges::find(errors, Severity::error, &Diagnostic::severity)->message;
  return message.substr(0, message.find('\n'));
}

Result<Outside> compile_back(const std::string& text, Stage stage) {
  const CompileOptions options{.stage = stage,
                               .read_file = [&](const std::filesystem::path&) { return text; }};
  const Result<Shader> shader = compile("decompiled.glsl", options).shader;
  if (shader) return outside_of(shader->words, stage, "main");
  return fail(codes::cross_compile,
              "its GLSL from SPIRV-Cross does not compile: " + first_error(shader.error()));
}

/// Empty if a pipeline cannot tell them apart. Inputs and resources that the code never uses may go.
std::string first_difference(const Outside& original, const Outside& made) {
  const Reflection& before = original.reflection;
  const Reflection& after = made.reflection;
  for (const Binding& binding : before.bindings) {
    const auto is_same = [&](const Binding& other) {
      return other.set == binding.set && other.binding == binding.binding && other.type == binding.type;
    };
    if (binding.used && std::ranges::none_of(after.bindings, is_same))
      return fmt::format("binding {} of set {}", binding.binding, binding.set);
  }
  for (const InterfaceVariable& output : before.outputs) {
    const auto is_same = [&](const InterfaceVariable& other) {
      return other.location == output.location && other.component == output.component;
    };
    if (output.location && std::ranges::none_of(after.outputs, is_same))
      return fmt::format("the output at location {}", *output.location);
  }
  for (const SpecConstant& constant : after.spec_constants) {
    const auto same = std::ranges::find(before.spec_constants, constant.id, &SpecConstant::id);
    if (same == before.spec_constants.end() || same->default_bits != constant.default_bits)
      return fmt::format("specialization constant {}", constant.id);
  }
  if (before.workgroup_size != after.workgroup_size) return "the workgroup's size";
  if (original.captures != made.captures) return "transform feedback";
  std::vector<Mode> unshared;
  std::ranges::set_symmetric_difference(original.modes, made.modes, std::back_inserter(unshared));
  // glslang states the default.
  std::erase(unshared, Mode{spirv::word(spirv::ExecutionMode::Invocations), 1});
  if (unshared.empty()) return {};
  return "the execution mode " + spirv::name_of(spirv::OperandKind::ExecutionMode, unshared[0][0]);
}

Result<std::string> checked_glsl(const ModuleDesc& module) {
  KILN_TRY(const Outside original, outside_of(module.words, module.stage, module.entry_point));
  KILN_TRY(std::string text, to_glsl(module, {}));
  KILN_TRY(Outside made, compile_back(text, module.stage));

  std::set<Mode> lost;
  std::ranges::set_difference(original.modes, made.modes, std::inserter(lost, lost.end()));
  if (!lost.empty()) {
    KILN_TRY(text, to_glsl(module, lost));
    KILN_TRY(made, compile_back(text, module.stage));
  }
  const std::string difference = first_difference(original, made);
  if (difference.empty()) return text;
  return fail(codes::cross_compile, "its GLSL from SPIRV-Cross would change " + difference);
}

}  // namespace

Result<std::string> decompile(ModuleDesc module) {
  // SPIRV-Cross trusts its input, and a crash here would be the program's. So the module is repaired and
  // validated.
  Result<Shader> legal = finish(module.words, {.scalar_block_layout = true}, {.reflect = false});
  if (!legal) return fail(codes::cross_compile, "it is not valid SPIR-V: " + first_error(legal.error()));
  module.words = with_bitcasts_folded(without_debug_text(legal->words, true));
  if (Result<std::string> text = checked_glsl(module)) return text;
  // Another language's name may be a keyword that SPIRV-Cross does not know of, such as "sampler".
  module.words = without_debug_text(module.words);
  return checked_glsl(module);
}

}  // namespace kiln::layer
