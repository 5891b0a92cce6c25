#include "engine/layer/sources/fingerprint.hpp"

#include "tests/engine/sources/project.hpp"

namespace kiln::test {
namespace {

using layer::Likeness;

constexpr std::string_view lighting = R"(
layout(binding = 0) uniform Look { mat4 view; mat4 model; vec4 lights[4]; };
layout(binding = 1) uniform sampler2D albedo;
float falloff(float reach) { if (reach > 4.0) return 0.0; return 1.0 / (reach * reach + 0.25); })";
constexpr std::string_view shading = R"(
  vec3 sum = vec3(0.1, 0.2, 0.3);
  for (int at = 0; at < 4; ++at) sum += lights[at].rgb * falloff(distance((view * lights[at]).xy, uv)) / 3.0;
  if (uv.x < 0.5) sum = sum * 0.5 + sum.zyx * 0.5;
  colour = vec4(pow(sum, vec3(2.2)) - texture(albedo, uv * 2.0 * 3.0).rgb, 1);)";

class Fingerprints : public ShaderProject {
 protected:
  static bool are_same(const ModuleDesc& one, const ModuleDesc& other, Likeness likeness) {
    return layer::fingerprint_of(one.words, one.stage, likeness)
        .value()
        .has_same_code(layer::fingerprint_of(other.words, other.stage, likeness).value());
  }
};

TEST_F(Fingerprints, IgnoreDebugInformation) {
  dir.write("lit.frag", shader_with(shading, lighting));
  EXPECT_TRUE(are_same(build({"glslc", "lit.frag"}), build({"glslangValidator", "-V", "-gVS", "lit.frag"}),
                       Likeness::strict));
}

TEST_F(Fingerprints, IgnoreHowVectorsArePutTogether) {
  EXPECT_TRUE(are_same(module_from(shader_with("colour.yz = uv.yx;")),
                       module_from(shader_with("colour = vec4(colour.x, uv.y, uv.x, colour.w);")),
                       Likeness::strict));
}

TEST_F(Fingerprints, SeeThroughOptimizers) {
  const std::string text = shader_with(shading, lighting);
  const ModuleDesc plain = module_from(text);
  EXPECT_TRUE(are_same(plain, module_from(text, {"-O"}), Likeness::loose));
  EXPECT_TRUE(are_same(plain, module_from(text, {"-Os"}), Likeness::loose));
}

TEST_F(Fingerprints, ChangeWithAnyOneToken) {
  const std::string text = shader_with(shading, lighting);
  const ModuleDesc plain = module_from(text);
  const ModuleDesc optimized = module_from(text, {"-O"});
  const std::vector<std::pair<std::string_view, std::string_view>> changes{
      {"0.25", "0.26"},    {"0.1, 0.2", "0.2, 0.1"}, {"at < 4", "at < 3"},
      {"(view", "(model"}, {".zyx", ".zxy"},         {"uv.x <", "uv.y <"},
      {"> 4.0", "< 4.0"},  {") - tex", ") + tex"},   {"binding = 1", "binding = 2"},
      {"/ 3.0", "* 3.0"}};
  for (const auto& [from, to] : changes) {
    const ModuleDesc changed = module_from(std::string(text).replace(text.find(from), from.size(), to));
    EXPECT_FALSE(are_same(plain, changed, Likeness::strict)) << to;
    EXPECT_FALSE(are_same(optimized, changed, Likeness::loose)) << to;
  }
}

}  // namespace
}  // namespace kiln::test
