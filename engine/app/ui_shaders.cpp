#include "engine/app/ui_shaders.hpp"

#include <kiln/builder.hpp>

namespace kiln::app {

Result<Shader> ui_vertex_shader(const Target& target) {
  using namespace sl;
  auto m = kiln::vertex(target);
  auto position = m.input<vec2>("position", 0);
  auto uv = m.input<vec2>("uv", 1);
  auto colour = m.input<vec4>("colour", 2);
  auto scale = m.push_constants("Screen").member<vec2>("scale");
  auto out_uv = m.output<vec2>("out_uv", 0);
  auto out_colour = m.output<vec4>("out_colour", 1);
  m.main([&] {
    out_uv = uv;
    out_colour = colour;
    m.position() = m.make<vec4>(position * scale - 1.0F, 0.0F, 1.0F);
  });
  return m.finish();
}

Result<Shader> ui_fragment_shader(const Target& target) {
  using namespace sl;
  auto m = kiln::fragment(target);
  auto uv = m.input<vec2>("uv", 0);
  auto colour = m.input<vec4>("colour", 1);
  auto font = m.bind<Texture<Shape::d2>>("font", {.set = 0, .binding = 0});
  auto result = m.output<vec4>("result", 0);
  m.main([&] { result = colour * font.sample(uv); });
  return m.finish();
}

Result<Shader> ui_texels_shader(const Target& target) {
  using namespace sl;
  auto m = kiln::fragment(target);
  auto uv = m.input<vec2>("uv", 0);
  m.input<vec4>("colour", 1);
  auto data =
      m.storage_buffer("Texels", {.binding = 0, .access = Access::read_only}).member<Array<uint>>("data");
  auto look = m.uniform_buffer("Look", {.binding = 1});
  auto channels = look.member<vec4>("channels");
  auto size = look.member<uvec2>("size");
  auto words = look.member<uint>("words");
  auto kind = look.member<uint>("kind");
  auto gain = look.member<float>("gain");
  auto encodes_srgb = look.member<uint>("encodes_srgb");
  auto result = m.output<vec4>("result", 0);
  m.main([&] {
    auto texel = min(to<uint>(max(uv, 0.0F) * to<float>(size)), size - 1U);
    auto start = (texel.y() * size.x() + texel.x()) * words;
    auto word = [&](uint channel) { return data[start + min(words - 1U, channel)]; };
    auto bits = m.make<uvec4>(word(0), word(1), word(2), word(3));
    auto whole = select(kind == 1U, to<float>(bits_as<ivec4>(bits)), to<float>(bits));
    auto value =
        select(channels > 0.0F, select(kind == 0U, bits_as<vec4>(bits), whole), m.make<vec4>(0.0F)) * gain;
    auto light = max(value.xyz(), 0.0F);
    auto encoded = select(light <= 0.0031308F, light * 12.92F,
                          pow(max(light, 0.0031308F), m.make<vec3>(1 / 2.4F)) * 1.055F - 0.055F);
    auto colour = select(encodes_srgb == 1U, encoded, light);
    auto grey = m.make<vec3>(colour.x() + colour.y() + colour.z() + value.w());
    auto shown = select(dot(channels, channels) == 1.0F, grey, colour);
    auto is_nan = kind == 0U && any((bits & 0x7FFFFFFFU) > 0x7F800000U);
    result = m.make<vec4>(select(is_nan, m.make<vec3>(1.0F, 0.0F, 1.0F), shown), 1.0F);
  });
  return m.finish();
}

}  // namespace kiln::app
