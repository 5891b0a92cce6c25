#include "engine/layer/pipelines/tint.hpp"

#include <bit>

#include "shadergen/spirv/rewriter.hpp"

namespace kiln::layer {
namespace {

using namespace spirv;

/// `colour` is an output's value, or an element of it, and `first` the channel at which that starts.
Id mixed_with_magenta(const Index& index, Rewriter& rewriter, const Rewriter::Place& place, Id type,
                      Id colour, Word first) {
  constexpr float strength = 0.75F;
  constexpr std::array magenta{1.0F, 0.0F, 1.0F};
  const Instruction shape = index.definition(type);
  if (shape.op() == Op::TypeFloat) {
    if (first >= magenta.size()) return colour;
    const auto constant = [&](float value) { return rewriter.constant(type, std::bit_cast<Word>(value)); };
    colour = place.value(Op::FMul, type, colour, constant(1 - strength));
    return place.value(Op::FAdd, type, colour, constant(strength * magenta[first]));
  }
  const bool is_vector = shape.op() == Op::TypeVector;
  const std::uint64_t length = is_vector ? shape[3] : index.constant_value(shape[3]).value_or(0);
  for (Word at = 0; at < length; ++at) {
    const Id part = place.value(Op::CompositeExtract, shape[2], colour, at);
    const Id mixed =
        mixed_with_magenta(index, rewriter, place, shape[2], part, is_vector ? first + at : first);
    colour = place.value(Op::CompositeInsert, type, mixed, colour, at);
  }
  return colour;
}

void tint_output(const Index& index, Rewriter& rewriter, const Rewriter::Place& place, Id output) {
  const Id type = index.pointee_of(output);
  Instruction scalar = index.scalar_of(type);
  while (scalar.op() == Op::TypeArray) scalar = index.scalar_of(scalar[2]);
  if (scalar.op() != Op::TypeFloat || scalar[2] != 32) return;
  const Word first = index.decoration_value(output, Decoration::Component).value_or(0);
  const Id colour = place.value(Op::Load, type, output);
  place.emit(Op::Store, output, mixed_with_magenta(index, rewriter, place, type, colour, first));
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
          tint_output(index, rewriter, rewriter.before(block.terminator), variable);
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
  KILN_TRY(std::shared_ptr<Replacement> tinted, build_replacement(next, pipeline, std::move(overrides)));
  // Its code loads the edit's numbers.
  tinted->basis = std::move(edited);
  return tinted;
}

}  // namespace kiln::layer
