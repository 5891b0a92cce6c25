#include "shadergen/instrument/nan_watch.hpp"

#include <algorithm>
#include <bit>

#include "shadergen/base/error.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Each site has an entry: 0 or one of the two forms below, and then one invocation's place in that form.
/// Site 0 stands for an unknown source.
constexpr std::uint32_t nan_entry_words = 4;
constexpr std::uint32_t whole_place = 1;
constexpr std::uint32_t packed_pixel = 2;
constexpr std::uint32_t max_nan_sites = trace_header_words / nan_entry_words - 1;

constexpr std::uint32_t nan_entry(std::uint32_t site) { return (site + 1) * nan_entry_words; }

/// These only move values about.
bool passes_values_on(Op op) {
  constexpr std::array ops{Op::Function,         Op::FunctionParameter,
                           Op::FunctionCall,     Op::Phi,
                           Op::Select,           Op::Undef,
                           Op::CopyObject,       Op::CompositeConstruct,
                           Op::CompositeExtract, Op::CompositeInsert,
                           Op::VectorShuffle,    Op::ConvertSToF,
                           Op::ConvertUToF};
  return std::ranges::find(ops, op) != ops.end();
}

class NanWatcher : Tracer {
 public:
  NanWatcher(Module& module, const Reflection& entry, std::uint32_t set) : Tracer(module, entry, set) {}

  Result<std::vector<Site>> run() {
    const Function* entry = entry_function();
    if (entry == nullptr) return fail("probe-off", "the module has no such fragment or compute entry point");
    note_ = declare_note();
    report_ = declare_report();
    for (const Function* function : index.call_tree(entry->id)) {
      for (const Instruction instruction : function->code) {
        follow_lines(instruction);
        watch_sources(instruction);
        watch_writes(instruction);
        if (function == entry && instruction.op() == Op::Return && is_fragment())
          watch_outputs(rewriter.before(instruction));
      }
    }
    rewriter.commit();
    return std::move(sites_);
  }

 private:
  /// void note(uint site, bool bad) { if (bad && first == 0) first = site; }
  Id declare_note() {
    FunctionWriter f(rewriter, {word_type, bool_type});
    const Id first = f.value(Op::Load, word_type, first_);
    const Id is_first = f.value(Op::LogicalAnd, bool_type, f.parameter(1),
                                f.value(Op::IEqual, bool_type, first, f.constant(0)));
    f.store(first_, f.value(Op::Select, word_type, is_first, f.parameter(0), first));
    return f.finish();
  }

  /// void report(bool bad) { if (bad) trace[first] = {1, place}; }
  Id declare_report() {
    FunctionWriter f(rewriter, {bool_type});
    f.when(f.parameter(0), [&] {
      const std::array<Id, 3> place = load_place(f);
      const Id first = f.value(Op::Load, word_type, first_);
      const Id start = f.value(Op::IMul, word_type, first, f.constant(nan_entry_words));
      // The pixel goes in one word, so that racing invocations cannot mix their coordinates.
      const Id row = f.value(Op::ShiftLeftLogical, word_type, place[1], f.constant(16));
      const std::array entry{is_fragment() ? f.value(Op::BitwiseOr, word_type, row, place[0]) : place[0],
                             is_fragment() ? f.constant(0) : place[1],
                             is_fragment() ? f.constant(0) : place[2]};
      const auto store = [&](Word at, Id value) {
        f.store(trace.pointer(f, f.value(Op::IAdd, word_type, start, f.constant(nan_entry(0) + at))), value);
      };
      store(0, f.constant(is_fragment() ? packed_pixel : whole_place));
      for (Word axis = 0; axis < entry.size(); ++axis) store(1 + axis, entry[axis]);
    });
    return f.finish();
  }

  [[nodiscard]] bool is_float(Id type) const { return index.scalar_of(type).op() == Op::TypeFloat; }

  /// By the bits, since a driver may take OpIsNan to be false.
  Id has_nan(const Rewriter::Place& place, Id value, Id type) {
    const Instruction definition = index.definition(type);
    if (definition.op() == Op::TypeVector || definition.op() == Op::TypeMatrix) {
      Id any = 0;
      for (Word part = 0; part < definition[3]; ++part) {
        const Id bad =
            has_nan(place, place.value(Op::CompositeExtract, definition[2], value, part), definition[2]);
        any = any == 0 ? bad : place.value(Op::LogicalOr, bool_type, any, bad);
      }
      return any;
    }
    if (type != float_type) value = place.value(Op::FConvert, float_type, value);
    const Id bits = place.value(Op::Bitcast, word_type, value);
    const Id magnitude = place.value(Op::BitwiseAnd, word_type, bits, rewriter.uint_constant(0x7FFFFFFF));
    return place.value(Op::UGreaterThan, bool_type, magnitude, rewriter.uint_constant(0x7F800000));
  }

  void note(const Rewriter::Place& place, Id value) {
    const Site here = site_here();
    const bool is_new_line = sites_.back().line != here.line || sites_.back().file != here.file;
    if (is_new_line && sites_.size() == max_nan_sites) return;
    if (is_new_line) sites_.push_back(here);
    const Id bad = has_nan(place, value, index.type_of(value));
    call(place, note_, rewriter.uint_constant(word(sites_.size() - 1)), bad);
  }

  [[nodiscard]] bool is_local(Id pointer) const {
    const StorageClass storage = storage_of(pointer);
    return storage == StorageClass::Function || storage == StorageClass::Private ||
           storage == StorageClass::Output;
  }

  void watch_sources(Instruction instruction) {
    if (instruction.op() == Op::Store) {
      // A compiler may have folded 0.0 / 0.0 already.
      const Op source = index.definition(instruction[2]).op();
      if ((source == Op::Constant || source == Op::ConstantComposite) &&
          is_float(index.type_of(instruction[2])))
        note(rewriter.before(instruction), instruction[2]);
    } else if (is_float(result_type_of(instruction)) && !passes_values_on(instruction.op()) &&
               (instruction.op() != Op::Load || !is_local(instruction[3]))) {
      note(rewriter.after(instruction), result_of(instruction));
    }
  }

  void watch_writes(Instruction instruction) {
    if (instruction.op() == Op::ImageWrite && is_float(index.type_of(instruction[3]))) {
      rewriter.set_word(instruction, 3,
                        painted(rewriter.before(instruction), instruction[3], index.type_of(instruction[3])));
    } else if (instruction.op() == Op::Store && !is_local(instruction[1]) &&
               storage_of(instruction[1]) != StorageClass::Workgroup) {
      report_parts(rewriter.before(instruction), instruction[2], index.type_of(instruction[2]));
    }
  }

  /// Of a struct or an array, and otherwise 0.
  [[nodiscard]] Word part_count(Id type) const {
    constexpr std::uint64_t most_elements = 256;
    const Instruction definition = index.definition(type);
    if (definition.op() == Op::TypeStruct) return definition.size() - 2;
    return definition.op() == Op::TypeArray
               ? word(std::min(index.constant_value(definition[3]).value_or(1), most_elements))
               : 0;
  }

  void report_parts(const Rewriter::Place& place, Id value, Id type) {
    if (is_float(type)) call(place, report_, has_nan(place, value, type));
    for (Word part = 0; part < part_count(type); ++part) {
      const Id part_type = index.part_type(type, part);
      report_parts(place, place.value(Op::CompositeExtract, part_type, value, part), part_type);
    }
  }

  void watch_outputs(const Rewriter::Place& place) {
    for (const Instruction global : index.module()[Section::globals]) {
      if (global.op() != Op::Variable || global.as<StorageClass>(3) != StorageClass::Output) continue;
      const Id whole = index.pointee_of(global[2]);
      const Id type = index.without_arrays(whole);
      if (!is_float(type) || !index.has_decoration(global[2], Decoration::Location)) continue;
      const auto paint = [&](Id output) {
        place.emit(Op::Store, output, painted(place, place.value(Op::Load, type, output), type));
      };
      if (whole == type) paint(global[2]);
      for (Word element = 0; element < part_count(whole); ++element) {
        const Id pointer = rewriter.pointer_type(StorageClass::Output, type);
        paint(place.value(Op::AccessChain, pointer, global[2], rewriter.uint_constant(element)));
      }
    }
  }

  /// Reports a colour that has a NaN, and returns magenta for it.
  Id painted(const Rewriter::Place& place, Id colour, Id type) {
    const Id bad = has_nan(place, colour, type);
    call(place, report_, bad);
    const Id scalar = index.scalar_of(type)[1];
    if (scalar != float_type) return colour;
    constexpr std::array magenta{1.0F, 0.0F, 1.0F, 1.0F};
    std::vector<Id> channels;
    for (Word at = 0; at < components_of(type); ++at) {
      const Id channel = type == scalar ? colour : place.value(Op::CompositeExtract, scalar, colour, at);
      channels.push_back(place.value(Op::Select, scalar, bad,
                                     rewriter.constant(scalar, std::bit_cast<Word>(magenta[at])), channel));
    }
    return type == scalar ? channels[0] : place.value(Op::CompositeConstruct, type, Words(channels));
  }

  const Id first_ = declare_private_word(rewriter);
  Id note_ = 0;
  Id report_ = 0;
  std::vector<Site> sites_{Site{}};
};

}  // namespace

Result<std::vector<Site>> watch_for_nans(Module& module, const Reflection& entry, std::uint32_t set) {
  return NanWatcher(module, entry, set).run();
}

std::vector<kiln::detail::NanSource> read_nans(std::span<const Site> sites,
                                               std::span<const std::uint32_t> words) {
  std::vector<kiln::detail::NanSource> sources;
  for (std::uint32_t number = 0; number < sites.size(); ++number) {
    const Site& site = sites[number];
    const auto entry = words.subspan(nan_entry(number), nan_entry_words);
    const auto same_line = [&](const kiln::detail::NanSource& known) {
      return known.line == site.line && known.file == site.file;
    };
    if (entry[0] == 0 || std::ranges::any_of(sources, same_line)) continue;
    sources.push_back({site.file, site.line,
                       entry[0] == packed_pixel ? std::array{entry[1] & 0xFFFF, entry[1] >> 16, 0U}
                                                : std::array{entry[1], entry[2], entry[3]}});
  }
  return sources;
}

}  // namespace kiln::instrument
