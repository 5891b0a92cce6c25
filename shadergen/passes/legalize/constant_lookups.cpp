// An element of a constant that a specialization constant picks is a constant too. glslang looks it up in
// whichever function first meets it, and then uses that value in other constants, blocks and functions.
// No constant may have a variable index, so it becomes a chain of selections among the elements.
#include <algorithm>
#include <array>
#include <unordered_map>

#include "shadergen/passes/legalize/glslang_faults.hpp"

namespace kiln::passes {
namespace {

/// The code that reads `table[indices]...`, where each of those is a constant or another lookup.
struct Lookup {
  Id table = 0;
  std::vector<Id> indices;
  /// Nothing else uses any of it, but for the value that it ends in.
  std::vector<Instruction> code;
};

class LookupFinder {
 public:
  explicit LookupFinder(const Index& index) : index_(index), use_counts_(index.module().bound) {
    for (const Instruction user : index.module()[Section::functions]) {
      if (user.op() == Op::Store) stores_[user[1]] = user;
      index.for_each_id(user, [&](std::uint32_t at) {
        if (user[at] != result_of(user)) ++use_counts_[user[at]];
      });
    }
  }

  /// Null if the value is no lookup.
  const Lookup* find(Id value) {
    const Instruction read = index_.definition(value);
    if (read.op() != Op::Load && read.op() != Op::VectorExtractDynamic) return nullptr;
    const auto [entry, is_new] = known_.try_emplace(value);
    std::optional<Lookup>& known = entry->second;
    if (is_new) {
      Lookup lookup = read.op() == Op::Load ? read_array(read) : Lookup{read[3], {read[4]}, {read}};
      const auto is_fixed = [&](Id id) { return is_constant(index_.definition(id).op()) || find(id); };
      if (is_fixed(lookup.table) && std::ranges::all_of(lookup.indices, is_fixed)) known = std::move(lookup);
    }
    return known ? &*known : nullptr;
  }

 private:
  /// An array or a matrix is first copied to a variable of its own, from 1.4 by an initializer.
  [[nodiscard]] Lookup read_array(Instruction load) const {
    const Instruction chain = index_.definition(load[3]);
    const Instruction copy = index_.definition(chain[3]);
    if (chain.op() != Op::AccessChain || use_counts_[chain[2]] != 1 || copy.op() != Op::Variable ||
        copy.as<StorageClass>(3) != StorageClass::Function)
      return {};
    const std::vector<Id> indices(chain.words(4).begin(), chain.words(4).end());
    if (use_counts_[copy[2]] == 1) return {copy[4], indices, {copy, chain, load}};
    const auto store = stores_.find(copy[2]);
    if (use_counts_[copy[2]] != 2 || copy[4] != 0 || store == stores_.end()) return {};
    return {store->second[2], indices, {copy, store->second, chain, load}};
  }

  const Index& index_;
  std::vector<std::uint32_t> use_counts_;
  /// By pointer.
  std::unordered_map<Id, Instruction> stores_;
  std::unordered_map<Id, std::optional<Lookup>> known_;
};

class LookupHoister {
 public:
  explicit LookupHoister(Legalizer& legalizer)
      : index_(legalizer.index()),
        edit_(legalizer.edit()),
        globals_(legalizer.module[Section::globals]),
        finder_(index_) {}

  void run() {
    Instruction last;
    for (const Instruction global : globals_) {
      last = global;
      index_.for_each_id(global, [&](std::uint32_t at) {
        if (finder_.find(global[at]) != nullptr) hoist(global[at], edit_.before(global));
      });
    }
    for (const Function& function : index_.functions()) {
      for (const Block& block : function.blocks) hoist_from_other_blocks(block, edit_.after(last));
    }
    if (!constants_.empty()) replace_uses();
  }

 private:
  /// One subscript: a constant that can be specialized, or if that is 0, a number.
  struct Step {
    Id index = 0;
    Id index_type = 0;
    Word part = 0;
  };

  struct Value {
    Id id;
    Id type;
  };

  void hoist_from_other_blocks(const Block& block, const Rewriter::Place& place) {
    const Words own = block.code.words;
    for (const Instruction user : block.code) {
      index_.for_each_id(user, [&](std::uint32_t at) {
        if (finder_.find(user[at]) == nullptr) return;
        // Lookups and blocks lie in one section, so their addresses can be compared.
        const Word* const read = index_.definition(user[at]).data();
        if (read < own.data() || read >= own.data() + own.size()) hoist(user[at], place);
      });
    }
  }

  /// The constant that stands for a lookup. Any other value stands for itself.
  Id hoist(Id value, const Rewriter::Place& place) {
    if (const auto known = constants_.find(value); known != constants_.end()) return known->second;
    const Lookup* lookup = finder_.find(value);
    if (lookup == nullptr) return value;
    std::vector<Step> path;
    for (const Id index : lookup->indices) {
      const std::optional<std::uint64_t> number = index_.constant_value(index);
      path.push_back(number ? Step{.part = word(*number)} : Step{hoist(index, place), index_.type_of(index)});
    }
    const Value table{hoist(lookup->table, place), index_.type_of(lookup->table)};
    for (const Instruction instruction : lookup->code) edit_.remove(instruction);
    return constants_[value] = compose(place, table, path, index_.type_of(value));
  }

  /// Below 1.4 no composite can be selected, so each scalar in it is.
  Id compose(const Rewriter::Place& place, Value table, std::vector<Step>& path, Id type) {
    std::vector<Id> parts(part_count(type));
    if (parts.empty()) return select(place, table, path, type);
    for (Word part = 0; part < parts.size(); ++part) {
      path.push_back({.part = part});
      parts[part] = compose(place, table, path, index_.part_type(type, part));
      path.pop_back();
    }
    return place.value(Op::SpecConstantComposite, type, parts);
  }

  /// An index that is out of bounds gives the first element.
  Id select(const Rewriter::Place& place, Value table, std::span<const Step> path, Id scalar) {
    if (path.empty()) return table.id;
    const Step& step = path.front();
    const auto follow = [&](Word part) {
      return select(place, part_of(place, table, part), path.subspan(1), scalar);
    };
    Id chosen = follow(step.part);
    for (Word part = 1; step.index != 0 && part < part_count(table.type); ++part) {
      const Id element = follow(part);
      chosen = place.value(Op::SpecConstantOp, scalar, Op::Select, picks(place, step, part), element, chosen);
    }
    return chosen;
  }

  Value part_of(const Rewriter::Place& place, Value composite, Word part) const {
    const Id type = index_.part_type(composite.type, part);
    const Instruction whole = index_.definition(composite.id);
    if (whole.op() == Op::ConstantComposite) return {whole[3 + part], type};
    return {place.value(Op::SpecConstantOp, type, Op::CompositeExtract, composite.id, part), type};
  }

  Id picks(const Rewriter::Place& place, const Step& step, Word part) {
    Id& condition = conditions_[std::uint64_t{step.index} << 32 | part];
    if (condition != 0) return condition;
    const Id result_type = bool_type();
    const std::array<Word, 2> words{part, 0};
    const std::size_t length = index_.definition(step.index_type)[2] == 64 ? 2 : 1;
    const Id number = place.value(Op::Constant, step.index_type, Words(words).first(length));
    return condition = place.value(Op::SpecConstantOp, result_type, Op::IEqual, step.index, number);
  }

  /// It is moved to the start of the globals, since it must precede every condition.
  Id bool_type() {
    if (bool_type_ != 0) return bool_type_;
    for (const Instruction global : globals_) {
      if (global.op() != Op::TypeBool) continue;
      bool_type_ = global[1];
      edit_.replace(global);
    }
    if (bool_type_ == 0) bool_type_ = edit_.new_id();
    edit_.before(*globals_.begin()).emit(Op::TypeBool, bool_type_);
    return bool_type_;
  }

  /// 0 for a scalar.
  [[nodiscard]] Word part_count(Id id) const {
    const Instruction type = index_.definition(id);
    if (type.op() == Op::TypeStruct) return type.size() - 2;
    if (type.op() == Op::TypeArray) return word(index_.constant_value(type[3]).value_or(0));
    return type.op() == Op::TypeVector || type.op() == Op::TypeMatrix ? type[3] : 0;
  }

  void replace_uses() {
    for (const Section section : {Section::globals, Section::functions}) {
      for (const Instruction user : index_.module()[section]) {
        if (constants_.contains(result_of(user))) continue;
        index_.for_each_id(user, [&](std::uint32_t at) {
          if (const auto found = constants_.find(user[at]); found != constants_.end())
            edit_.set_word(user, at, found->second);
        });
      }
    }
  }

  const Index& index_;
  Rewriter& edit_;
  const Code& globals_;
  LookupFinder finder_;
  /// By the lookup that each stands for.
  std::unordered_map<Id, Id> constants_;
  /// By index and part.
  std::unordered_map<std::uint64_t, Id> conditions_;
  Id bool_type_ = 0;
};

}  // namespace

void hoist_constant_lookups(Legalizer& legalizer) {
  if (legalizer.provenance != Provenance::compiled || !is_from_glslang(legalizer.module)) return;
  for (const Instruction global : legalizer.module[Section::globals]) {
    if (global.op() >= Op::SpecConstantTrue && global.op() <= Op::SpecConstant)
      return LookupHoister(legalizer).run();
  }
}

}  // namespace kiln::passes
