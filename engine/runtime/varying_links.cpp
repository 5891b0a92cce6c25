#include "engine/runtime/varying_links.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "shadergen/base/spelling.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::runtime {
namespace {

bool is_unlocated(const Shader& shader, const InterfaceVariable& variable) {
  return shader.opengl && std::ranges::count(shader.opengl->unlocated, variable.name) != 0;
}

/// A block goes by its own name, whatever each stage calls its instance.
const InterfaceVariable* output_named_like(const Reflection& producer, const InterfaceVariable& input) {
  const InterfaceVariable* found = nullptr;
  for (const InterfaceVariable& output : producer.outputs) {
    const bool is_aggregate = input.type.base == BaseType::structure;
    if (!output.location || (is_aggregate && output.type.name != input.type.name)) continue;
    if (output.name == input.name) return &output;
    if (is_aggregate) found = &output;
  }
  return found;
}

/// As in Vulkan, a stage may read only the start of a vector.
bool can_feed(const DataType& output, const DataType& input) {
  return output == input ||
         (output.base == input.base && output.columns == 1 && input.columns == 1 && output.rows > input.rows);
}

tl::unexpected<Diagnostics> refuse_input(const Reflection& producer, const Reflection& consumer,
                                         const InterfaceVariable& input, const InterfaceVariable* output) {
  std::vector<std::string> names;
  for (const InterfaceVariable& one : producer.outputs) {
    if (one.location) names.push_back(one.name);
  }
  const std::string cause = output != nullptr ? "writes it as a " + output->type.name
                                              : "has no output of that name" + suggest(input.name, names);
  return fail(codes::pipeline_interface,
              fmt::format("the {} stage reads '{} {}', and the {} stage {}", to_string(consumer.stage),
                          input.type.name, input.name, to_string(producer.stage), cause));
}

Result<InputMoves> link_pair(const Shader& producer, Shader& consumer) {
  InputMoves moves;
  std::vector<InterfaceVariable>& inputs = consumer.reflection.inputs;
  for (InterfaceVariable& input : inputs) {
    if (!input.location) continue;
    const InterfaceVariable* output = output_named_like(producer.reflection, input);
    if (!is_unlocated(consumer, input) && (output == nullptr || !is_unlocated(producer, *output))) continue;
    if (output == nullptr || !can_feed(output->type, input.type))
      return refuse_input(producer.reflection, consumer.reflection, input, output);
    if (output->location != input.location) moves[*input.location] = *output->location;
    input.location = output->location;
  }
  if (moves.empty()) return moves;
  std::ranges::stable_sort(inputs, {},
                           [](const InterfaceVariable& one) { return one.location.value_or(UINT32_MAX); });
  consumer.words = with_inputs_moved(consumer.words, moves);
  return moves;
}

}  // namespace

Result<std::vector<InputMoves>> link_varyings(std::span<Shader> shaders) {
  std::vector<InputMoves> moves(shaders.size());
  for (std::size_t at = 1; at < shaders.size(); ++at) {
    const Stage stage = shaders[at].reflection.stage;
    const bool follows = shaders[at - 1].reflection.stage < stage && stage <= Stage::fragment;
    if (!follows || (!shaders[at - 1].opengl && !shaders[at].opengl)) continue;
    KILN_TRY(moves[at], link_pair(shaders[at - 1], shaders[at]));
  }
  return moves;
}

std::vector<std::uint32_t> with_inputs_moved(std::span<const std::uint32_t> words, const InputMoves& moves) {
  using spirv::Op;
  std::set<spirv::Id> inputs;
  for (const spirv::Instruction one : spirv::instructions_of(words)) {
    if (one.op() == Op::Variable && one.as<spirv::StorageClass>(3) == spirv::StorageClass::Input)
      inputs.insert(one[2]);
  }
  std::vector<std::uint32_t> moved(words.begin(), words.end());
  for (const spirv::Instruction one : spirv::instructions_of(words)) {
    if (one.op() != Op::Decorate || one.as<spirv::Decoration>(2) != spirv::Decoration::Location ||
        !inputs.contains(one[1]))
      continue;
    if (const auto move = moves.find(one[3]); move != moves.end())
      moved[static_cast<std::size_t>(one.data() - words.data()) + 3] = move->second;
  }
  return moved;
}

}  // namespace kiln::runtime
