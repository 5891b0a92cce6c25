// What a probed invocation does as it ends: it completes its entry in the census, tells the host's attachment
// its number, and may paint one of its values in place of its colour.
#include <bit>

#include "shadergen/passes/instrument/nan_watch.hpp"
#include "shadergen/passes/instrument/probe.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

class ExitWriter : Tracer {
 public:
  ExitWriter(Module& module, const Reflection& entry, const ProbeOptions& options, Id has_nan, ProbeMap& map)
      : Tracer(module, entry, options.set), options_(options), has_nan_(has_nan), map_(map) {}

  void run() {
    const Function& entry = *entry_function();
    const Rewriter::Place end = rewriter.before(entry.blocks.front().terminator);
    const Id depth = is_fragment() ? load_depth(end) : rewriter.uint_constant(0);
    const std::array<Id, 4> colour = load_colour(end);
    call(end, declare_completion(), depth, colour[0], colour[1], colour[2], colour[3]);
    if (options_.id_location)
      store_fragment_id(end, *options_.id_location, end.value(Op::Load, word_type, map_.number), depth);
    if (map_.painted) paint_colours(entry, end);
    rewriter.commit();
  }

 private:
  /// The one of the lowest location, or 0.
  [[nodiscard]] Id first_colour_output() const {
    Id first = 0;
    const auto rank = [&](Id output) {
      return std::pair(index.decoration_value(output, Decoration::Location).value_or(~Word{0}),
                       index.decoration_value(output, Decoration::Index).value_or(0));
    };
    for (const Id output : interface_variables(StorageClass::Output)) {
      if (is_fragment() && rank(output) < rank(first)) first = output;
    }
    return first;
  }

  /// Points at the output, or at its first element.
  Id colour_pointer(const Rewriter::Place& place) {
    const Id type = index.without_arrays(index.pointee_of(output_));
    if (type == index.pointee_of(output_)) return output_;
    return place.value(Op::AccessChain, rewriter.pointer_type(StorageClass::Output, type), output_,
                       rewriter.uint_constant(0));
  }

  /// Its bits.
  Id load_depth(const Rewriter::Place& place) {
    const Id output = map_.tests_early ? 0 : built_in_output(BuiltIn::FragDepth);
    if (output != 0) return place.value(Op::Bitcast, word_type, place.value(Op::Load, float_type, output));
    return load_place(place)[2];
  }

  /// As the bits of four floats.
  std::array<Id, 4> load_colour(const Rewriter::Place& place) {
    std::array<Id, 4> channels{};
    channels.fill(rewriter.uint_constant(0));
    channels[3] = rewriter.uint_constant(std::bit_cast<Word>(1.0F));
    const Id type = index.without_arrays(index.pointee_of(output_));
    const Instruction scalar = index.scalar_of(type);
    map_.has_colour = output_ != 0 && scalar[2] == 32;
    if (!map_.has_colour) return channels;
    const Id colour = place.value(Op::Load, type, colour_pointer(place));
    for (Word at = 0; at < components_of(type); ++at) {
      Id channel = type == scalar[1] ? colour : place.value(Op::CompositeExtract, scalar[1], colour, at);
      if (scalar.op() == Op::TypeInt)
        channel = place.value(scalar[3] != 0 ? Op::ConvertSToF : Op::ConvertUToF, float_type, channel);
      channels[at] = place.value(Op::Bitcast, word_type, channel);
    }
    return channels;
  }

  /// void complete(uint depth, uint red, uint green, uint blue, uint alpha) {
  ///   if (number - 1 < max_listed) census[number - 1] = {tag, depth, 1, has_nan, red, green, blue, alpha};
  /// }
  Id declare_completion() {
    FunctionWriter f(rewriter, {word_type, word_type, word_type, word_type, word_type});
    const Id position =
        f.value(Op::ISub, word_type, f.value(Op::Load, word_type, map_.number), f.constant(1));
    f.when(f.value(Op::ULessThan, bool_type, position, f.constant(probe_layout::max_listed)), [&] {
      const Id row = census_row(f, word_type, position);
      trace.store_row(f, row,
                      {f.value(Op::Load, word_type, map_.tag), f.parameter(0), f.constant(1),
                       f.value(Op::Load, word_type, has_nan_)});
      if (!map_.has_colour) return;
      trace.store_row(f, f.value(Op::IAdd, word_type, row, f.constant(1)),
                      {f.parameter(1), f.parameter(2), f.parameter(3), f.parameter(4)});
    });
    return f.finish();
  }

  void paint_colours(const Function& entry, const Rewriter::Place& end) {
    const Id shade = declare_shading();
    const Id type = index.without_arrays(index.pointee_of(output_));
    bool has_painted = is_colour(type);
    if (has_painted) end.emit(Op::Store, colour_pointer(end), painted(end, shade, type));
    for (const Function* function : index.call_tree(entry.id)) {
      for (const Instruction write : function->code) {
        if (output_ != 0 || write.op() != Op::ImageWrite || !is_colour(index.type_of(write[3]))) continue;
        rewriter.set_word(write, 3, painted(rewriter.before(write), shade, index.type_of(write[3])));
        has_painted = true;
      }
    }
    if (!has_painted) map_.painted.reset();
  }

  [[nodiscard]] bool is_colour(Id type) const { return index.scalar_of(type)[1] == float_type; }
  Id float_constant(float number) { return rewriter.constant(float_type, std::bit_cast<Word>(number)); }

  Id painted(const Rewriter::Place& place, Id shade, Id type) {
    call(place, shade);
    std::vector<Id> channels;
    channels.reserve(shaded_.size() + 1);
    for (const Id channel : shaded_)
      channels.push_back(place.value(Op::Bitcast, float_type, place.value(Op::Load, word_type, channel)));
    channels.push_back(float_constant(1));
    channels.resize(components_of(type));
    return type == float_type ? channels[0] : place.value(Op::CompositeConstruct, type, Words(channels));
  }

  Id load_component(FunctionWriter& f, const Site& site, Word at) {
    const Id bits = f.value(Op::Load, word_type, map_.painted->words[at]);
    if (site.base != BaseType::floating)
      return f.value(site.base == BaseType::signed_integer ? Op::ConvertSToF : Op::ConvertUToF, float_type,
                     bits);
    if (!site.is_wide) return f.value(Op::Bitcast, float_type, bits);
    const Id pair = f.value(Op::CompositeConstruct, rewriter.type(Op::TypeVector, {word_type, 2}), bits,
                            f.value(Op::Load, word_type, map_.painted->words[1]));
    return f.value(Op::FConvert, float_type, f.value(Op::Bitcast, rewriter.type(Op::TypeFloat, {64}), pair));
  }

  /// Two dark greys, in squares of 8 pixels.
  Id chequer(FunctionWriter& f) {
    const std::array<Id, 3> place = load_place(f);
    const Id mixed = f.value(Op::BitwiseXor, word_type, place[0], place[1]);
    const Id is_odd = f.value(Op::INotEqual, bool_type,
                              f.value(Op::BitwiseAnd, word_type, mixed, f.constant(8)), f.constant(0));
    return f.value(Op::Select, float_type, is_odd, float_constant(0.2F), float_constant(0.1F));
  }

  /// void shade() { shaded = !has_run ? chequer : any(isnan(value)) ? magenta : (value - least) * scale; }
  Id declare_shading() {
    const Site& site = map_.sites[map_.painted->site];
    for (Id& channel : shaded_) channel = declare_private_word(rewriter);
    FunctionWriter f(rewriter, {});
    const auto load_setting = [&](Word at) {
      return f.value(Op::Bitcast, float_type, f.value(Op::Load, word_type, trace.pointer(f, f.constant(at))));
    };
    const Id least = load_setting(probe_layout::paint_least);
    const Id scale = load_setting(probe_layout::paint_scale);
    std::array<Id, 3> channels{};
    channels.fill(float_constant(0));
    Id has_nan = 0;
    for (Word at = 0; at < std::min(site.components, 3U); ++at) {
      const Id component = load_component(f, site, at);
      const Id is_nan = f.value(Op::IsNan, bool_type, component);
      has_nan = at == 0 ? is_nan : f.value(Op::LogicalOr, bool_type, has_nan, is_nan);
      channels[at] = f.value(Op::FMul, float_type, f.value(Op::FSub, float_type, component, least), scale);
    }
    if (site.components == 1) channels.fill(channels[0]);

    const Id has_run =
        f.value(Op::INotEqual, bool_type, f.value(Op::Load, word_type, map_.painted->has_run), f.constant(0));
    const Id background = chequer(f);
    for (Word at = 0; at < channels.size(); ++at) {
      const Id marked =
          f.value(Op::Select, float_type, has_nan, float_constant(nan_colour[at]), channels[at]);
      f.store(shaded_[at],
              f.value(Op::Bitcast, word_type, f.value(Op::Select, float_type, has_run, marked, background)));
    }
    return f.finish();
  }

  const ProbeOptions& options_;
  /// A private variable.
  Id has_nan_;
  ProbeMap& map_;
  const Id output_ = first_colour_output();
  /// Private variables, for the bits of red, green and blue.
  std::array<Id, 3> shaded_{};
};

}  // namespace

void add_probe_exit(Module& module, const Reflection& entry, const ProbeOptions& options, ProbeMap& map) {
  const Id has_nan = flag_nans(module, entry, options.set, probe_layout::nan_flag);
  ExitWriter(module, entry, options, has_nan, map).run();
}

}  // namespace kiln::instrument
