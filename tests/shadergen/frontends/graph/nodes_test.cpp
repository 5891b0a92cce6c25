// Runs every standard node on the device, beside GLSL or a CPU reference.
#include <cmath>
#include <set>
#include <sstream>

#include <kiln/detail/thumbnails.hpp>

#include "shadergen/base/files.hpp"
#include "tests/shadergen/frontends/graph/support.hpp"
#include "tests/support/gpu.hpp"

namespace kiln::test {
namespace {

struct NodeCase {
  /// "type" or "type.output".
  std::string_view node;
  /// "port=source ...", where a source is one of `shared_inputs` or a JSON value.
  const char* inputs;
  const char* glsl;
  const char* settings = "";
};

/// Each is a formula and GLSL alike. They differ from pixel to pixel, and most lie between 0 and 1.
constexpr std::array<std::array<const char*, 3>, 11> shared_inputs{{
    {"float", "x", "fract(uv.x * 0.937 + uv.y * 31.7) * 0.9 + 0.05"},
    {"float", "y", "fract(uv.x * 3.31 + uv.y * 77.3) * 0.9 + 0.05"},
    {"vec2", "p", "vec2(x, y)"},
    {"vec3", "a", "vec3(x, y, 0.43)"},
    {"vec3", "b", "vec3(0.71, 1.0 - x, y * y + 0.05)"},
    {"vec3", "s", "a * 7.0 - 3.3"},
    {"vec3", "n", "normalize(vec3(p - 0.5, 0.8))"},
    {"vec4", "c", "vec4(b, x)"},
    {"float", "slope", "0.3 * uv.x - 0.2 * uv.y"},
    {"bool", "yes", "x > 0.5"},
    {"bool", "also", "y > 0.5"},
}};

constexpr const char* on_picture = "'name': 'picture'";

// clang-format off
constexpr NodeCase node_cases[]{
  {"constant", "value=0.25", "vec2(0.25)", "'as': 'vec2'"}, {"dot", "in=a", "a"},
  {"time", "", "time"}, {"timedelta", "", "time_delta"}, {"frame", "", "float(frame)"}, {"resolution", "", "resolution"},
  {"mouse", "", "mouse.xy / resolution"}, {"mouse.outpressed", "", "true"}, {"pixel", "", "gl_FragCoord.xy - 0.5"},
  {"invocation", "", "dot(gl_FragCoord.xy - 0.5, vec2(1, resolution.x))"}, {"invocation.outid", "", "vec3(gl_FragCoord.xy - 0.5, 0)"},
  {"texcoord", "", "uv"}, {"position", "", "vec3(2 * uv.x - 1, 1 - 2 * uv.y, 0)"}, {"normal", "", "vec3(0, 0, 1)"},
  {"tangent", "", "vec3(1, 0, 0)"}, {"bitangent", "", "vec3(0, 1, 0)"}, {"geomcolor", "", "vec4(1)"},
  {"viewdirection", "", "vec3(0, 0, -1)"}, {"facingratio", "normal=n", "n.z"},

  {"add", "in1=a in2=x", "a + x"}, {"subtract", "in1=x in2=b", "x - b"}, {"multiply", "in1=a in2=b", "a * b"},
  {"divide", "in1=c in2=y", "c / y"}, {"modulo", "in1=s in2=0.7", "mod(s, 0.7)"}, {"fract", "in=s", "fract(s)"},
  {"invert", "in=a", "1 - a"}, {"absval", "in=s", "abs(s)"}, {"sign", "in=s", "sign(s)"}, {"floor", "in=s", "floor(s)"},
  {"ceil", "in=s", "ceil(s)"}, {"round", "in=s", "floor(s + 0.5)"}, {"power", "in1=a in2=y", "pow(a, vec3(y))"},
  {"safepower", "in1=s in2=2", "s * abs(s)"}, {"sqrt", "in=a", "sqrt(a)"}, {"ln", "in=a", "log(a)"}, {"exp", "in=s", "exp(s)"},
  {"sin", "in=s", "sin(s)"}, {"cos", "in=s", "cos(s)"}, {"tan", "in=a", "tan(a)"}, {"asin", "in=a", "asin(a)"},
  {"acos", "in=a", "acos(a)"}, {"atan2", "iny=s inx=b", "atan(s, b)"}, {"min", "in1=a in2=b", "min(a, b)"},
  {"max", "in1=a in2=b", "max(a, b)"}, {"clamp", "in=s low=-1 high=y", "clamp(s, -1, y)"},
  {"mix", "fg=a bg=b mix=x", "a * x + b * (1 - x)"}, {"step", "in=a edge=b", "step(b, a)"},
  {"smoothstep", "in=s low=-1 high=2", "smoothstep(-1, 2, s)"}, {"smoothstep", "in=x low=1 high=0", "1 - smoothstep(0, 1, x)"},
  {"remap", "in=a inlow=1 inhigh=3 outlow=10 outhigh=20", "5 * a + 5"},
  {"range", "in=a inhigh=0.5 gamma=2 outhigh=3 doclamp=true", "3 * min(sqrt(2 * a), 1)"},
  {"trianglewave", "in=s", "abs(s - round(s))"}, {"multiplyadd", "in1=a in2=b in3=x", "fma(a, b, vec3(x))"}, {"negate", "in=s", "0 - s"},
  {"reciprocal", "in=a", "pow(a, vec3(-1))"}, {"trunc", "in=s", "vec3(ivec3(s))"}, {"snap", "in=s increment=0.5", "s - mod(s, 0.5)"},
  {"posterize", "in=a", "vec3(ivec3(4 * a)) / 4"}, {"inversesqrt", "in=a", "1 / sqrt(a)"}, {"logarithm", "in=a base=4", "log2(a) / 2"},
  {"sinh", "in=s", "sinh(s)"}, {"cosh", "in=s", "cosh(s)"}, {"tanh", "in=s", "tanh(s)"}, {"tanh", "in=1000", "1.0"},
  {"radians", "in=s", "s * PI / 180"}, {"degrees", "in=s", "s * 180 / PI"}, {"wrap", "in=s low=1 high=3", "s - 2 * floor((s - 1) / 2)"},
  {"pingpong", "in=s scale=2", "abs(s - 4 * round(s / 4))"}, {"sawtoothwave", "in=s", "2 * fract(s + 0.5) - 1"},
  {"squarewave", "in=s", "sign(sin(2 * PI * s))"}, {"ddx", "in=slope", "0.3 / resolution.x"}, {"ddy", "in=slope", "dFdy(slope)"},
  {"fwidth", "in=slope", "0.3 / resolution.x + 0.2 / resolution.y"},

  {"combine2", "in1=y in2=x", "p.yx"}, {"combine3", "in1=y in2=2 in3=x", "vec3(y, 2, x)"},
  {"combine4", "in1=1 in2=x in3=3 in4=y", "vec4(1, x, 3, y)"}, {"separate2.outx", "in=p", "x"}, {"separate2.outy", "in=p", "y"},
  {"separate3.outy", "in=b", "b.y"}, {"separate3.outz", "in=b", "b.z"}, {"separate4.outz", "in=c", "c.z"},
  {"separate4.outw", "in=c", "c.w"}, {"extract", "in=c index=2", "c[2]"}, {"convert", "in=c", "c.xy", "'as': 'vec2'"},
  {"convert", "in=yes", "vec3(yes)", "'as': 'vec3'"}, {"normalize", "in=s", "normalize(s)"}, {"magnitude", "in=c", "length(c)"},
  {"distance", "in1=a in2=b", "length(a - b)"}, {"dotproduct", "in1=a in2=s", "dot(a, s)"},
  {"crossproduct", "in1=a in2=b", "cross(a, b)"}, {"reflect", "in=a normal=n", "reflect(a, n)"},
  {"refract", "in=[0,0,-1] normal=n ior=1.5", "refract(vec3(0, 0, -1), n, 1 / 1.5)"},
  {"project", "in1=s in2=b", "normalize(b) * dot(s, normalize(b))"}, {"project.outrejection", "in1=s", "vec3(0, s.yz)"},
  {"faceforward", "in=a incident=s reference=n", "faceforward(a, s, n)"},
  {"rotate3d", "in=a amount=50 axis=b", "by_quaternion(a, b, radians(50.0))"},

  {"ifgreater", "value1=x value2=y in1=a in2=2", "x > y ? a : vec3(2)"}, {"ifgreater.outtest", "value1=x value2=x", "false"},
  {"ifgreatereq", "value1=x value2=y in1=a in2=b", "x >= y ? a : b"}, {"ifgreatereq.outtest", "value1=x value2=x", "true"},
  {"ifequal", "value1=x value2=x in1=a in2=b", "a"}, {"ifequal.outtest", "value1=x value2=2", "false"},
  {"select", "condition=yes in1=a in2=b", "yes ? a : b"}, {"switch", "in1=1 in2=2 in3=a in4=4 in5=5 which=2", "a"},
  {"switch", "in1=1 in5=b which=9", "b"}, {"and", "in1=yes in2=also", "yes && also"}, {"or", "in1=yes in2=also", "yes || also"},
  {"xor", "in1=yes in2=also", "yes ^^ also"}, {"not", "in=yes", "!yes"}, {"nand", "in1=yes in2=also", "!yes || !also"},
  {"static_switch", "off=a on=x", "vec3(x)", "'default': true"},

  {"luminance", "in=c", "0.2126 * c.r + 0.7152 * c.g + 0.0722 * c.b"}, {"rgbtohsv", "in=a", "to_hsv(a)"},
  {"rgbtohsv", "in=0.5", "vec3(0, 0, 0.5)"}, {"hsvtorgb", "in=a", "from_hsv(a)"},
  {"hsvadjust", "in=c amount=[0.3,0.5,2]", "vec4(from_hsv(to_hsv(b) * vec3(1, 0.5, 2) + vec3(0.3, 0, 0)), x)"},
  {"saturate", "in=a amount=0.25", "0.25 * a + 0.75 * dot(a, vec3(0.2126, 0.7152, 0.0722))"},
  {"contrast", "in=a amount=3", "3 * a - 1"}, {"premult", "in=c", "vec4(b * x, x)"}, {"unpremult", "in=c", "vec4(b / x, x)"},
  {"plus", "fg=a bg=b mix=x", "mix(b, b + a, x)"}, {"minus", "fg=a bg=b mix=x", "mix(b, b - a, x)"},
  {"difference", "fg=a bg=b", "max(a, b) - min(a, b)"}, {"screen", "fg=a bg=b", "a + b - a * b"},
  {"overlay", "fg=a bg=b", "mix(2 * a * b, 2 * (a + b - a * b) - 1, step(0.5, b))"},
  {"burn", "fg=a bg=b mix=x", "x * (1 - (1 - b) / a) + (1 - x) * b"}, {"dodge", "fg=a bg=b mix=x", "x * b / (1 - a) + (1 - x) * b"},
  {"softlight", "fg=a bg=b", "(1 - b) * a * b + b * (a + b - a * b)"}, {"linearlight", "fg=a bg=b mix=x", "mix(b, b + 2 * a - 1, x)"},
  {"exclusion", "fg=a bg=b", "a * (1 - b) + b * (1 - a)"}, {"channelmixer", "in=c red=[0,1,0] green=[0.5,0,0.5]", "vec4(c.g, (c.r + c.b) / 2, c.ba)"},
  {"colormask", "in=a mask=0.5 range=0.2 fuzziness=0.25", "1 - clamp(4 * length(a - 0.5) - 0.8, 0, 1)"},
  {"replacecolor", "in=a from=0.5 to=b range=0.3 fuzziness=0", "length(a - 0.5) < 0.3 ? b : a"},
  {"dither", "in=x", "x - bayer(ivec2(gl_FragCoord))"}, {"dither", "in=x", "x - bayer(ivec2(gl_FragCoord))"},
  {"over", "fg=c bg=[1,2,3,1]", "c + vec4(1, 2, 3, 1) * (1 - c.a)"},
  {"tonemap", "in=a exposure=2", "(4 * a * a + 0.04 * a) / (4 * a * a + 0.8 * a + 0.1)"},
  {"lineartosrgb", "in=[0.001,0.21404114,1]", "vec3(0.01292, 0.5, 1)"}, {"srgbtolinear", "in=[0.01292,0.5,1]", "vec3(0.001, 0.21404114, 1)"},

  {"rotate2d", "in=p amount=30", "turn(PI / 6) * p"},
  {"place2d", "texcoord=p pivot=0.5 scale=[2,4] rotate=90 offset=[1,0]", "vec2((y - 0.5) / 4 - 0.5, 0.5 - (x - 0.5) / 2)"},
  {"centered", "", "(2 * gl_FragCoord.xy - resolution) / resolution.y"}, {"tile", "texcoord=p", "mod(4 * p, 1)"},
  {"tile.outcell", "texcoord=p count=[2,3]", "vec2(ivec2(p * vec2(2, 3)))"},
  {"polar", "texcoord=p center=[0,1]", "vec2(length(p - vec2(0, 1)), 1 + atan((y - 1) / x) / (2 * PI))"},
  {"twirl", "texcoord=p", "0.5 + turn(2 * PI * distance(p, vec2(0.5))) * (p - 0.5)"},
  {"spherize", "texcoord=p", "p + 10 * (p - 0.5) * pow(length(p - 0.5), 4)"},
  {"radialshear", "texcoord=p", "p + 10 * (turn(PI / 2) * (p - 0.5)) * pow(length(p - 0.5), 2)"},
  {"flipbook", "texcoord=p count=[3,2] index=10.7", "(p + 1) / vec2(3, 2)"},

  {"image", "", "texture(picture, uv)", on_picture}, {"image.outrgb", "texcoord=p", "texture(picture, p).rgb", on_picture},
  {"tiledimage.outa", "texcoord=p uvtiling=2 uvoffset=0.5", "texture(picture, 2 * p - 0.5).a", on_picture},
  {"imagelod", "texcoord=p lod=0", "textureLod(picture, p, 0)", on_picture}, {"texturesize", "", "vec2(4, 2)", on_picture},
  {"triplanarprojection", "position=a normal=n", "triplanar(a, n)", on_picture},
  {"normalmap", "in=a scale=2", "normalize((2 * a - 1) * vec3(2, 2, 1))"},
  {"heighttonormal", "in=slope scale=2", "0.5 + 0.5 * normalize(vec3(-0.6, -0.4, 1))"},
  {"normalblend", "in1=[0.8,0.5,0.9] in2=[0.5,0.8,0.9]", "0.5 + 0.5 * normalize(vec3(0.6, 0.6, 0.64))"},
  {"normalreconstructz", "in=[0.8,0.5]", "vec3(0.8, 0.5, 0.9)"},
  {"bump", "height=slope scale=2", "normalize(vec3(-0.3, -0.2, 1))"},

  {"noise2d", "texcoord=p scale=-5 amplitude=a pivot=1", "1 + a * gradient_noise(vec3(-5 * p, 0))"},
  {"noise3d", "position=s", "gradient_noise(s)"}, {"fractal2d", "texcoord=p scale=3", "fractal(vec3(3 * p, 0), 3, 2, 0.5)"},
  {"fractal3d", "position=s octaves=4 lacunarity=1.7 diminish=0.6", "fractal(s, 4, 1.7, 0.6)"},
  {"cellnoise2d", "texcoord=p scale=9", "pcg3d(ivec3(9 * p, 0)).x"}, {"cellnoise3d.outcolor", "position=s", "pcg3d(ivec3(floor(s)))"},
  {"worleynoise2d", "texcoord=p scale=4", "worley(vec3(4 * p, 0), 1, false)"},
  {"worleynoise3d", "position=s jitter=0.7", "worley(s, 0.7, true)"},
  {"randomfloat", "in=1.5 min=2 max=4 seed=7", "2 + 2 * pcg3d(ivec3(0x3FC0, 0, 7)).x"},

  {"ramplr", "valuel=a valuer=b", "mix(a, b, uv.x)"}, {"ramptb", "valuet=a valueb=b texcoord=p", "mix(a, b, y)"},
  {"ramp4", "valuetl=1 valuetr=2 valuebl=3 valuebr=4 texcoord=p", "1 + x + 2 * y"},
  {"splitlr", "valuel=a valuer=b center=0.3", "uv.x < 0.3 ? a : b"}, {"splittb", "texcoord=p", "float(y > 0.5)"},
  {"colorramp", "in=x color1=a color2=b middle=0.25", "mix(mix(a, b, min(4 * x, 1)), vec3(1), max(x - 0.25, 0) / 0.75)"},
  {"checkerboard", "color1=a color2=b texcoord=p", "((int(8 * x) ^ int(8 * y)) & 1) == 1 ? a : b"},
  {"bricks", "texcoord=p", "mod(8 * y + 0.04, 1) > 0.08 && mod(4 * x + (int(8 * y) & 1) / 2.0 + 0.02, 1) > 0.04"},
  {"waves", "texcoord=p scale=2 distortion=0.5", "pow(abs(sin(PI * (2 * x + gradient_noise(vec3(2 * p, 0)) / 2))), 2)"},

  {"spheremask", "position=a center=0.5 radius=0.2 hardness=0.75", "clamp(1.8 - 4 * length(a - 0.5), 0, 1)"},
  {"sdcircle", "texcoord=p", "length(p - 0.5) - 0.25"},
  {"sdbox", "texcoord=p size=[0.6,0.4] rounding=0.1", "to_polygon(p - 0.5, vec2(0.2, 0.1) * sqrt(2.0), 4) - 0.1"},
  {"sdsegment", "texcoord=p", "to_segment(p, vec2(0.25), vec2(0.75)) - 0.05"},
  {"sdpolygon", "texcoord=p sides=5 radius=0.35", "to_polygon(p - 0.5, vec2(0.35), 5)"},
  {"sdunion", "in1=x in2=y smoothness=0.4", "smooth_min(x, y, 0.4)"}, {"sdintersect", "in1=x in2=y", "max(x, y)"},
  {"sdsubtract", "in1=slope in2=-0.1", "max(slope, 0.1)"}, {"sdoutline", "in=-0.5 width=x", "0.5 - x / 2"},
  {"sdfill", "in=slope softness=0.2", "1 - clamp(5 * slope + 0.5, 0, 1)"},
  {"circle", "texcoord=p radius=0.35", "length(p - 0.5) < 0.35"},
  {"line", "texcoord=p radius=0.2", "to_segment(p, vec2(0.25), vec2(0.75)) < 0.2"},

  {"gltf_pbr", "base_color=a metallic=x roughness=0.4 normal=n emissive=0.1 occlusion=y", "pbr(a, x, 0.4, n, vec3(0.1), y)"},
  {"expression", "u=x v=a", "-x * 2 + a.zyx / 4 - (x > 0.5 && !(a.y < 0.2) ? 1 : PI)",
   "'formula': 't = -u * 2; t + v.zyx / 4 - (u > .5 && !(v.g < 2e-1) ? 1 : pi)'"},
  {"expression", "u=x", "vec3(((int(x * 100) << 2 | 1) & 29) ^ 7, 0.5, gradient_noise(vec3(uv, 0)))",
   "'formula': 'vec3((int(u * 100) << 2 | 1) & 29 ^ 7, 1 / 2, noise2d())'"},
};
// clang-format on

/// The tests after the first run these, and noise_test.cpp the first five.
/// The last three need a scene, and tests/tools/models_test.py has them.
constexpr std::array nodes_tested_apart{
    "perlin2d",    "perlin3d",   "voronoi2d",      "voronoi3d", "fresnel",        "parameter",
    "output",      "discard",    "subgraph",       "repeat",    "subgraph_input", "subgraph_output",
    "bufferread",  "imageread",  "imagewrite",     "imagesize", "bufferlength",   "bufferwrite",
    "environment", "irradiance", "environment_pbr"};

std::string inputs_json(const char* terse) {
  std::string json;
  std::istringstream pairs(terse);
  for (std::string port, source; std::getline(pairs >> std::ws, port, '=') >> source;) {
    const bool is_link = std::isalpha(source[0]) != 0 && source != "true";
    json += fmt::format("{}'{}': {}", json.empty() ? "" : ", ", port, is_link ? "'" + source + "'" : source);
  }
  return json;
}

/// Each case has two rows of the picture, so that derivatives work.
std::string graph_of_cases() {
  std::vector<std::string> nodes{node("uv", "texcoord"), formula("band", "floor(pixel().y / 2)"),
                                 node("v0", "dot")};
  for (const auto& [type, name, text] : shared_inputs) {
    std::string links;
    for (const std::string source : {"uv", "x", "y", "p", "a", "b"}) {
      const graph::Program trial(must(graph::parse(graph_text({formula("it", text)}))), "");
      const std::vector<graph::Port> ports = trial.describe()[0].inputs;
      if (std::ranges::count(ports, source, &graph::Port::name) != 0)
        links += fmt::format("{0}={0} ", source);
    }
    nodes.push_back(formula(name, text, inputs_json(links.c_str())));
  }
  int count = 0;
  for (const NodeCase& one : node_cases) {
    const std::size_t dot = std::min(one.node.find('.'), one.node.size());
    nodes.push_back(
        node(fmt::format("n{}", count), one.node.substr(0, dot), inputs_json(one.inputs), one.settings));
    nodes.push_back(node(fmt::format("c{}", count), "convert",
                         fmt::format("'in': 'n{}{}'", count, one.node.substr(dot)), "'as': 'vec4'"));
    nodes.push_back(
        node(fmt::format("v{}", count + 1), "ifequal",
             fmt::format("'value1': 'band', 'value2': {0}, 'in1': 'c{0}', 'in2': 'v{0}'", count)));
    ++count;
  }
  nodes.push_back(output_of(fmt::format("v{}", count)));
  return graph_text(nodes);
}

std::string glsl_of_cases() {
  std::string text = must(read_file(KILN_REFERENCE_GLSL)) + "void main() {\n";
  for (const auto& [type, name, value] : shared_inputs)
    text += fmt::format("{} {} = {};\n", type, name, value);
  text += "vec4 all = vec4(0);\n";
  int count = 0;
  for (const NodeCase& one : node_cases)
    text +=
        fmt::format("all = mix(all, shown({}), bvec4(int(gl_FragCoord.y) / 2 == {}));\n", one.glsl, count++);
  return text + "result = all;\n}\n";
}

Resource floats_at(std::uint32_t binding, DescriptorType type, const std::vector<float>& values,
                   std::uint32_t width = 1, std::uint32_t height = 1) {
  return {binding, type, to_bytes(values), width, height};
}

std::vector<float> counting(std::size_t count) {
  std::vector<float> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<float>(i + 1);
  return values;
}

Shader for_device(const std::string& text, const MemoryFiles& others = {}) {
  return must(compile_graph(text, others, {.target = device_target()}));
}

TEST(GraphNodes, MatchGlsl) {
  constexpr std::uint32_t width = 16;
  constexpr std::uint32_t height = 2 * std::size(node_cases);
  const std::vector<float> frame{1.5F, 0.25F, std::bit_cast<float>(7), 0, width, height, 0, 0, 3, 4, 1, 0};
  const Launch launch{.resources = {floats_at(0, DescriptorType::uniform_buffer, frame),
                                    floats_at(2, DescriptorType::combined_image_sampler, counting(32), 4, 2)},
                      .size = {width, height, 1}};
  const std::vector<float> drawn = run_fragment(for_device(graph_of_cases()).words, launch);
  const std::vector<float> wanted = run_fragment(
      must(compile_text("reference.frag", glsl_of_cases(), {.target = device_target()})).words, launch);

  constexpr std::size_t floats_per_case = 2 * width * 4;
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    if (std::abs(drawn[i] - wanted[i]) <= 1e-3 * std::max(1.0F, std::abs(wanted[i]))) continue;
    const NodeCase& one = node_cases[i / floats_per_case];
    ADD_FAILURE() << one.node << " gives " << drawn[i] << ", and " << one.glsl << " gives " << wanted[i];
    i += floats_per_case - 1 - i % floats_per_case;
  }
}

TEST(GraphNodes, AllHaveATest) {
  std::set<std::string> tested(nodes_tested_apart.begin(), nodes_tested_apart.end());
  for (const NodeCase& one : node_cases) tested.emplace(one.node.substr(0, one.node.find('.')));
  const graph::Library library;
  for (const graph::NodeDefinition* definition : library.nodes())
    EXPECT_TRUE(tested.contains(definition->name)) << definition->name;
  EXPECT_GE(library.nodes().size(), 70);
}

TEST(GraphNodes, ParametersOutputsAndDiscard) {
  const Shader shader = for_device(
      graph_text({node("tint", "parameter", "", "'as': 'color3'"), node("fade", "parameter"),
                  formula("right", "pixel().x > 0"), node("drop", "discard", "'condition': 'right'"),
                  node("out", "output", "'color': 'tint', 'alpha': 'fade'")}));
  const Launch launch{
      .resources = {floats_at(1, DescriptorType::uniform_buffer, {0.5F, 0, 0, 0, 1, 2, 3, 0})},
      .size = {2, 1, 1}};
  EXPECT_EQ(run_fragment(shader.words, launch), (std::vector<float>{1, 2, 3, 0.5F, 0, 0, 0, 0}));
}

TEST(GraphNodes, BuffersAreReadBeforeTheyAreWrittenAndNeverPastTheirEnds) {
  const Shader shader = for_device(
      graph_text({node("old", "bufferread", "", "'name': 'data'"), formula("before", "invocation() - 1"),
                  node("left", "bufferread", "'index': 'before'", "'name': 'source', 'as': 'vec2'"),
                  node("size", "bufferlength", "", "'name': 'source'"),
                  node("doubled", "multiply", "'in1': 'old', 'in2': 2"),
                  node("data", "bufferwrite", "'value': 'doubled'"),
                  formula("all", "vec4(left, old, size)", "'left': 'left', 'old': 'old', 'size': 'size'"),
                  node("log", "bufferwrite", "'value': 'all'"),
                  node("never", "bufferwrite", "'value': 9, 'index': -1", "'name': 'data'")},
                 "compute"));
  const auto buffer = DescriptorType::storage_buffer;
  const std::vector<Bytes> after = run_compute(
      shader.words, {.resources = {floats_at(2, buffer, {5, 6, 7}), floats_at(3, buffer, counting(16)),
                                   floats_at(4, buffer, counting(4))}});
  EXPECT_EQ(from_bytes<float>(after[0]), (std::vector<float>{10, 12, 14}));
  EXPECT_EQ(from_bytes<float>(after[1]),
            (std::vector<float>{0, 0, 5, 2, 1, 2, 6, 2, 3, 4, 7, 2, 0, 0, 0, 2}));
}

TEST(GraphNodes, ImagesAreClampedWhenReadAndClippedWhenWritten) {
  const Shader shader =
      for_device(graph_text({formula("next", "pixel() + vec2(1, 0)"),
                             node("from", "imageread", "'pixel': 'next'", "'format': 'rgba32f'"),
                             node("size", "imagesize", "", "'name': 'from'"),
                             formula("both", "vec4(c.ra, size)", "'c': 'from', 'size': 'size'"),
                             node("to", "imagewrite", "'color': 'both'", "'format': 'rgba32f'")},
                            "compute"));
  const auto image = DescriptorType::storage_image;
  const std::vector<Bytes> after = run_compute(
      shader.words,
      {.resources = {floats_at(2, image, counting(12), 3, 1), floats_at(3, image, counting(12), 3, 1)}});
  EXPECT_EQ(from_bytes<float>(after[1]), (std::vector<float>{5, 8, 3, 1, 9, 12, 3, 1, 9, 12, 3, 1}));
}

TEST(GraphNodes, RepeatsNestCarryValuesAndStop) {
  const MemoryFiles files{
      {"lib/sum.graph.json",
       graph_text({node("index", "subgraph_input"), node("total", "subgraph_input"),
                   node("by", "subgraph_input", "'value': 2"),
                   formula("more", "t + i * by", "'t': 'total', 'i': 'index', 'by': 'by'"),
                   node("next_total", "subgraph_output", "'in': 'more'")},
                  "subgraph")},
      {"lib/swap.graph.json",
       graph_text({node("index", "subgraph_input"), node("a", "subgraph_input"), node("b", "subgraph_input"),
                   node("inner", "repeat", "'count': 'index', 'total': 'a'", "'file': 'sum.graph.json'"),
                   node("next_a", "subgraph_output", "'in': 'b'"),
                   node("next_b", "subgraph_output", "'in': 'inner'"),
                   node("last", "subgraph_output", "'in': 'index'"), formula("big", "x > 40", "'x': 'inner'"),
                   node("stop", "subgraph_output", "'in': 'big'")},
                  "subgraph")}};
  const Shader shader = for_device(
      graph_text({node("i", "invocation"),
                  node("loop", "repeat", "'count': 'i', 'a': 1, 'b': 2", "'file': 'lib/swap.graph.json'"),
                  node("once", "subgraph", "'index': 'i', 'total': 100", "'file': 'lib/sum.graph.json'"),
                  node("all", "combine4",
                       "'in1': 'loop.next_a', 'in2': 'loop.next_b', 'in3': 'loop.last', 'in4': 'once'"),
                  node("log", "bufferwrite", "'value': 'all'")},
                 "compute"),
      files);

  std::vector<float> wanted;
  for (int count = 0; count < 12; ++count) {
    int a = 1;
    int b = 2;
    int last = 0;
    for (int i = 0; i < count && b <= 40; ++i) {
      a = std::exchange(b, a + i * (i - 1));
      last = i;
    }
    for (const int value : {a, b, last, 100 + 2 * count}) wanted.push_back(static_cast<float>(value));
  }
  const Launch launch{.resources = {floats_at(2, DescriptorType::storage_buffer, counting(wanted.size()))}};
  EXPECT_EQ(from_bytes<float>(run_compute(shader.words, launch)[0]), wanted);
}

TEST(GraphNodes, AHostAddsItsOwn) {
  const auto library = std::make_shared<graph::Library>();
  must(library->add({.name = "fused",
                     .inputs = "a, b = 2, c = 1",
                     .emit = [](emit::Emitter& e, std::span<const emit::Value> in) {
                       return e.apply(emit::Op::fma, {in[0], in[1], in[2]});
                     }}));
  must(library->add({.name = "twice", .inputs = "vec3 in = 1 2 3", .formula = "fused(fused(in))"}));
  const std::string text = graph_text({node("it", "twice"), output_of("it")});
  const Shader shader = must(compile_graph(text, {}, {.target = device_target(), .graph_nodes = library}));
  EXPECT_EQ(run_fragment(shader.words, {}), (std::vector<float>{7, 11, 15, 1}));
  EXPECT_EQ(error_of(compile_graph(text)).code, "graph-unknown-node");
}

TEST(GraphNodes, AHostsNodeTakesThePlaceOfAStandardOne) {
  const auto library = std::make_shared<graph::Library>();
  must(library->add(
      {.name = "posterize", .inputs = "in, float levels = 4", .formula = "posterize(in, levels) + 1"}));
  const std::string text = graph_text({node("it", "posterize", "'in': 0.7, 'levels': 2"), output_of("it")});
  const Shader shader = must(compile_graph(text, {}, {.target = device_target(), .graph_nodes = library}));
  EXPECT_EQ(run_fragment(shader.words, {})[0], 1.5F);
  EXPECT_FALSE(library->add({.name = "posterize", .formula = "1"}));
}

TEST(GraphNodes, ThumbnailsShowEachSoundNodeOfABrokenGraph) {
  const Shader shader = for_device(
      graph_text({node("uv", "texcoord"), node("odd", "no_such"), node("grey", "constant", "'value': 0.25"),
                  node("picture", "imagewrite", "'color': [1, 2, 3]")},
                 "compute", R"("thumbnails": "grey.odd.uv.picture",)"));
  constexpr std::uint32_t side = graph::thumbnail_side;
  const std::vector<float> row = run_fragment(shader.words, {.size = {4 * side, 1, 1}});
  const auto at = [&](std::size_t x) { return std::vector(&row[4 * x], &row[4 * x + 3]); };
  EXPECT_EQ(at(0), (std::vector{0.25F, 0.25F, 0.25F}));
  EXPECT_EQ(at(side), (std::vector{0.0F, 0.0F, 0.0F}));
  EXPECT_NEAR(at(2 * side + side / 4)[0], 0.25, 0.01);
  EXPECT_EQ(at(3 * side), (std::vector{1.0F, 2.0F, 3.0F}));
}

}  // namespace
}  // namespace kiln::test
