#include "shadergen/passes/instrument/loops.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "shadergen/base/try.hpp"
#include "shadergen/spirv/rewriter.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

std::unordered_set<Id> reachable(const Index& index, Id from, Id merge, Id avoided = 0) {
  std::unordered_set<Id> seen{from};
  for (std::vector<Id> open{from}; !open.empty();) {
    const Block* block = index.block(open.back());
    open.pop_back();
    index.for_each_successor(block->terminator, [&](Id next) {
      if (next != merge && next != avoided && seen.insert(next).second) open.push_back(next);
    });
  }
  return seen;
}

struct Use {
  Instruction user;
  std::uint32_t at;
};

/// By value: the uses after the loop that the value's block would no longer dominate.
std::map<Id, std::vector<Use>> escaping_uses(const Index& index, const Loop& loop) {
  std::unordered_map<Id, Id> defining_block;
  for (const Id label : loop.labels) {
    if (label == loop.header->label || label == loop.latch->label) continue;
    for (const Instruction instruction : index.block(label)->code) {
      if (result_type_of(instruction) != 0) defining_block[result_of(instruction)] = label;
    }
  }

  std::map<Id, std::vector<Use>> uses;
  for (const Block& block : loop.function->blocks) {
    // Only what comes after the merge matters, and blocks stand after their dominators.
    if (&block < loop.merge || loop.labels.contains(block.label)) continue;
    for (const Instruction user : block.code) {
      index.for_each_id(user, [&](std::uint32_t at) {
        const bool along_an_exit = user.op() == Op::Phi && loop.labels.contains(user[at + 1]);
        if (!along_an_exit && defining_block.contains(user[at])) uses[user[at]].push_back({user, at});
      });
    }
  }
  std::erase_if(uses, [&](const auto& entry) {
    return !reachable(index, loop.header->label, loop.merge->label, defining_block[entry.first])
                .contains(loop.latch->label);
  });
  return uses;
}

bool phi_can_carry(Instruction type) {
  return type.op() == Op::TypeBool || type.op() == Op::TypeInt || type.op() == Op::TypeFloat ||
         type.op() == Op::TypeVector || type.op() == Op::TypeMatrix || type.op() == Op::TypeArray ||
         type.op() == Op::TypeStruct;
}

void route_through_phi(Rewriter& rewriter, const Index& index, const Loop& loop, Id value,
                       std::span<const Use> uses) {
  const Id type = index.type_of(value);
  std::vector<Word> incoming;
  for (const Block& block : loop.function->blocks) {
    if (!branches_to(index, block, loop.merge->label)) continue;
    incoming.push_back(loop.labels.contains(block.label) ? value : rewriter.undefined(type));
    incoming.push_back(block.label);
  }
  const Id phi = rewriter.after(*loop.merge->code.begin()).value(Op::Phi, type, Words(incoming));
  for (const Use& use : uses) rewriter.set_word(use.user, use.at, phi);
}

/// For a pointer or an image, which is the same wherever it is made.
Result<void> repeat_at_uses(Rewriter& rewriter, const Index& index, Id value, std::span<const Use> uses) {
  const Instruction made = index.definition(value);
  const Op op = made.op();
  if (op != Op::AccessChain && op != Op::InBoundsAccessChain && op != Op::CopyObject && op != Op::Image &&
      (op != Op::Load || index.definition(made[1]).op() == Op::TypePointer)) {
    return fail(codes::instrument_unsupported,
                index.describe(value) + " is made in a loop and used after it");
  }
  for (const Use& use : uses) {
    const Id copy = rewriter.before_use(use.user, use.at).value(op, made[1], made.words(3));
    rewriter.set_word(use.user, use.at, copy);
    if (index.has_decoration(value, Decoration::NonUniform)) {
      rewriter.append(Section::annotations).emit(Op::Decorate, copy, Decoration::NonUniform);
    }
  }
  return {};
}

/// Mends one loop, since what that adds may escape in turn. Returns whether there was one.
Result<bool> route_one_loop(Module& module) {
  const Index index(module);
  for (const Loop& loop : find_loops(index)) {
    const std::map<Id, std::vector<Use>> escaping = escaping_uses(index, loop);
    if (escaping.empty()) continue;
    Rewriter rewriter(module, index);
    for (const auto& [value, uses] : escaping) {
      if (phi_can_carry(index.definition(index.type_of(value)))) {
        route_through_phi(rewriter, index, loop, value, uses);
      } else {
        KILN_CHECK(repeat_at_uses(rewriter, index, value, uses));
      }
    }
    return rewriter.commit();
  }
  return false;
}

}  // namespace

bool branches_to(const Index& index, const Block& block, Id label) {
  bool found = false;
  index.for_each_successor(block.terminator, [&](Id next) { found = found || next == label; });
  return found;
}

std::vector<Loop> find_loops(const Index& index) {
  std::vector<Loop> loops;
  for (const Function& function : index.functions()) {
    for (const Block& header : function.blocks) {
      if (header.merge.op() != Op::LoopMerge) continue;
      Loop loop{.function = &function,
                .header = &header,
                .merge = index.block(header.merge[1]),
                .labels = reachable(index, header.label, header.merge[1])};
      const auto latch = std::ranges::find_if(
          loop.labels, [&](Id label) { return branches_to(index, *index.block(label), header.label); });
      if (latch == loop.labels.end()) continue;
      loop.latch = index.block(*latch);
      loops.push_back(std::move(loop));
    }
  }
  return loops;
}

Instruction first_after_phis(const Block& block) {
  for (const Instruction instruction : block.code) {
    const Op op = instruction.op();
    if (op != Op::Label && op != Op::Phi && op != Op::Line && op != Op::NoLine) return instruction;
  }
  return block.terminator;
}

Result<void> route_escaping_values(Module& module) {
  for (bool changed = true; changed;) {
    KILN_TRY(changed, route_one_loop(module));
  }
  return {};
}

}  // namespace kiln::instrument
