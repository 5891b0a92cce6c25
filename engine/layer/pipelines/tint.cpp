#include "engine/layer/pipelines/tint.hpp"

#include <bit>

#include "shadergen/spirv/rewriter.hpp"

namespace kiln::layer {
namespace {

using namespace spirv;

void mix_with_magenta(const Index& index, Rewriter& rewriter, const Rewriter::Place& place, Id output) {
  constexpr float strength = 0.75F;
  constexpr std::array magenta{1.0F, 0.0F, 1.0F};
  const Id type = index.pointee_of(output);
  const Instruction scalar = index.scalar_of(type);
  if (!scalar || scalar.op() != Op::TypeFloat || scalar[2] != 32) return;
  const Id number = scalar[1];
  const auto constant = [&](float value) { return rewriter.constant(number, std::bit_cast<Word>(value)); };
  const Word first = index.decoration_value(output, Decoration::Component).value_or(0);
  const Word length = type == number ? 1 : index.definition(type)[3];

  Id colour = place.value(Op::Load, type, output);
  for (Word at = 0; at < length && first + at < magenta.size(); ++at) {
    Id channel = type == number ? colour : place.value(Op::CompositeExtract, number, colour, at);
    channel = place.value(Op::FMul, number, channel, constant(1 - strength));
    channel = place.value(Op::FAdd, number, channel, constant(strength * magenta[first + at]));
    colour = type == number ? channel : place.value(Op::CompositeInsert, type, channel, colour, at);
  }
  place.emit(Op::Store, output, colour);
}

Result<std::vector<Word>> tinted_code(const StageOverride& code) {
  KILN_TRY(spirv::Module module, parse(code.words));
  const Index index(module);
  Rewriter rewriter(module, index);
  for (const Instruction instruction : module[Section::entry_points]) {
    const EntryPoint entry(instruction);
    const Function* function = index.function(entry.function);
    if (entry.model != ExecutionModel::Fragment || entry.name != code.entry_point || function == nullptr)
      continue;
    for (const Block& block : function->blocks) {
      if (block.terminator.op() != Op::Return) continue;
      for (const Id variable : entry.interface) {
        if (index.storage_of(variable) == StorageClass::Output &&
            index.has_decoration(variable, Decoration::Location))
          mix_with_magenta(index, rewriter, rewriter.before(block.terminator), variable);
      }
    }
  }
  rewriter.commit();
  return module.words();
}

}  // namespace

bool can_tint(const ProgramPipeline& pipeline) {
  return pipeline.refusal.empty() && !pipeline.stages.empty() &&
         pipeline.stages.back().stage == Stage::fragment;
}

Result<std::shared_ptr<const Replacement>> build_tinted(const Next& next, const ProgramPipeline& pipeline,
                                                        std::shared_ptr<const Replacement> edited) {
  StageOverrides overrides = edited ? edited->overrides : StageOverrides(pipeline.stages.size());
  std::optional<StageOverride>& fragment = overrides.back();
  if (!fragment) {
    const layer::Module& own = *pipeline.stages.back().module;
    fragment = {.words = own.code->words, .entry_point = own.entry_point};
  }
  KILN_TRY(fragment->words, tinted_code(*fragment));
  KILN_TRY(const std::shared_ptr<Replacement> tinted,
           build_replacement(next, pipeline, std::move(overrides)));
  // Its code loads the edit's numbers.
  tinted->basis = std::move(edited);
  return tinted;
}

}  // namespace kiln::layer
