#include "shadergen/passes/instrument/result_watch.hpp"

#include <algorithm>

#include "shadergen/passes/instrument/loops.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Nothing writes the first word, but the driver cannot know that it is zero.
constexpr Word opaque_zero_word = 0;
constexpr Word loops_cut_word = 1;
constexpr Word channels_per_sink = 4;

/// It holds 0, or the complement of (y << 16 | x << 1 | is_infinite), so that the first texel is the largest.
constexpr Word texel_word(std::size_t sink, Word channel) {
  return 2 + word(sink) * channels_per_sink + channel;
}

bool ends_fragment(Instruction instruction) {
  const Op op = instruction.op();
  return op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation;
}

class ResultWatcher : Tracer {
 public:
  ResultWatcher(Module& module, const Reflection& entry, const ResultWatchOptions& options)
      : Tracer(module, entry, options.set, options.binding), reflection_(entry), options_(options) {}

  std::optional<ResultWatch> run() {
    const Function* entry = entry_function();
    if (entry == nullptr) return std::nullopt;
    const std::vector<Loop> loops = options_.loops ? find_loops(index) : std::vector<Loop>();
    if (!loops.empty()) {
      check_loops_ = declare_loop_check();
      for (const Loop& loop : loops) mark_as_repeated(loop);
    }
    check_texel_ = declare_texel_check();
    for (const Function* function : index.call_tree(entry->id)) {
      for (const Block& block : function->blocks) watch_block(*function, block);
    }
    const Id wrapper = declare_wrapper(entry->id);
    if (loops.empty() && watch_.sinks.empty()) return std::nullopt;
    if (queries_sizes_) rewriter.append(Section::capabilities).emit(Op::Capability, Capability::ImageQuery);
    start_at(wrapper, entry->id);
    rewriter.commit();
    return std::move(watch_);
  }

 private:
  /// A driver that limits loops keeps one count for all of them, and for all the invocations that it runs in
  /// step. Once that is spent, each later loop runs only once. So a last loop tells, where no count could:
  ///
  ///   void check_loops() { rounds = 0; do ++rounds; while (rounds < 3); if (rounds != 3) report(); }
  Id declare_loop_check() {
    // The driver may move the first round out of the loop, and runs the second in any case.
    constexpr Word wanted = 3;
    const Id rounds = declare_private_word(rewriter);
    FunctionWriter f(rewriter, {});
    const Id zero = f.value(Op::Load, word_type, trace.pointer(f, f.constant(opaque_zero_word)));
    const Id limit = f.value(Op::IAdd, word_type, zero, f.constant(wanted));
    const Id one = f.constant(1);
    f.store(rounds, f.constant(0));
    f.repeat([&] {
      const Id done = f.value(Op::IAdd, word_type, f.value(Op::Load, word_type, rounds), one);
      f.store(rounds, done);
      return f.value(Op::ULessThan, bool_type, done, limit);
    });
    f.when(f.value(Op::INotEqual, bool_type, f.value(Op::Load, word_type, rounds), f.constant(wanted)),
           [&] { f.store(trace.pointer(f, f.constant(loops_cut_word)), one); });
    return f.finish();
  }

  /// void check_texel(uint at, float value, uint x, uint y, bool is_written)
  ///
  /// It looks at the bits, since a driver may assume that isnan is false.
  Id declare_texel_check() {
    FunctionWriter f(rewriter, {word_type, float_type, word_type, word_type, bool_type});
    const Id infinity = f.constant(0x7F800000);
    const Id bits = f.value(Op::Bitcast, word_type, f.parameter(1));
    const Id magnitude = f.value(Op::BitwiseAnd, word_type, bits, f.constant(0x7FFFFFFF));
    const Id is_bad = f.value(Op::UGreaterThanEqual, bool_type, magnitude, infinity);
    f.when(f.value(Op::LogicalAnd, bool_type, is_bad, f.parameter(4)), [&] {
      const Id is_infinite = f.value(Op::IEqual, bool_type, magnitude, infinity);
      const Id kind = f.value(Op::Select, word_type, is_infinite, f.constant(1), f.constant(0));
      const Id column = f.value(Op::ShiftLeftLogical, word_type, f.parameter(2), f.constant(1));
      const Id row = f.value(Op::ShiftLeftLogical, word_type, f.parameter(3), f.constant(16));
      const Id key = f.value(Op::BitwiseOr, word_type, f.value(Op::BitwiseOr, word_type, row, column), kind);
      const Id complement = f.value(Op::Not, word_type, key);
      const Id pointer = trace.pointer(f, f.parameter(0));
      f.value(Op::AtomicUMax, word_type, pointer, f.constant(word(atomic_scope())), f.constant(0),
              complement);
    });
    return f.finish();
  }

  /// Notes the loop's blocks, and the functions that they call.
  void mark_as_repeated(const Loop& loop) {
    for (const Id label : loop.labels) {
      repeated_.insert(label);
      for (const Instruction instruction : index.block(label)->code) {
        if (instruction.op() != Op::FunctionCall || repeated_.contains(instruction[3])) continue;
        for (const Function* callee : index.call_tree(instruction[3])) repeated_.insert(callee->id);
      }
    }
  }

  void watch_block(const Function& function, const Block& block) {
    // Within a loop, the check would itself use up the driver's count.
    const bool may_check_loops =
        check_loops_ != 0 && !repeated_.contains(function.id) && !repeated_.contains(block.label);
    for (const Instruction instruction : block.code) {
      if (instruction.op() == Op::ImageWrite && options_.texels) watch_image_write(instruction);
      if (!ends_fragment(instruction)) continue;
      discards_ = true;
      if (may_check_loops) call(rewriter.before(instruction), check_loops_);
    }
  }

  [[nodiscard]] bool holds_floats(Id type) const { return index.scalar_of(type).op() == Op::TypeFloat; }

  template <class Writer>
  Id component(Writer& out, Id value, Id type, Word at) {
    return components_of(type) == 1 ? value
                                    : out.value(Op::CompositeExtract, index.scalar_of(type)[1], value, at);
  }

  struct TexelWrite {
    TexelSink sink;
    Id value = 0;
    Id type = 0;
    Word first_channel = 0;
    std::array<Id, 3> place{};
    Id is_written = 0;
  };

  template <class Writer>
  void check_channels(Writer& out, const TexelWrite& write) {
    const auto sink =
        static_cast<std::size_t>(std::ranges::find(watch_.sinks, write.sink) - watch_.sinks.begin());
    if (sink == watch_.sinks.size()) watch_.sinks.push_back(write.sink);
    for (Word at = 0; at < components_of(write.type) && write.first_channel + at < channels_per_sink; ++at) {
      Id number = component(out, write.value, write.type, at);
      if (index.scalar_of(write.type)[2] != 32) number = out.value(Op::FConvert, float_type, number);
      const Id position = rewriter.uint_constant(texel_word(sink, write.first_channel + at));
      (void)out.value(Op::FunctionCall, void_type, check_texel_, position, number, write.place[0],
                      write.place[1], write.is_written);
    }
  }

  [[nodiscard]] TexelSink sink_behind(Id image) const {
    Instruction origin = index.definition(image);
    while (origin.op() == Op::Load || origin.op() == Op::AccessChain || origin.op() == Op::CopyObject)
      origin = index.definition(origin[3]);
    if (origin.op() != Op::Variable) return {TexelSink::Kind::unknown_image};
    return {.kind = TexelSink::Kind::image,
            .set = index.decoration_value(origin[2], Decoration::DescriptorSet).value_or(0),
            .binding = index.decoration_value(origin[2], Decoration::Binding).value_or(0)};
  }

  /// A write outside the image is dropped, and the threads past an image's edge often make one.
  void watch_image_write(Instruction instruction) {
    const Id image = instruction[1];
    const Id coordinates = instruction[2];
    if (!holds_floats(index.type_of(instruction[3]))) return;
    const Id zero = rewriter.uint_constant(0);
    TexelWrite write{.sink = sink_behind(image),
                     .value = instruction[3],
                     .type = index.type_of(instruction[3]),
                     .place = {zero, zero, zero},
                     .is_written = rewriter.true_constant()};

    const Instruction image_type = index.definition(index.type_of(image));
    const Dim dimension = image_type.as<Dim>(3);
    const Word sides = dimension == Dim::Dim3D                               ? 3
                       : dimension == Dim::Dim1D || dimension == Dim::Buffer ? 1
                                                                             : 2;
    const Word axes = sides + image_type[5];
    const Rewriter::Place out = rewriter.before(instruction);
    const Id size_type = axes == 1 ? word_type : rewriter.type(Op::TypeVector, {word_type, axes});
    const Id size = out.value(Op::ImageQuerySize, size_type, image);
    queries_sizes_ = true;
    const Id coordinate_type = index.type_of(coordinates);
    const Op to_word = index.scalar_of(coordinate_type)[2] == 32 ? Op::Bitcast : Op::SConvert;
    for (Word axis = 0; axis < (dimension == Dim::Cube ? sides : axes); ++axis) {
      write.place[axis] = out.value(to_word, word_type, component(out, coordinates, coordinate_type, axis));
      const Id side = axes == 1 ? size : out.value(Op::CompositeExtract, word_type, size, axis);
      const Id is_inside = out.value(Op::ULessThan, bool_type, write.place[axis], side);
      write.is_written = out.value(Op::LogicalAnd, bool_type, write.is_written, is_inside);
    }
    check_channels(out, write);
  }

  void watch_outputs(FunctionWriter& f) {
    const std::array<Id, 3> place = load_place(f);
    for (const Id variable : entry_interface()) {
      const Id whole = index.pointee_of(variable);
      const Id type = index.without_arrays(whole);
      const bool is_depth = index.decoration_value(variable, Decoration::BuiltIn) == word(BuiltIn::FragDepth);
      const std::optional<Word> location = index.decoration_value(variable, Decoration::Location);
      if (index.storage_of(variable) != StorageClass::Output || !holds_floats(type) ||
          !(location || is_depth))
        continue;
      TexelWrite write{.sink = {is_depth ? TexelSink::Kind::depth : TexelSink::Kind::output},
                       .type = type,
                       .first_channel = index.decoration_value(variable, Decoration::Component).value_or(0),
                       .place = place,
                       .is_written = rewriter.true_constant()};
      const Id loaded = f.value(Op::Load, whole, variable);
      const std::uint64_t count =
          whole == type ? 1 : index.constant_value(index.definition(whole)[3]).value_or(1);
      for (Word element = 0; element < count; ++element) {
        write.sink.location = location.value_or(0) + element;
        write.value = whole == type ? loaded : f.value(Op::CompositeExtract, type, loaded, element);
        check_channels(f, write);
      }
    }
  }

  /// Calls the entry function and then checks, whichever way that returned.
  Id declare_wrapper(Id entry) {
    FunctionWriter f(rewriter, {});
    f.value(Op::FunctionCall, void_type, entry);
    if (options_.texels && is_fragment()) watch_outputs(f);
    if (check_loops_ != 0) f.value(Op::FunctionCall, void_type, check_loops_);
    return f.finish();
  }

  /// A shader that stores runs for hidden fragments too, unless it asks for the depth test first.
  [[nodiscard]] bool may_test_depth_first() const {
    const auto decides_coverage = [](const InterfaceVariable& output) { return !output.built_in.empty(); };
    return is_fragment() && !discards_ && std::ranges::none_of(reflection_.bindings, &Binding::writable) &&
           std::ranges::none_of(reflection_.outputs, decides_coverage);
  }

  void start_at(Id wrapper, Id entry) {
    bool adds_early_tests = may_test_depth_first();
    for (const Instruction declaration : index.module()[Section::entry_points]) {
      if (declaration[2] == entry) rewriter.set_word(declaration, 2, wrapper);
    }
    for (const Instruction mode : index.module()[Section::execution_modes]) {
      if (mode[1] != entry) continue;
      if (mode.as<ExecutionMode>(2) == ExecutionMode::EarlyFragmentTests) adds_early_tests = false;
      rewriter.set_word(mode, 1, wrapper);
    }
    if (adds_early_tests) {
      rewriter.append(Section::execution_modes)
          .emit(Op::ExecutionMode, wrapper, ExecutionMode::EarlyFragmentTests);
    }
  }

  const Reflection& reflection_;
  const ResultWatchOptions& options_;
  ResultWatch watch_;
  Id check_texel_ = 0;
  /// 0 if no loops are watched.
  Id check_loops_ = 0;
  /// The labels and functions that run within a loop.
  std::unordered_set<Id> repeated_;
  bool discards_ = false;
  bool queries_sizes_ = false;
};

}  // namespace

std::uint32_t ResultWatch::word_count() const { return texel_word(sinks.size(), 0); }

bool ResultWatch::loops_were_cut(std::span<const std::uint32_t> words) { return words[loops_cut_word] != 0; }

std::optional<BadTexel> ResultWatch::bad_texel(std::span<const std::uint32_t> words, std::size_t sink,
                                               std::uint32_t channel) {
  const Word entry = words[texel_word(sink, channel)];
  if (entry == 0) return std::nullopt;
  const Word key = ~entry;
  return BadTexel{(key & 0xFFFF) >> 1, key >> 16, (key & 1) != 0};
}

std::optional<ResultWatch> watch_results(Module& module, const Reflection& entry,
                                         const ResultWatchOptions& options) {
  return ResultWatcher(module, entry, options).run();
}

}  // namespace kiln::instrument
