// Blocks, textures, samplers and storage images, as Builder declares them.
#pragma once

#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include <kiln/sl/values.hpp>

namespace kiln::sl {

/// An array of descriptors. An index that may differ among invocations must be wrapped in non_uniform().
template <class Item>
class Descriptors {
 public:
  Descriptors(detail::Made<emit::Place> made) : place_(made.handle) {}

  Item operator[](const detail::Index auto& index) const {
    return detail::Made<emit::Place>{place_.owner->index(place_, index)};
  }

 private:
  emit::Place place_;
};

namespace detail {

template <bool IsArray>
class BasicBlock {
 public:
  explicit BasicBlock(emit::Block block) : block_(block) {}

  template <class T>
  std::conditional_t<IsArray, Descriptors<Ref<T>>, Ref<T>> member(std::string_view name,
                                                                  MemberOptions options = {}) const {
    return detail::Made<emit::Place>{
        block_.owner->member(block_, {name, detail::type_in<T>(*block_.owner), options})};
  }

 private:
  emit::Block block_;
};

}  // namespace detail

/// `block.member<T>(name, options)` adds a member, and they are laid out in that order. In an array of
/// blocks, a member is indexed by descriptor first: `weights[non_uniform(mesh)][vertex]`.
using Block = detail::BasicBlock<false>;
using Blocks = detail::BasicBlock<true>;

/// An array's layer is the last of its coordinates.
enum class Shape : std::uint8_t {
  d1,
  d1_array,
  d2,
  d2_array,
  d2_multisampled,
  d2_multisampled_array,
  d3,
  cube,
  cube_array,
  buffer
};

/// The texel type of a texture that is compared with a reference depth.
struct Depth;

namespace detail {

template <Shape Form, class Texel>
class ImageBase {
 protected:
  using enum Shape;
  static constexpr bool depth = std::same_as<Texel, Depth>;
  static constexpr bool is_cube = Form == cube || Form == cube_array;
  static constexpr bool arrayed =
      Form == d1_array || Form == d2_array || Form == d2_multisampled_array || Form == cube_array;
  static constexpr int axes = Form <= d1_array || Form == buffer ? 1 : Form < d3 ? 2 : 3;
  using Scalar = std::conditional_t<depth, float, Texel>;
  static_assert(std::same_as<Scalar, float> || std::same_as<Scalar, int> || std::same_as<Scalar, uint>);

 public:
  using Texels = Vector<Scalar, 4>;
  using TexelCoordinates = ScalarOrVector<int, is_cube ? 3 : axes + arrayed>;

  ImageBase(Made<emit::Place> made) : place_(made.handle) {}

  /// For calls to the emitter.
  [[nodiscard]] emit::Place handle() const { return place_; }
  static ImageType type() {
    using enum ImageDimension;
    return {.dimension = Form == Shape::buffer ? buffer
                         : is_cube             ? cube
                         : axes == 1           ? d1
                         : axes == 2           ? d2
                                               : d3,
            .texel = Float<Scalar>              ? BaseType::floating
                     : std::is_signed_v<Scalar> ? BaseType::signed_integer
                                                : BaseType::unsigned_integer,
            .arrayed = arrayed,
            .multisampled = Form == d2_multisampled || Form == d2_multisampled_array,
            .depth = depth};
  }

  /// One unfiltered texel, of a level or, if the image is multisampled, of a sample.
  [[nodiscard]] Value<Texels> fetch(Arg<TexelCoordinates> at, Operand level = {}) const {
    return Made<emit::Value>{emitter().fetch(place_, at.operand, level)};
  }
  [[nodiscard]] Value<ScalarOrVector<int, axes - is_cube + arrayed>> size(Operand level = {}) const {
    return query(emit::ImageQuery::size, level);
  }
  [[nodiscard]] Value<int> levels() const { return query(emit::ImageQuery::levels); }
  [[nodiscard]] Value<int> samples() const { return query(emit::ImageQuery::samples); }

 protected:
  [[nodiscard]] emit::Emitter& emitter() const { return *place_.owner; }
  [[nodiscard]] Made<emit::Value> query(emit::ImageQuery what, Operand argument = {}) const {
    return {emitter().query(what, place_, argument)};
  }

 private:
  emit::Place place_;
};

}  // namespace detail

/// An image with its sampler, or a uniform texel buffer. Texel is float, int, uint or Depth.
template <Shape Form, class Texel = float>
class Texture : public detail::ImageBase<Form, Texel> {
  using Base = detail::ImageBase<Form, Texel>;

 public:
  static constexpr DescriptorType descriptor_type =
      Form == Shape::buffer ? DescriptorType::uniform_texel_buffer : DescriptorType::combined_image_sampler;
  using Coordinates = detail::ScalarOrVector<float, Base::axes + Base::arrayed>;
  using Base::Base;

  /// `sample(uv)`, `sample(uv, {.lod = 0})`, or for a depth texture `sample(uv, {.compare = z})`.
  [[nodiscard]] Value<std::conditional_t<Base::depth, float, typename Base::Texels>> sample(
      Arg<Coordinates> at, const Sampling& how = {}) const {
    return detail::Made<emit::Value>{this->emitter().sample(this->handle(), at.operand, how)};
  }
  [[nodiscard]] Value<typename Base::Texels> gather(Arg<Coordinates> at, uint component = 0,
                                                    const Sampling& how = {}) const {
    return detail::Made<emit::Value>{this->emitter().gather(this->handle(), at.operand, component, how)};
  }
  /// As GLSL's textureQueryLod.
  [[nodiscard]] Value<vec2> lod(Arg<detail::ScalarOrVector<float, Base::axes>> at) const {
    return this->query(emit::ImageQuery::lod, at.operand);
  }
};

class Sampler {
 public:
  static constexpr DescriptorType descriptor_type = DescriptorType::sampler;

  Sampler(detail::Made<emit::Place> made) : place_(made.handle) {}

  [[nodiscard]] emit::Place handle() const { return place_; }
  static ImageType type() { return {}; }

 private:
  emit::Place place_;
};

/// An image that is bound apart from its sampler.
template <Shape Form, class Texel = float>
class SampledImage : public detail::ImageBase<Form, Texel> {
 public:
  static constexpr DescriptorType descriptor_type = DescriptorType::sampled_image;
  using detail::ImageBase<Form, Texel>::ImageBase;

  [[nodiscard]] Texture<Form, Texel> with(Sampler sampler) const {
    return detail::Made<emit::Place>{this->emitter().combine(this->handle(), sampler.handle())};
  }
};

/// A storage image, or a storage texel buffer. A cube's third coordinate is its face, plus six for each
/// layer.
template <Shape Form, class Texel = float>
class StorageImage : public detail::ImageBase<Form, Texel> {
  using Base = detail::ImageBase<Form, Texel>;

 public:
  static constexpr DescriptorType descriptor_type =
      Form == Shape::buffer ? DescriptorType::storage_texel_buffer : DescriptorType::storage_image;
  using Base::Base;

  void store(Arg<typename Base::TexelCoordinates> at, Arg<typename Base::Texels> texel,
             emit::Operand sample = {}) const {
    this->emitter().write(this->handle(), at.operand, texel.operand, sample);
    at.mark(this->emitter());
  }
  /// For atomic operations alone. The format must be r32i, r32ui or r32f.
  [[nodiscard]] Ref<Texel> texel(Arg<typename Base::TexelCoordinates> at, emit::Operand sample = {}) const {
    return detail::Made<emit::Place>{this->emitter().texel(this->handle(), at.operand, sample)};
  }
};

template <class Texel = float>
class InputAttachment {
 public:
  explicit InputAttachment(emit::Place place) : place_(place) {}

  /// This fragment's texel.
  [[nodiscard]] Value<Vector<Texel, 4>> load() const {
    return detail::Made<emit::Value>{place_.owner->fetch(place_, {})};
  }

 private:
  emit::Place place_;
};

// GLSL's names for the common forms.
using sampler2D = Texture<Shape::d2>;
using isampler2D = Texture<Shape::d2, int>;
using usampler2D = Texture<Shape::d2, uint>;
using sampler2DMS = Texture<Shape::d2_multisampled>;
using sampler2DArray = Texture<Shape::d2_array>;
using sampler2DShadow = Texture<Shape::d2, Depth>;
using sampler2DArrayShadow = Texture<Shape::d2_array, Depth>;
using sampler3D = Texture<Shape::d3>;
using samplerCube = Texture<Shape::cube>;
using samplerCubeArray = Texture<Shape::cube_array>;
using samplerCubeShadow = Texture<Shape::cube, Depth>;
using texture2D = SampledImage<Shape::d2>;
using texture2DArray = SampledImage<Shape::d2_array>;
using texture3D = SampledImage<Shape::d3>;
using textureCube = SampledImage<Shape::cube>;
using image2D = StorageImage<Shape::d2>;
using iimage2D = StorageImage<Shape::d2, int>;
using uimage2D = StorageImage<Shape::d2, uint>;
using image2DArray = StorageImage<Shape::d2_array>;
using image3D = StorageImage<Shape::d3>;
using imageCube = StorageImage<Shape::cube>;

}  // namespace kiln::sl
