#include <algorithm>
#include <optional>

#include "shadergen/passes/optimize/control_flow.hpp"
#include "shadergen/passes/optimize/effects.hpp"
#include "shadergen/passes/optimize/passes.hpp"

namespace kiln::ssa {
namespace {

/// Every invocation then runs both arms, so each must be about as cheap as the branch.
constexpr std::size_t max_arm_instructions = 4;
constexpr std::size_t max_arm_blocks = 8;

struct Arm {
  std::vector<Id> code;
  /// The block that branches to the merge block. For an empty arm, that is the header.
  Label last = no_label;
};

class IfConverter {
 public:
  explicit IfConverter(Function& function)
      : function_(function), globals_(function.globals), blocks_(function.blocks) {}

  bool convert() {
    bool changed = false;
    // Inner ones first, since converting one may leave an arm that can be converted.
    for (Label label = function_.block_count(); label-- > 0;) changed |= convert(label);
    if (changed) analyze_control_flow(function_);
    return changed;
  }

 private:
  [[nodiscard]] bool can_run_regardless(const Node& node) const {
    const bool moves_parts = node.op >= Op::VectorShuffle && node.op <= Op::CompositeInsert;
    const bool reduces = node.op == Op::Any || node.op == Op::All || node.op == Op::Dot;
    return (moves_parts || reduces || is_componentwise(globals_, node)) &&
           globals_.shape(node.type).is_data && !globals_.is_pinned(node);
  }

  [[nodiscard]] std::optional<Arm> follow_arm(Label header, Label label) const {
    Arm arm{.code = {}, .last = header};
    const Label merge = blocks_[header].merge;
    for (std::size_t steps = 0; label != merge; ++steps) {
      const Block& block = blocks_[label];
      const bool is_straight = label > arm.last && label < merge && !block.is_header() &&
                               block.phis.empty() && block.targets.size() == 1 &&
                               block.predecessors.size() == 1;
      if (!is_straight || steps == max_arm_blocks ||
          arm.code.size() + block.code.size() > max_arm_instructions ||
          !std::ranges::all_of(block.code, [&](Id id) { return can_run_regardless(function_[id]); }))
        return std::nullopt;
      arm.code.insert(arm.code.end(), block.code.begin(), block.code.end());
      arm.last = label;
      label = block.targets[0];
    }
    return arm;
  }

  [[nodiscard]] bool can_select(const Node& phi) const {
    const Op kind = globals_[phi.type].op;
    return globals_.lanes(phi.type) != 0 || kind == Op::TypeBool || kind == Op::TypeInt ||
           kind == Op::TypeFloat;
  }

  /// Before SPIR-V 1.4, a choice between vectors takes a vector of conditions.
  Id condition_for(const Node& phi, Block& header) {
    const Node& branch = function_[header.terminator];
    const std::uint32_t lanes = globals_.lanes(phi.type);
    if (lanes == 0 || globals_.version >= Version{1, 4}) return branch[0];
    const Id type = globals_.declare(Op::TypeVector, 0, std::array{globals_.bool_type(), lanes});
    return header.code.emplace_back(
        function_.add(Op::CompositeConstruct, type, std::vector<Id>(lanes, branch[0]), branch.line));
  }

  bool convert(Label label) {
    Block& header = blocks_[label];
    if (!function_.is_if(header) || (header.hints() & word(spirv::SelectionControl::DontFlatten)) != 0)
      return false;
    Block& merge = blocks_[header.merge];
    if (merge.predecessors.size() != 2 ||
        !std::ranges::all_of(merge.phis, [&](Id id) { return can_select(function_[id]); }))
      return false;
    const std::optional<Arm> if_true = follow_arm(label, header.targets[0]);
    const std::optional<Arm> if_false = if_true ? follow_arm(label, header.targets[1]) : std::nullopt;
    if (!if_false || if_true->last == if_false->last) return false;

    header.code.insert(header.code.end(), if_true->code.begin(), if_true->code.end());
    header.code.insert(header.code.end(), if_false->code.begin(), if_false->code.end());
    for (const Id id : merge.phis) {
      Node& phi = function_[id];
      const std::size_t at = phi[1] == if_true->last ? 0 : 2;
      function_.rewrite(phi, Op::Select, std::array{condition_for(phi, header), phi[at], phi[2 - at]});
      phi.line = function_[header.terminator].line;
      header.code.push_back(id);
    }
    merge.phis.clear();
    merge.predecessors = {label};
    function_.branch(header, header.merge);
    header.drop_construct();
    return true;
  }

  Function& function_;
  Globals& globals_;
  std::vector<Block>& blocks_;
};

}  // namespace

bool convert_ifs(Function& function) { return IfConverter(function).convert(); }

}  // namespace kiln::ssa
