// Sampling, reading, writing and querying images.
#include <algorithm>
#include <array>

#include "shadergen/frontends/builder/codegen.hpp"

namespace kiln::emit {
namespace {

using spirv::ImageOperands;

/// The mask and ids that end an image instruction. They must be added in the order of their bits.
class ImageOperandList {
 public:
  void add(ImageOperands bit, Id id) {
    words_[0] |= spirv::word(bit);
    words_[++count_] = id;
  }
  [[nodiscard]] spirv::Words words() const { return {words_.data(), count_ == 0 ? 0 : count_ + 1}; }

 private:
  std::array<Word, 5> words_{};
  std::size_t count_ = 0;
};

/// One use of an image.
class ImageUse {
 public:
  ImageUse(Codegen& codegen, Place handle, bool reads, bool writes)
      : c_(codegen), place_(codegen.place(handle)) {
    const Root& root = c_.roots[place_.root];
    if (root.descriptor == 0 || c_.descriptors[root.descriptor].kind == DescriptorType::sampler) {
      refuse(codes::builder_type, "'{}' is not an image", root.name);
    }
    descriptor_ = &c_.descriptors[root.descriptor];
    c_.touch(place_, reads, writes);
    if (is(ImageDimension::subpass)) c_.require_stage(in_fragment, "an input attachment");
  }

  [[nodiscard]] const ImageType& type() const { return descriptor_->image; }
  [[nodiscard]] bool is(ImageDimension dimension) const { return type().dimension == dimension; }
  [[nodiscard]] bool is_storage() const { return is_storage_image(descriptor_->kind); }
  [[nodiscard]] bool has_levels() const {
    return !is_storage() && !type().multisampled && !is(ImageDimension::buffer) &&
           !is(ImageDimension::subpass);
  }
  [[nodiscard]] Type texel(std::uint8_t components = 4) const { return {descriptor_->texel, components}; }

  /// Not counting the layer.
  [[nodiscard]] std::uint8_t axes() const {
    constexpr std::uint8_t by_dimension[] = {1, 2, 3, 3, 1, 2};
    return entry_for(by_dimension, type().dimension);
  }

  void expect(bool holds, const char* otherwise) const {
    if (!holds) refuse(codes::builder_type, "'{}' {}", c_.roots[place_.root].name, otherwise);
  }

  Id sampling_coordinates(const Operand& coordinates) {
    return c_
        .resolve_as(coordinates, {Scalar::f32, static_cast<std::uint8_t>(axes() + type().arrayed)},
                    "the coordinates")
        .id;
  }

  /// A cube's face and layer share the third coordinate.
  Id texel_coordinates(const Operand& coordinates) {
    return c_
        .resolve_integer(coordinates, std::min<std::uint8_t>(axes() + type().arrayed, 3), "the coordinates")
        .id;
  }

  /// The sample of a multisampled image, and 0 for any other.
  Id sample_index(const Operand& sample) {
    expect(type().multisampled || !sample, "has neither levels nor samples to pick from");
    return type().multisampled ? c_.resolve_integer(sample, 1, "the sample").id : 0;
  }

  Id reference_depth(const Operand& compare) {
    expect(type().depth || !compare, "is no depth texture, so it takes no reference depth");
    return type().depth ? c_.resolve_as(compare, {Scalar::f32}, "the reference depth").id : 0;
  }

  void add_offset(ImageOperandList& list, const Operand& offset, bool may_vary) {
    if (!offset) return;
    expect(!is(ImageDimension::cube), "is a cube, which takes no offset");
    const Computed value = c_.resolve_as(offset, {Scalar::i32, axes()}, "the offset");
    const bool varies = value.constancy == Constancy::varying;
    expect(may_vary || !varies, "can take an offset that is not constant only in a gather");
    list.add(varies ? ImageOperands::Offset : ImageOperands::ConstOffset, value.id);
  }

  Id image() {
    const Id handle = load(place_);
    if (descriptor_->handle_type == descriptor_->image_type) return handle;
    return mark(c_.instruction(Spv::Image, descriptor_->image_type, handle), place_.non_uniform);
  }

  Id sampled_image() {
    expect(has_levels(), "cannot be sampled; fetch its texels");
    if (descriptor_->kind == DescriptorType::combined_image_sampler) return load(place_);
    expect(place_.sampler != 0, "must be combined with a sampler first");
    const PlaceRecord sampler = c_.places[place_.sampler];
    const Id type_id = c_.declare.intern(Spv::TypeSampledImage, 0, {descriptor_->image_type});
    const Id image_id = load(place_);
    return mark(c_.instruction(Spv::SampledImage, type_id, image_id, load(sampler)),
                place_.non_uniform || sampler.non_uniform);
  }

  Place texel_pointer(const Operand& coordinates, const Operand& sample) {
    const std::string& format = type().format;
    expect(format == "r32i" || format == "r32ui" || format == "r32f",
           "needs the format r32i, r32ui or r32f for atomics");
    const Id at = texel_coordinates(coordinates);
    const Id index = sample_index(sample);
    const Id pointer_type = c_.declare.pointer(StorageClass::Image, c_.declare.type(texel(1)));
    const Id image_pointer = c_.pointer_to(place_);
    const Id pointer = c_.instruction(Spv::ImageTexelPointer, pointer_type, image_pointer, at,
                                      index != 0 ? index : c_.declare.u32(0));
    const Root& root = c_.roots[place_.root];
    Root texel_root{.id = mark(pointer, place_.non_uniform),
                    .storage = StorageClass::Image,
                    .access = root.access,
                    .name = root.name};
    return c_.publish(
        PlaceRecord{.type = texel(1), .root = c_.add_root(std::move(texel_root)), .scope = c_.open.scope});
  }

 private:
  Id load(const PlaceRecord& place) {
    const Id handle_type = c_.descriptors[c_.roots[place.root].descriptor].handle_type;
    return mark(c_.instruction(Spv::Load, handle_type, c_.pointer_to(place)), place.non_uniform);
  }

  /// Vulkan wants the decoration on the very operand that the image instruction takes.
  Id mark(Id id, bool non_uniform) {
    if (non_uniform) c_.declare.decorate(id, Decoration::NonUniform);
    return id;
  }

  Codegen& c_;
  PlaceRecord place_;
  const DescriptorRecord* descriptor_ = nullptr;
};

Computed image_size(Codegen& c, ImageUse& use, const Operand& level) {
  use.expect(!use.is(ImageDimension::subpass), "is an input attachment, which has no size");
  use.expect(use.has_levels() || !level, "has no levels");
  const int axes = use.is(ImageDimension::cube) ? 2 : use.axes();
  const Type size{Scalar::i32, static_cast<std::uint8_t>(axes + use.type().arrayed)};
  if (!use.has_levels()) return c.compute(Spv::ImageQuerySize, size, use.image());
  const Id lod = c.resolve_integer(level ? level : 0, 1, "the level").id;
  return c.compute(Spv::ImageQuerySizeLod, size, use.image(), lod);
}

}  // namespace

Place Emitter::combine(Place image, Place sampler) {
  return codegen_->run([&](Codegen& c) {
    const auto single = [&](Place handle, DescriptorType kind) {
      const PlaceRecord place = c.place(handle);
      const Root& root = c.roots[place.root];
      if (root.descriptor == 0 || c.descriptors[root.descriptor].kind != kind ||
          place.needs_descriptor_index) {
        refuse(codes::builder_type, "'{}' is not a single {}", root.name, to_string(kind));
      }
      return place;
    };
    PlaceRecord combined = single(image, DescriptorType::sampled_image);
    combined.scope = std::max(combined.scope, single(sampler, DescriptorType::sampler).scope);
    combined.sampler = sampler.index;
    return c.publish(combined);
  });
}

Value Emitter::sample(Place texture, Operand coordinates, const Sampling& sampling) {
  return codegen_->run([&](Codegen& c) {
    ImageUse use(c, texture, true, false);
    const bool gradients = sampling.dx || sampling.dy;
    use.expect(int{gradients} + (sampling.lod ? 1 : 0) + (sampling.bias ? 1 : 0) <= 1,
               "can be sampled with only one of a level, a bias and gradients");
    const bool implicit = !gradients && !sampling.lod;
    if (implicit) c.require_stage(in_fragment, "sampling without a level or gradients");

    const Id at = use.sampling_coordinates(coordinates);
    const Id depth = use.reference_depth(sampling.compare);
    ImageOperandList list;
    if (sampling.bias)
      list.add(ImageOperands::Bias, c.resolve_as(sampling.bias, {Scalar::f32}, "the bias").id);
    if (sampling.lod) list.add(ImageOperands::Lod, c.resolve_as(sampling.lod, {Scalar::f32}, "the level").id);
    if (gradients) {
      list.add(ImageOperands::Grad,
               c.resolve_as(sampling.dx, {Scalar::f32, use.axes()}, "the gradient dx").id);
      list.add(ImageOperands::Grad,
               c.resolve_as(sampling.dy, {Scalar::f32, use.axes()}, "the gradient dy").id);
    }
    use.add_offset(list, sampling.offset, false);

    const Id sampled = use.sampled_image();
    if (depth != 0) {
      const Spv op = implicit ? Spv::ImageSampleDrefImplicitLod : Spv::ImageSampleDrefExplicitLod;
      return c.publish(c.compute(op, use.texel(1), sampled, at, depth, list.words()));
    }
    const Spv op = implicit ? Spv::ImageSampleImplicitLod : Spv::ImageSampleExplicitLod;
    return c.publish(c.compute(op, use.texel(), sampled, at, list.words()));
  });
}

Value Emitter::gather(Place texture, Operand coordinates, std::uint32_t component, const Sampling& sampling) {
  return codegen_->run([&](Codegen& c) {
    ImageUse use(c, texture, true, false);
    use.expect(use.is(ImageDimension::d2) || use.is(ImageDimension::cube),
               "must be 2D or a cube for a gather");
    use.expect(!sampling.lod && !sampling.bias && !sampling.dx && !sampling.dy,
               "is always gathered at level 0");
    use.expect(component < (use.type().depth ? 1 : 4), "has no such component");
    const Id at = use.sampling_coordinates(coordinates);
    const Id depth = use.reference_depth(sampling.compare);
    ImageOperandList list;
    use.add_offset(list, sampling.offset, true);
    const Id selector = depth != 0 ? depth : c.declare.u32(component);
    const Id sampled = use.sampled_image();
    return c.publish(c.compute(depth != 0 ? Spv::ImageDrefGather : Spv::ImageGather, use.texel(), sampled, at,
                               selector, list.words()));
  });
}

Value Emitter::fetch(Place image, Operand coordinates, Operand level) {
  return codegen_->run([&](Codegen& c) {
    ImageUse use(c, image, true, false);
    const bool attachment = use.is(ImageDimension::subpass);
    use.expect(!attachment || !coordinates, "is an input attachment, which takes no coordinates");
    use.expect(use.is_storage() || !use.is(ImageDimension::cube),
               "is a cube texture, which can only be sampled");
    const Id at = attachment ? c.splat(c.zero({Scalar::i32}), 2).id : use.texel_coordinates(coordinates);
    ImageOperandList list;
    if (use.has_levels()) {
      list.add(ImageOperands::Lod, c.resolve_integer(level ? level : 0, 1, "the level").id);
    } else if (const Id sample = use.sample_index(level)) {
      list.add(ImageOperands::Sample, sample);
    }
    const Spv op = attachment || use.is_storage() ? Spv::ImageRead : Spv::ImageFetch;
    const Id source = use.image();
    return c.publish(c.compute(op, use.texel(), source, at, list.words()));
  });
}

void Emitter::write(Place image, Operand coordinates, Operand texel, Operand sample) {
  codegen_->run([&](Codegen& c) {
    ImageUse use(c, image, false, true);
    const Id at = use.texel_coordinates(coordinates);
    const Id value = c.resolve_as(texel, use.texel(), "the texel").id;
    ImageOperandList list;
    if (const Id index = use.sample_index(sample)) list.add(ImageOperands::Sample, index);
    const Id destination = use.image();
    c.code().emit(Spv::ImageWrite, destination, at, value, list.words());
  });
}

Place Emitter::texel(Place image, Operand coordinates, Operand sample) {
  return codegen_->run(
      [&](Codegen& c) { return ImageUse(c, image, false, false).texel_pointer(coordinates, sample); });
}

Value Emitter::query(ImageQuery query, Place image, Operand argument) {
  return codegen_->run([&](Codegen& c) {
    ImageUse use(c, image, false, false);
    if (query == ImageQuery::size) return c.publish(image_size(c, use, argument));
    if (query == ImageQuery::lod) {
      c.require_stage(in_fragment, "a query of the level of detail");
      const Id at = c.resolve_as(argument, {Scalar::f32, use.axes()}, "the coordinates").id;
      return c.publish(c.compute(Spv::ImageQueryLod, {Scalar::f32, 2}, use.sampled_image(), at));
    }
    const bool levels = query == ImageQuery::levels;
    use.expect(!argument, "takes no operand for this query");
    use.expect(levels ? use.has_levels() : use.type().multisampled,
               levels ? "has no levels" : "is not multisampled");
    return c.publish(
        c.compute(levels ? Spv::ImageQueryLevels : Spv::ImageQuerySamples, {Scalar::i32}, use.image()));
  });
}

}  // namespace kiln::emit
