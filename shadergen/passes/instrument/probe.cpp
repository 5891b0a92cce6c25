#include "shadergen/passes/instrument/probe.hpp"

#include <algorithm>
#include <map>
#include <tuple>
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

/// Declares the inputs that the marker shows, and sees to the fragment tests.
class ProbePreparer : EntryPass {
 public:
  ProbePreparer(Module& module, const Reflection& entry) : EntryPass(module, entry) {}

  Result<void> run(const ProbeOptions& options, ProbeMap& map) {
    const Function* entry = entry_function();
    if (entry == nullptr)
      return fail(codes::probe_off, "the module has no such vertex, fragment or compute entry point");
    place_inputs();
    for (const Instruction mode : index.module()[Section::execution_modes])
      map.tests_early |=
          mode[1] == entry->id && mode.as<ExecutionMode>(2) == ExecutionMode::EarlyFragmentTests;
    map.masks_samples = built_in_output(BuiltIn::SampleMask) != 0;
    if (options.prefers_early_tests && !map.tests_early && !needs_late_tests(*entry)) {
      rewriter.append(Section::execution_modes)
          .emit(Op::ExecutionMode, entry->id, ExecutionMode::EarlyFragmentTests);
      map.tests_early = true;
    }
    rewriter.commit();
    return {};
  }

 private:
  [[nodiscard]] bool discards_or_writes_memory(Instruction instruction) const {
    const Op op = instruction.op();
    if (op == Op::Store || op == Op::CopyMemory) {
      const StorageClass storage = index.storage_of(instruction[1]);
      return storage != StorageClass::Function && storage != StorageClass::Private &&
             storage != StorageClass::Output;
    }
    constexpr std::array others{Op::Kill,         Op::TerminateInvocation, Op::DemoteToHelperInvocation,
                                Op::ImageWrite,   Op::AtomicFAddEXT,       Op::AtomicFMinEXT,
                                Op::AtomicFMaxEXT};
    return (op >= Op::AtomicStore && op <= Op::AtomicXor) || std::ranges::count(others, op) != 0;
  }

  /// Whether it would matter if a fragment wrote its depth first, or did not run once it had failed.
  [[nodiscard]] bool needs_late_tests(const Function& entry) const {
    for (const BuiltIn output : {BuiltIn::FragDepth, BuiltIn::FragStencilRefEXT, BuiltIn::SampleMask}) {
      if (built_in_output(output) != 0) return true;
    }
    for (const Function* function : index.call_tree(entry.id)) {
      for (const Instruction instruction : function->code) {
        if (discards_or_writes_memory(instruction)) return true;
      }
    }
    return false;
  }
};

/// The site at that place. An edit may have moved it, so one that has a variable's name may be on another
/// line.
std::optional<Word> find_site(std::span<const Site> sites, const ValuePlace& wanted) {
  const bool may_move = !wanted.name.empty() && wanted.name != "condition" && wanted.name != "return";
  const auto distance = [&](const Site& site) {
    return std::max(site.line, wanted.line) - std::min(site.line, wanted.line);
  };
  std::optional<Word> nearest;
  for (Word at = 0; at < sites.size(); ++at) {
    const Site& site = sites[at];
    if (site.file != wanted.file || site.name != wanted.name || site.occurrence != wanted.occurrence)
      continue;
    if (distance(site) != 0 && !may_move) continue;
    if (!nearest || distance(site) < distance(sites[*nearest])) nearest = at;
  }
  return nearest;
}

/// Calls `mark(site, x, y, z, w)` with each value that is to be shown. That function does nothing.
class ValueMarker : EntryPass {
 public:
  ValueMarker(Module& module, const Reflection& entry) : EntryPass(module, entry) {}

  [[nodiscard]] Id mark() const { return mark_; }

  /// Fills in the map's sites, and the value to paint.
  Result<void> run(const std::optional<ValuePlace>& painted, ProbeMap& map) {
    const Function* entry = entry_function();
    for (const Instruction instruction : index.module()[Section::functions]) {
      has_lines_ |= lines.is_marker(instruction);
      if (instruction.op() == Op::FunctionCall)
        arguments_.insert(instruction.words(4).begin(), instruction.words(4).end());
    }
    show_inputs(rewriter.start_of(*entry));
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
    if (const std::optional<Word> site = painted ? find_site(sites_, *painted) : std::nullopt)
      map.painted = keep_latest_run(*site);
    rewriter.commit();
    map.sites = std::move(sites_);
    return {};
  }

 private:
  /// Where a site's value is at hand.
  struct Marked {
    Rewriter::Place place;
    std::array<Id, 4> words;
  };

  ProbeMap::Painted keep_latest_run(Word site) {
    ProbeMap::Painted painted{.site = site, .has_run = declare_private_word(rewriter)};
    const Marked& marked = marked_[site];
    marked.place.emit(Op::Store, painted.has_run, rewriter.uint_constant(1));
    for (Word at = 0; at < sites_[site].words(); ++at) {
      painted.words[at] = declare_private_word(rewriter);
      marked.place.emit(Op::Store, painted.words[at], marked.words[at]);
    }
    return painted;
  }

  [[nodiscard]] std::string name_of_input(Id input) const {
    std::string name = names_.of(input);
    // dxc writes "in.var.TEXCOORD0".
    if (name.starts_with("in.var.")) name.erase(0, std::string_view("in.var.").size());
    if (!name.empty() || index.definition(index.pointee_of(input)).op() == Op::TypeStruct) return name;
    if (const std::optional<Word> built_in = index.decoration_value(input, Decoration::BuiltIn))
      return name_of(OperandKind::BuiltIn, *built_in);
    return fmt::format("location {}", index.decoration_value(input, Decoration::Location).value_or(0));
  }

  void show_inputs(const Rewriter::Place& place) {
    std::vector<Id> inputs;
    for (const Variable& input : place_inputs()) inputs.push_back(input.id);
    for (const Id input : readable_inputs()) {
      if (std::ranges::count(inputs, input) == 0) inputs.push_back(input);
    }
    for (const Id input : inputs) {
      const Id type = index.pointee_of(input);
      std::size_t parts_left = max_parts_shown;
      show_parts(place, place.value(Op::Load, type, input), type, name_of_input(input), parts_left);
    }
    for (Site& site : sites_) site.is_input = true;
  }

  void add_mark(const Rewriter::Place& place, Site site, const std::array<Id, 4>& words) {
    site.occurrence = occurrences_[{lines.file(), site.line, site.name}]++;
    call(place, mark_, rewriter.uint_constant(word(sites_.size())), Words(words));
    sites_.push_back(std::move(site));
    marked_.push_back({place, words});
  }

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
    Site site = site_here();
    site.name = "discard";
    site.base = BaseType::boolean;
    site.components = 1;
    const Id yes = rewriter.uint_constant(1);
    add_mark(place, std::move(site), {yes, yes, yes, yes});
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
    Site site = site_here();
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
    add_mark(place, std::move(site), words);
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
  std::vector<Marked> marked_;
  /// By file, line and name.
  std::map<std::tuple<std::string_view, Word, std::string>, Word> occurrences_;
};

}  // namespace

Result<ProbeMap> add_probe(Module& module, const Reflection& entry, const ProbeOptions& options) {
  ProbeMap map;
  KILN_CHECK(ProbePreparer(module, entry).run(options, map));
  ValueMarker marker(module, entry);
  KILN_CHECK(marker.run(options.painted, map));
  KILN_CHECK(log_marked_values(module, entry, options, marker.mark(), map));
  return map;
}

}  // namespace kiln::instrument
