#include "shadergen/spirv/rewriter.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace kiln::spirv {
namespace {

std::vector<Word> declaration_key(Op op, Id type, Words operands) {
  std::vector<Word> key(operands.size() + 2);
  key[0] = word(op);
  key[1] = type;
  std::ranges::copy(operands, key.begin() + 2);
  return key;
}

/// The value that an OpPhi takes from a block, or 0.
Id incoming_value(Instruction phi, Id parent) {
  for (std::uint32_t at = 3; at < phi.size(); at += 2) {
    if (phi[at + 1] == parent) return phi[at];
  }
  return 0;
}

}  // namespace

Rewriter::Place Rewriter::before(Instruction instruction) {
  if (is_terminator(instruction.op())) {
    if (!std::exchange(merges_listed_, true)) {
      for (const Function& function : index_.functions()) {
        for (const Block& block : function.blocks) {
          if (block.merge) merges_.emplace(block.terminator.data(), block.merge);
        }
      }
    }
    if (const auto found = merges_.find(instruction.data()); found != merges_.end())
      instruction = found->second;
  }
  return {this, instruction.data(), Slot::before};
}

Rewriter::Place Rewriter::replace(Instruction instruction) {
  edits_.push_back({instruction.data(), Slot::instead, 0, 0});
  return {this, instruction.data(), Slot::instead};
}

void Rewriter::remove(Instruction instruction) {
  replace(instruction);
  if (const Id result = result_of(instruction)) removed_ids_.push_back(result);
}

Rewriter::Place Rewriter::before_use(Instruction user, std::uint32_t at) {
  const Block* parent = user.op() == Op::Phi ? index_.block(user[at + 1]) : nullptr;
  return before(parent != nullptr && parent->terminator ? parent->terminator : user);
}

Rewriter::Place Rewriter::start_of(const Function& function) {
  Instruction last;
  for (const Instruction instruction : function.blocks.front().code) {
    const Op op = instruction.op();
    if (op == Op::Label || is_variable(op)) last = instruction;
  }
  return after(last);
}

void Rewriter::decorate(Id target, Decoration decoration, Word member) {
  if (member == no_member) return append(Section::annotations).emit(Op::Decorate, target, decoration);
  append(Section::annotations).emit(Op::MemberDecorate, target, member, decoration);
}

void Rewriter::set_word(Instruction instruction, std::uint32_t at, Word value) {
  if (at >= instruction.size() || instruction[at] == value) return;
  // The view is into module_, which is ours to change.
  const_cast<Word*>(instruction.data())[at] = value;
  overwritten_ = true;
  retargeted_branch_ |= is_terminator(instruction.op());
}

Id Rewriter::declare(Op op, Id type, Words operands) {
  if (declarations_.empty()) {
    for (const Instruction global : module_[Section::globals]) {
      const Id result = result_of(global);
      bool shareable = result != 0;
      index_.for_each_annotation(result, [&](const Annotation&) { shareable = false; });
      if (!shareable) continue;
      const Words rest = global.words(find_op(global.op())->first_operand());
      declarations_.emplace(declaration_key(global.op(), result_type_of(global), rest), result);
    }
  }
  Id& result = declarations_[declaration_key(op, type, operands)];
  if (result == 0) {
    result = new_id();
    append(Section::globals).emit(op, Words(&type, type != 0 ? 1 : 0), result, operands);
  }
  return result;
}

void Rewriter::remove_annotations() {
  std::ranges::sort(removed_ids_);
  for (const Section section : {Section::names, Section::annotations}) {
    for (const Instruction instruction : module_[section]) {
      if (std::ranges::binary_search(removed_ids_, instruction[1])) replace(instruction);
    }
  }
}

bool Rewriter::edits_control_flow() const {
  return retargeted_branch_ || std::ranges::any_of(edits_, [&](const Edit& edit) {
           return is_terminator(edit.size == 0 ? Instruction(edit.anchor).op()
                                               : written_.at(edit.start).op());
         });
}

Code Rewriter::edited(const Code& section) const {
  const Word* copied = section.words().data();
  const Word* end = copied + section.size();
  Code result;
  result.reserve(section.size() + written_.size());
  auto edit = std::ranges::lower_bound(edits_, copied, std::less{}, &Edit::anchor);
  for (; edit != edits_.end() && std::less{}(edit->anchor, end); ++edit) {
    const Word* next = edit->anchor + Instruction(edit->anchor).size();
    const Word* keep_until = edit->slot == Slot::after ? next : edit->anchor;
    if (copied < keep_until) result.append({copied, keep_until});
    copied = edit->slot == Slot::before ? edit->anchor : next;
    result.append(written_.words().subspan(edit->start, edit->size));
  }
  result.append({copied, end});
  return result;
}

Code Rewriter::with_mended_phis(const Code& functions) {
  struct Edge {
    Id from;
    /// The block that `from` was split off, or `from` itself.
    Id origin;
  };
  std::unordered_map<Id, std::vector<Edge>> edges_into;
  Edge current{};
  for (const Instruction instruction : functions) {
    if (instruction.op() == Op::Label) {
      current = {instruction[1], index_.block(instruction[1]) != nullptr ? instruction[1] : current.origin};
    }
    index_.for_each_successor(instruction, [&](Id target) {
      std::vector<Edge>& edges = edges_into[target];
      if (edges.empty() || edges.back().from != current.from) edges.push_back(current);
    });
  }

  Code result;
  result.reserve(functions.size());
  std::vector<Word> incoming;
  Id label = 0;
  for (const Instruction instruction : functions) {
    if (instruction.op() == Op::Label) label = instruction[1];
    if (instruction.op() != Op::Phi) {
      result.append(instruction.words());
      continue;
    }
    incoming.clear();
    for (const Edge& edge : edges_into[label]) {
      if (incoming.size() + 5 > max_instruction_words) break;
      Id value = incoming_value(instruction, edge.from);
      if (value == 0) value = incoming_value(instruction, edge.origin);
      incoming.push_back(value != 0 ? value : undefined(instruction[1]));
      incoming.push_back(edge.from);
    }
    result.emit(Op::Phi, instruction[1], instruction[2], incoming);
  }
  return result;
}

bool Rewriter::commit() {
  if (edits_.empty() && std::ranges::all_of(appended_, &Code::empty) && !retargeted_branch_)
    return overwritten_;
  if (!removed_ids_.empty()) remove_annotations();
  std::ranges::stable_sort(edits_, [](const Edit& a, const Edit& b) {
    return a.anchor != b.anchor ? std::less{}(a.anchor, b.anchor) : a.slot < b.slot;
  });

  // The old sections must outlive the last look at the index.
  std::array<std::optional<Code>, section_count> changed;
  for (std::size_t i = 0; i < section_count; ++i) {
    const Words old = module_.sections[i].words();
    const auto first = std::ranges::lower_bound(edits_, old.data(), std::less{}, &Edit::anchor);
    if (first != edits_.end() && std::less{}(first->anchor, old.data() + old.size())) {
      changed[i] = edited(module_.sections[i]);
    }
  }
  if (std::optional<Code>& functions = changed[word(Section::functions)]; edits_control_flow()) {
    functions = with_mended_phis(functions ? *functions : module_[Section::functions]);
  }
  for (std::size_t i = 0; i < section_count; ++i) {
    if (changed[i]) module_.sections[i] = std::move(*changed[i]);
    module_.sections[i].append(appended_[i].words());
  }
  return true;
}

}  // namespace kiln::spirv
