#include "engine/app/ui_shaders.hpp"

#include <kiln/builder.hpp>

namespace kiln::app {

using namespace sl;

Result<Shader> ui_vertex_shader(const Target& target) {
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
  auto m = kiln::fragment(target);
  auto uv = m.input<vec2>("uv", 0);
  auto colour = m.input<vec4>("colour", 1);
  auto font = m.bind<Texture<Shape::d2>>("font", {.set = 0, .binding = 0});
  auto result = m.output<vec4>("result", 0);
  m.main([&] { result = colour * font.sample(uv); });
  return m.finish();
}

}  // namespace kiln::app
