#include "engine/reload/full_screen.hpp"

#include <kiln/builder.hpp>

namespace kiln::reload {

using namespace sl;

Result<Shader> full_screen_vertex_shader(const Target& target, const Reflection& fragment) {
  auto m = kiln::vertex(target);
  m.main([&] {
    auto index = m.vertex_index();
    auto uv = to<float>(m.make<ivec2>((index << 1) & 2, index & 2));
    m.position() = m.make<vec4>(uv * 2.0F - 1.0F, 0.0F, 1.0F);

    for (const InterfaceVariable& input : fragment.inputs) {
      const DataType& type = input.type;
      if (!input.location || type.base != BaseType::floating || type.bits != 32 || type.columns != 1 ||
          !input.array_lengths.empty())
        continue;
      const auto write = [&]<class T>(Value<T> value) {
        m.output<T>(input.name, *input.location, {.component = input.component}) = value;
      };
      if (type.rows == 1) write(uv.x());
      if (type.rows == 2) write(uv);
      if (type.rows == 3) write(m.make<vec3>(uv, 0.0F));
      if (type.rows == 4) write(m.make<vec4>(uv, 0.0F, 1.0F));
    }
  });
  return m.finish();
}

}  // namespace kiln::reload
