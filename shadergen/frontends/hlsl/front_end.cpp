#include "shadergen/frontends/hlsl/front_end.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/dependencies.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/external/external.hpp"
#include "shadergen/frontends/glsl/outline.hpp"
#include "shadergen/frontends/hlsl/command_line.hpp"
#include "shadergen/frontends/hlsl/names.hpp"
#include "shadergen/spirv/merge.hpp"

namespace kiln::hlsl {
namespace {

/// A project has one preamble for all its shaders, and one with a #version line can only be GLSL.
CompileOptions without_glsl_preamble(CompileOptions options, Compilation& record) {
  const auto is_glsl = [](std::string_view text) {
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    return static_cast<bool>(glsl::outline_of(text).version);
  };
  if (is_glsl(options.preamble)) options.preamble.clear();
  if (!options.preamble_file.empty() &&
      is_glsl(read_and_record(options.preamble_file, options, record).value_or("")))
    options.preamble_file.clear();
  return options;
}

std::string_view how_to_install(SourceLanguage language) {
  return language == SourceLanguage::slang
             ? "; Slang needs slangc, from the Vulkan SDK or github.com/shader-slang/slang/releases"
             : "; HLSL needs dxc, from the Vulkan SDK or github.com/microsoft/DirectXShaderCompiler/releases";
}

class Translator {
 public:
  Translator(SourceLanguage language, const CompileOptions& options, const Workspace& workspace,
             std::filesystem::path scratch)
      : language_(language), options_(options), workspace_(workspace), scratch_(std::move(scratch)) {}

  /// DXC takes one entry point at a time, so each is compiled alone, and the modules are merged.
  Result<Draft> compile(std::vector<EntryPoint> entry_points) {
    leave_to_library(entry_points);
    Draft whole;
    std::vector<spirv::Module> modules;
    for (const EntryPoint& entry_point : entry_points) {
      KILN_TRY(Draft part, run(&entry_point));
      KILN_TRY(modules.emplace_back(), spirv::parse(part.words));
      for (Diagnostic& warning : part.warnings) {
        if (std::ranges::count(whole.warnings, warning) == 0) whole.warnings.push_back(std::move(warning));
      }
    }
    KILN_TRY(spirv::Module module, modules.size() == 1 ? std::move(modules[0]) : spirv::merge(modules));
    restore_file_names(module);
    whole.words = module.words();
    return whole;
  }

  /// A slip in the source can hide its entry points, and then the compiler knows better what is wrong.
  Diagnostics explain(Diagnostics not_found) {
    Result<Draft> checked = run(nullptr);
    const bool knows_better =
        !checked && (has_code(checked.error(), codes::compiler_missing) || checked.error().front().line != 0);
    return knows_better ? std::move(checked.error()) : std::move(not_found);
  }

 private:
  /// One run makes a library, so it stands for all the entry points that are in it.
  void leave_to_library(std::vector<EntryPoint>& entry_points) const {
    const auto first = std::ranges::find_if(
        entry_points, [&](const EntryPoint& entry_point) { return needs_library(language_, entry_point); });
    if (first == entry_points.end()) return;
    EntryPoint library = *first;
    std::erase_if(entry_points, [&](const EntryPoint& entry_point) {
      return entry_point.is_exported || needs_library(language_, entry_point);
    });
    entry_points.insert(entry_points.begin(), std::move(library));
  }

  Result<Draft> run(const EntryPoint* entry_point) {
    const std::filesystem::path output = scratch_ / utf8_path(std::to_string(runs_++) + ".spv");
    Result<Draft> draft = run_to_draft(
        {command_line(language_, entry_point, options_, workspace_, output), workspace_.folder()}, output);
    for (Diagnostic& message : draft ? draft->warnings : draft.error()) {
      if (!message.file.empty()) message.file = workspace_.users_name(message.file);
      if (message.code == codes::compiler_missing) message.message += how_to_install(language_);
    }
    return draft;
  }

  void restore_file_names(spirv::Module& module) const {
    spirv::Code renamed;
    for (const spirv::Instruction instruction : module[spirv::Section::sources]) {
      if (instruction.op() == spirv::Op::String) {
        renamed.emit(spirv::Op::String, instruction[1],
                     std::string_view(workspace_.users_name(instruction.string(2))));
      } else {
        renamed.append(instruction.words());
      }
    }
    module[spirv::Section::sources] = std::move(renamed);
  }

  SourceLanguage language_;
  const CompileOptions& options_;
  const Workspace& workspace_;
  std::filesystem::path scratch_;
  int runs_ = 0;
};

}  // namespace

Result<Draft> translate(const std::filesystem::path& file, const std::string& bytes,
                        const CompileOptions& options, Compilation& record) {
  const CompileOptions fitted = without_glsl_preamble(options, record);
  KILN_TRY(const InputFiles inputs, read_input_files({file, bytes}, fitted, record));
  Result<std::vector<EntryPoint>> entry_points = find_entry_points(file, bytes, fitted);
  // A fault with a place is in the text, and needs no second opinion.
  if (!entry_points && !entry_points.error().front().file.empty()) return errors_of(entry_points);

  KILN_TRY(const platform::TemporaryFolder scratch, make_scratch_folder());
  KILN_TRY(const Workspace workspace, Workspace::make(inputs, scratch.path()));
  Translator translator(language_of(file, options.language), fitted, workspace, scratch.path());
  if (!entry_points) return tl::unexpected(translator.explain(std::move(entry_points.error())));
  KILN_TRY(Draft draft, translator.compile(std::move(*entry_points)));
  draft.inputs_known = inputs.is_complete && workspace.still_holds(inputs);
  return draft;
}

Result<std::vector<EntryPoint>> entry_points_in(const std::filesystem::path& file,
                                                const CompileOptions& options) {
  Compilation unrecorded;
  KILN_TRY(std::string bytes, read_and_record(file, options, unrecorded));
  return find_entry_points(file, std::move(bytes), without_glsl_preamble(options, unrecorded));
}

}  // namespace kiln::hlsl
