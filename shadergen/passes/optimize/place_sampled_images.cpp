#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {

void place_sampled_images(Function& function) {
  // For an OpSampledImage: the latest block to have it or a copy, and that one's id.
  struct Place {
    Label label = no_label;
    Id id = 0;
  };
  LocalMap<Place> places(function);
  std::vector<Id> code;
  for (Label label = 0; label < function.block_count(); ++label) {
    Block& block = function.blocks[label];
    code.clear();
    for (const Id id : block.code) {
      if (function[id].op == Op::SampledImage) places[id] = {label, id};
      function[id].for_each_id([&](Id& operand) {
        if (!is_local(operand) || function[operand].op != Op::SampledImage) return;
        if (places[operand].label != label)
          places[operand] = {label, code.emplace_back(function.add(function[operand]))};
        operand = places[operand].id;
      });
      code.push_back(id);
    }
    if (code.size() != block.code.size()) block.code = code;
  }
}

}  // namespace kiln::ssa
