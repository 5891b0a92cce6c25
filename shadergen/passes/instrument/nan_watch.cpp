#include "shadergen/passes/instrument/nan_watch.hpp"

#include <algorithm>
#include <bit>
#include <map>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/instrument/shadows.hpp"
#include "shadergen/passes/instrument/shared_memory.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Each site has an entry: a word that the first invocation to report it sets, and then that one's place.
/// Site 0 stands for an unknown source.
constexpr std::uint32_t nan_entry_words = 4;
constexpr std::uint32_t max_nan_sites = (nan_trace_words - trace_start_words) / nan_entry_words;
static_assert(max_nan_sites <= Mark::count && max_nan_sites < max_nan_lines);

constexpr std::uint32_t nan_entry(std::uint32_t site) { return trace_start_words + site * nan_entry_words; }

class NanWatcher : Tracer {
 public:
  NanWatcher(Module& module, const Reflection& entry, const NanWatchOptions& options)
      : Tracer(module, entry, options.set, options.binding),
        id_location_(options.id_location),
        shadows_(index, rewriter,
                 can_mirror_shared_memory(index, options.specialization, options.shared_memory_bytes),
                 [this] { return number_site(); }) {}

  /// It needs no shadows, so each value stands in for its own.
  Id only_flag(Word flag) {
    const Function* entry = entry_function();
    if (entry == nullptr) return 0;
    has_nan_ = declare_private_word(rewriter);
    FunctionWriter f(rewriter, {});
    f.when(f.value(Op::INotEqual, bool_type, f.value(Op::Load, word_type, has_nan_), f.constant(0)),
           [&] { f.store(trace.pointer(f, f.constant(flag)), f.constant(1)); });
    const Id set_flag = f.finish();
    for (const Function* function : index.call_tree(entry->id)) {
      for (const Instruction instruction : function->code) {
        watch_writes(instruction);
        const Op op = instruction.op();
        const bool returns = function == entry && op == Op::Return;
        if (returns && is_fragment()) watch_outputs(rewriter.before(instruction));
        if (returns || op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation)
          call(rewriter.before(instruction), set_flag);
      }
    }
    rewriter.commit();
    return has_nan_;
  }

  Result<std::vector<Site>> run() {
    const Function* entry = entry_function();
    if (entry == nullptr)
      return fail(codes::probe_off, "the module has no such vertex, fragment or compute entry point");
    const Id note_place = declare_place_note();
    report_ = declare_report();
    const std::vector<const Function*> tree = index.call_tree(entry->id);
    for (const Function* function : tree) {
      for (const Instruction instruction : function->code) {
        lines.follow(instruction);
        shadows_.follow(*function, instruction);
        watch_writes(instruction);
        if (function == entry && instruction.op() == Op::Return) watch_end(rewriter.before(instruction));
      }
    }
    call(rewriter.start_of(*entry), note_place);
    for (const Function& function : index.functions()) {
      if (std::ranges::count(tree, &function) != 0) continue;
      for (const Instruction call : function.calls) {
        if (std::ranges::count(tree, index.function(call[3])) != 0) shadows_.mend_foreign_call(call);
      }
    }
    rewriter.commit();
    return std::move(sites_);
  }

 private:
  Word number_site() {
    if (lines.line() == 0) return 0;
    const auto [known, is_new] = site_numbers_.try_emplace({lines.file(), lines.line()}, 0);
    if (is_new && sites_.size() < max_nan_sites) {
      known->second = word(sites_.size());
      sites_.push_back(site_here());
    }
    return known->second;
  }

  /// A fragment's tag takes the place of its depth.
  Id declare_place_note() {
    for (Id& variable : place_) variable = declare_private_word(rewriter);
    FunctionWriter f(rewriter, {});
    std::array<Id, 3> place = load_place(f);
    if (is_fragment()) place[2] = load_tag(f);
    for (Word axis = 0; axis < place.size(); ++axis) f.store(place_[axis], place[axis]);
    return f.finish();
  }

  /// void report(bool bad, float mark) {
  ///   if (!bad) return;
  ///   id = site of mark + 1;
  ///   if (atomicExchange(trace[site of mark].is_taken, 1) == 0) trace[site of mark].place = place;
  /// }
  Id declare_report() {
    id_ = declare_private_word(rewriter);
    FunctionWriter f(rewriter, {bool_type, float_type});
    f.when(f.parameter(0), [&] {
      const Id bits = f.value(Op::Bitcast, word_type, f.parameter(1));
      const Id offset = f.value(Op::ISub, word_type, bits, f.constant(Mark::first_bits));
      const Id number = f.value(Op::ShiftRightLogical, word_type, offset, f.constant(Mark::unused_bits));
      const Id is_mark = f.value(Op::ULessThan, bool_type, number, f.constant(max_nan_sites));
      const Id site = f.value(Op::Select, word_type, is_mark, number, f.constant(0));
      const Id start = f.value(Op::IMul, word_type, site, f.constant(nan_entry_words));
      const auto entry_word = [&](Word at) {
        return trace.pointer(f, f.value(Op::IAdd, word_type, start, f.constant(nan_entry(0) + at)));
      };
      f.store(id_, f.value(Op::IAdd, word_type, site, f.constant(1)));
      // Racing invocations would otherwise mix their places.
      const Id was_taken = f.value(Op::AtomicExchange, word_type, entry_word(0),
                                   f.constant(word(atomic_scope())), f.constant(0), f.constant(1));
      f.when(f.value(Op::IEqual, bool_type, was_taken, f.constant(0)), [&] {
        for (Word axis = 0; axis < place_.size(); ++axis)
          f.store(entry_word(1 + axis), f.value(Op::Load, word_type, place_[axis]));
      });
    });
    return f.finish();
  }

  void watch_end(const Rewriter::Place& place) {
    if (is_vertex()) watch_varyings(place);
    if (is_fragment()) watch_outputs(place);
    if (id_location_)
      store_fragment_id(place, *id_location_, place.value(Op::Load, word_type, id_),
                        rewriter.uint_constant(0));
  }

  void watch_varyings(const Rewriter::Place& place) {
    for (const Id output : interface_variables(StorageClass::Output)) {
      const Id type = index.pointee_of(output);
      if (index.has_decoration(output, Decoration::Location) && shadows_.covers(type))
        report_parts(place, place.value(Op::Load, type, output), shadow_behind(place, output), type);
    }
  }

  [[nodiscard]] bool only_flags() const { return has_nan_ != 0; }
  Id shadow_of(const Rewriter::Place& place, Id value) {
    return only_flags() ? value : shadows_.of(place, value);
  }
  Id shadow_behind(const Rewriter::Place& place, Id pointer) {
    return only_flags() ? place.value(Op::Load, index.pointee_of(pointer), pointer)
                        : shadows_.behind(place, pointer);
  }

  [[nodiscard]] bool is_float(Id type) const { return index.scalar_of(type).op() == Op::TypeFloat; }

  [[nodiscard]] bool is_buffer(Id pointer) const {
    const StorageClass storage = index.storage_of(pointer);
    return storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform ||
           storage == StorageClass::PhysicalStorageBuffer;
  }

  void watch_writes(Instruction instruction) {
    const Op op = instruction.op();
    if (op != Op::ImageWrite && op != Op::Store && op != Op::CopyMemory) return;
    const Rewriter::Place place = rewriter.before(instruction);
    if (op == Op::ImageWrite) {
      const Id colour = instruction[3];
      if (const Id type = index.type_of(colour); is_float(type))
        rewriter.set_word(instruction, 3, painted(place, colour, shadow_of(place, colour), type));
    } else if (const Id type = index.pointee_of(instruction[1]);
               is_buffer(instruction[1]) && shadows_.covers(type)) {
      const Id source = instruction[2];
      const Id value = op == Op::Store ? source : place.value(Op::Load, type, source);
      report_parts(place, value, op == Op::Store ? shadow_of(place, source) : shadow_behind(place, source),
                   type);
    }
  }

  /// Of a struct, an array or a matrix, and otherwise 0.
  [[nodiscard]] Word part_count(Id type) const {
    constexpr std::uint64_t most_elements = 256;
    const Instruction definition = index.definition(type);
    if (definition.op() == Op::TypeStruct) return definition.size() - 2;
    if (definition.op() == Op::TypeMatrix) return definition[3];
    return definition.op() == Op::TypeArray
               ? word(std::min(index.constant_value(definition[3]).value_or(1), most_elements))
               : 0;
  }

  void report_parts(const Rewriter::Place& place, Id value, Id shadow, Id type) {
    if (is_float(type) && part_count(type) == 0) report_components(place, value, shadow, type);
    for (Word part = 0; part < part_count(type); ++part) {
      const Id part_type = index.part_type(type, part);
      if (!shadows_.covers(part_type)) continue;
      const Id value_part = place.value(Op::CompositeExtract, part_type, value, part);
      report_parts(place, value_part, place.value(Op::CompositeExtract, part_type, shadow, part), part_type);
    }
  }

  /// Of a scalar or vector. Returns whether any is a NaN.
  Id report_components(const Rewriter::Place& place, Id value, Id shadow, Id type) {
    const Id bad = shadows_.is_nan(place, value, type);
    const Id any_bad = components_of(type) == 1 ? bad : place.value(Op::Any, bool_type, bad);
    if (only_flags()) {
      const Id before = place.value(Op::Load, word_type, has_nan_);
      place.emit(Op::Store, has_nan_,
                 place.value(Op::Select, word_type, any_bad, rewriter.uint_constant(1), before));
      return any_bad;
    }
    const Id marks = shadows_.as_float32(place, shadow, type);
    if (components_of(type) == 1) {
      call(place, report_, bad, marks);
      return any_bad;
    }
    for (Word at = 0; at < components_of(type); ++at) {
      const Id is_bad = place.value(Op::CompositeExtract, bool_type, bad, at);
      call(place, report_, is_bad, place.value(Op::CompositeExtract, float_type, marks, at));
    }
    return any_bad;
  }

  void watch_outputs(const Rewriter::Place& place) {
    for (const Instruction global : index.module()[Section::globals]) {
      if (global.op() != Op::Variable || global.as<StorageClass>(3) != StorageClass::Output ||
          std::ranges::count(entry_interface(), global[2]) == 0)
        continue;
      const Id whole = index.pointee_of(global[2]);
      const Id type = index.without_arrays(whole);
      if (index.decoration_value(global[2], Decoration::BuiltIn) == word(BuiltIn::FragDepth))
        report_components(place, place.value(Op::Load, type, global[2]), shadow_behind(place, global[2]),
                          type);
      if (!is_float(type) || !index.has_decoration(global[2], Decoration::Location)) continue;
      const auto paint = [&](Id output, Id shadow) {
        place.emit(Op::Store, output, painted(place, place.value(Op::Load, type, output), shadow, type));
      };
      const Id shadow = shadow_behind(place, global[2]);
      if (whole == type) paint(global[2], shadow);
      for (Word element = 0; element < part_count(whole); ++element) {
        const Id pointer = rewriter.pointer_type(StorageClass::Output, type);
        const Id output = place.value(Op::AccessChain, pointer, global[2], rewriter.uint_constant(element));
        paint(output, place.value(Op::CompositeExtract, type, shadow, element));
      }
    }
  }

  /// Reports a colour's NaNs, and returns magenta if it has any.
  Id painted(const Rewriter::Place& place, Id colour, Id shadow, Id type) {
    const Id bad = report_components(place, colour, shadow, type);
    const Id scalar = index.scalar_of(type)[1];
    if (scalar != float_type || only_flags()) return colour;
    std::vector<Id> channels;
    for (Word at = 0; at < components_of(type); ++at) {
      const Id channel = type == scalar ? colour : place.value(Op::CompositeExtract, scalar, colour, at);
      channels.push_back(place.value(
          Op::Select, scalar, bad, rewriter.constant(scalar, std::bit_cast<Word>(nan_colour[at])), channel));
    }
    return type == scalar ? channels[0] : place.value(Op::CompositeConstruct, type, Words(channels));
  }

  std::optional<Word> id_location_;
  Shadows shadows_;
  Id report_ = 0;
  /// Private variables: the invocation's place, and what it writes to `id_location_`.
  std::array<Id, 3> place_{};
  Id id_ = 0;
  /// For `only_flag`: a private variable.
  Id has_nan_ = 0;
  std::vector<Site> sites_{Site{}};
  std::map<std::pair<std::string_view, std::uint32_t>, Word> site_numbers_;
};

}  // namespace

Result<std::vector<Site>> watch_for_nans(Module& module, const Reflection& entry,
                                         const NanWatchOptions& options) {
  return NanWatcher(module, entry, options).run();
}

Id flag_nans(Module& module, const Reflection& entry, std::uint32_t set, std::uint32_t flag) {
  return NanWatcher(module, entry, {.set = set}).only_flag(flag);
}

std::vector<NanSource> read_nans(std::span<const Site> sites, std::span<const std::uint32_t> words,
                                 std::span<const std::uint32_t> seen, std::uint32_t tag_if_seen) {
  std::vector<NanSource> sources;
  for (std::uint32_t number = 0; number < sites.size(); ++number) {
    const Site& site = sites[number];
    const auto entry = words.subspan(nan_entry(number), nan_entry_words);
    if (entry[0] == 0) continue;
    NanSource& source = sources.emplace_back(NanSource{site.file, site.line, {entry[1], entry[2], entry[3]}});
    if (seen.empty() || seen[number + 1] == 0) continue;
    const std::uint32_t pixel = seen[number + 1] - 1;
    source.example = {pixel & 0xFFFF, pixel >> 16, tag_if_seen};
  }
  return sources;
}

}  // namespace kiln::instrument
