#include "shadergen/passes/instrument/probe.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include <fmt/core.h>

#include "shadergen/base/error.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/passes/instrument/probe_placement.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Of a struct, array or matrix, this many scalars and vectors are shown.
constexpr std::size_t max_parts_shown = 16;

/// The names that people gave to variables and members.
class SourceNames {
 public:
  explicit SourceNames(const Index& index) : index_(index) {
    for (const Instruction name : index.module()[Section::names]) {
      const bool of_member = name.op() == Op::MemberName;
      names_[{name[1], of_member ? name[2] : no_member}] = name.string(of_member ? 3 : 2);
    }
  }

  [[nodiscard]] std::string of(Id id, Word member = no_member) const {
    const auto found = names_.find({id, member});
    return found != names_.end() ? std::string(found->second) : "";
  }

  [[nodiscard]] bool has(std::string_view name) const {
    return std::ranges::any_of(names_, [&](const auto& entry) { return entry.second == name; });
  }

  /// `whole`, followed by ".x", ".member" or "[2]".
  [[nodiscard]] std::string part(const std::string& whole, Id type,
                                 std::optional<std::uint64_t> position) const {
    if (!position) return whole + "[]";
    const Op op = index_.definition(type).op();
    if (op == Op::TypeVector && *position < 4) return whole + '.' + "xyzw"[*position];
    const std::string member = op == Op::TypeStruct ? of(type, word(*position)) : "";
    if (member.empty()) return fmt::format("{}[{}]", whole, *position);
    return whole.empty() ? member : whole + '.' + member;
  }

  [[nodiscard]] std::string path(Id pointer) const {
    std::vector<Instruction> chains;
    for (Instruction chain = index_.definition(pointer); chain.op() == Op::AccessChain;
         chain = index_.definition(pointer)) {
      chains.insert(chains.begin(), chain);
      pointer = chain[3];
    }
    std::string text = of(pointer);
    Id type = index_.pointee_of(pointer);
    for (const Instruction chain : chains) {
      for (const Id step : chain.words(4)) {
        const std::optional<std::uint64_t> position = index_.constant_value(step);
        text = part(text, type, position);
        type = index_.part_type(type, word(position.value_or(0)));
      }
    }
    return text;
  }

 private:
  const Index& index_;
  std::map<std::pair<Id, Word>, std::string_view> names_;
};

/// Calls `mark(site, x, y, z, w)` with each value that is to be shown. That function does nothing.
class ValueMarker : EntryPass {
 public:
  ValueMarker(Module& module, const Reflection& entry) : EntryPass(module, entry) {}

  [[nodiscard]] Id mark() const { return mark_; }

  Result<std::vector<Site>> run() {
    const Function* entry = entry_function();
    if (entry == nullptr)
      return fail(codes::probe_off, "the module has no such fragment or compute entry point");
    for (const Instruction instruction : index.module()[Section::functions]) {
      has_lines_ |= lines.is_marker(instruction);
      if (instruction.op() == Op::FunctionCall)
        arguments_.insert(instruction.words(4).begin(), instruction.words(4).end());
    }
    for (const Function* function : index.call_tree(entry->id)) {
      // A dialect's entry point is Kiln's, but for the initializers of the user's globals, unless the
      // optimizer has inlined the rest. In OpenGL's it calls the user's `main`.
      const bool is_wrapper =
          function == entry && !entry->calls.empty() && (names_.has("kiln_colour") || names_.has("main("));
      for (const Instruction instruction : function->code) {
        if (is_wrapper && !stores_users_global(instruction)) {
          lines.follow(instruction);
        } else {
          visit(instruction);
        }
      }
    }
    if (sites_.size() > probe_layout::max_sites) {
      return fail(codes::probe_off, fmt::format("the shader computes {} values, and a probe can follow {}",
                                                sites_.size(), probe_layout::max_sites));
    }
    rewriter.commit();
    return std::move(sites_);
  }

 private:
  [[nodiscard]] bool stores_users_global(Instruction instruction) const {
    return instruction.op() == Op::Store && index.storage_of(instruction[1]) == StorageClass::Private &&
           !names_.of(instruction[1]).starts_with("kiln_");
  }

  /// glslang passes each argument through a variable of this name.
  [[nodiscard]] bool is_argument(Id variable) const {
    return arguments_.contains(variable) && names_.of(variable) == "param";
  }

  void visit(Instruction instruction) {
    switch (lines.is_marker(instruction) ? Op::Line : instruction.op()) {
      case Op::Line:
      case Op::Label:
      case Op::FunctionEnd:
        // A graph's nodes name their results, and the rest is their inner workings.
        if (unshown_ && !lines.file().ends_with(".graph.json"))
          show(rewriter.after(unshown_), result_of(unshown_), "");
        unshown_ = {};
        break;
      case Op::Kill:
      case Op::TerminateInvocation:
      case Op::DemoteToHelperInvocation:
        show_discard(rewriter.before(instruction));
        break;
      case Op::Store:
        if (!is_argument(instruction[1]))
          show(rewriter.before(instruction), instruction[2], names_.path(instruction[1]));
        break;
      case Op::ReturnValue:
        show(rewriter.before(instruction), instruction[1], "return");
        break;
      case Op::BranchConditional:
      case Op::Switch:
        show(rewriter.before(instruction), instruction[1], "condition");
        break;
      case Op::ImageWrite:
        show(rewriter.before(instruction), instruction[3],
             names_.path(index.definition(instruction[1])[3]) + "[]");
        break;
      default:
        if (!is_news(instruction)) break;
        unshown_ = instruction;
        if (const std::string name = names_.of(result_of(instruction)); !name.empty())
          show(rewriter.after(instruction), result_of(instruction), name);
    }
    lines.follow(instruction);
  }

  /// Whether it has a value that no other line shows.
  [[nodiscard]] bool is_news(Instruction instruction) const {
    const Op op = instruction.op();
    if (op == Op::Function || op == Op::FunctionParameter || op == Op::Phi || op == Op::Undef) return false;
    if (op == Op::Load && index.storage_of(instruction[3]) == StorageClass::Function) return false;
    const Op scalar = index.scalar_of(result_type_of(instruction)).op();
    return scalar == Op::TypeBool || scalar == Op::TypeInt || scalar == Op::TypeFloat;
  }

  void show(const Rewriter::Place& place, Id value, const std::string& name) {
    unshown_ = {};
    if (has_lines_ && lines.line() == 0) return;
    std::size_t parts_left = max_parts_shown;
    show_parts(place, value, index.type_of(value), name, parts_left);
  }

  void show_discard(const Rewriter::Place& place) {
    if (has_lines_ && lines.line() == 0) return;
    Site& site = sites_.emplace_back(site_here());
    site.name = "discard";
    site.base = BaseType::boolean;
    site.components = 1;
    const Id yes = rewriter.uint_constant(1);
    call(place, mark_, rewriter.uint_constant(word(sites_.size() - 1)), yes, yes, yes, yes);
  }

  void show_parts(const Rewriter::Place& place, Id value, Id type, const std::string& name,
                  std::size_t& parts_left) {
    const Instruction definition = index.definition(type);
    const Instruction scalar = index.scalar_of(type);
    std::uint64_t parts = 0;
    if (definition.op() == Op::TypeStruct) {
      parts = definition.size() - 2;
    } else if (definition.op() == Op::TypeArray) {
      parts = index.constant_value(definition[3]).value_or(0);
    } else if (definition.op() == Op::TypeMatrix || (definition.op() == Op::TypeVector && scalar[2] == 64)) {
      parts = definition[3];
    } else if (scalar.op() == Op::TypeBool || scalar.op() == Op::TypeInt || scalar.op() == Op::TypeFloat) {
      --parts_left;
      record(place, value, type, name);
    }
    for (Word part = 0; part < parts && part < max_parts_shown && parts_left != 0; ++part) {
      const Id part_type = index.part_type(type, part);
      show_parts(place, place.value(Op::CompositeExtract, part_type, value, part), part_type,
                 names_.part(name, type, part), parts_left);
    }
  }

  void record(const Rewriter::Place& place, Id value, Id type, const std::string& name) {
    const Instruction scalar = index.scalar_of(type);
    Site& site = sites_.emplace_back(site_here());
    site.name = name;
    site.components = components_of(type);
    site.is_wide = scalar[2] == 64;
    if (scalar.op() == Op::TypeBool) site.base = BaseType::boolean;
    if (scalar.op() == Op::TypeInt)
      site.base = scalar[3] != 0 ? BaseType::signed_integer : BaseType::unsigned_integer;

    std::array<Id, 4> words{};
    words.fill(rewriter.uint_constant(0));
    if (site.is_wide) {
      const Id pair = place.value(Op::Bitcast, rewriter.type(Op::TypeVector, {word_type, 2}), value);
      for (Word at = 0; at < 2; ++at) words[at] = place.value(Op::CompositeExtract, word_type, pair, at);
    } else {
      for (Word at = 0; at < site.components; ++at)
        words[at] = to_word(
            place, site.components == 1 ? value : place.value(Op::CompositeExtract, scalar[1], value, at),
            scalar);
    }
    call(place, mark_, rewriter.uint_constant(word(sites_.size() - 1)), Words(words));
  }

  Id to_word(const Rewriter::Place& place, Id value, Instruction scalar) {
    if (scalar.op() == Op::TypeBool) {
      const Id one = rewriter.uint_constant(1);
      return place.value(Op::Select, word_type, value, one, rewriter.uint_constant(0));
    }
    if (scalar[2] == 32) return scalar[1] == word_type ? value : place.value(Op::Bitcast, word_type, value);
    if (scalar.op() == Op::TypeInt)
      return place.value(scalar[3] != 0 ? Op::SConvert : Op::UConvert, word_type, value);
    return place.value(Op::Bitcast, word_type, place.value(Op::FConvert, float_type, value));
  }

  const SourceNames names_{index};
  const Id mark_ = FunctionWriter(rewriter, {word_type, word_type, word_type, word_type, word_type}).finish();
  std::unordered_set<Id> arguments_;
  bool has_lines_ = false;
  /// The latest value of the line, if nothing since has been shown.
  Instruction unshown_;
  std::vector<Site> sites_;
};

}  // namespace

Result<ProbeMap> add_probe(Module& module, const Reflection& entry, const ProbeOptions& options) {
  ProbeMap map;
  ValueMarker marker(module, entry);
  KILN_TRY(map.sites, marker.run());
  KILN_CHECK(log_marked_values(module, entry, options, marker.mark(), map));
  return map;
}

}  // namespace kiln::instrument
