#include "shadergen/frontends/literals/map_literals.hpp"

#include <numeric>
#include <random>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/compile/draft.hpp"
#include "tests/shadergen/passes/instrument/twin.hpp"

namespace kiln::test {
namespace {

using Numbers = std::optional<std::vector<std::uint32_t>>;

QuickCompilation compile_files(const MemoryFiles& files, CompileOptions options = {}) {
  options.debug_lines = true;
  options.read_file = [&](const std::filesystem::path& path) -> Result<std::string> {
    const auto found = files.find(to_utf8(path));
    if (found == files.end()) return fail("file-missing", "no such file");
    return found->second;
  };
  return compile_quickly("a.frag", options);
}

Lifted lift_files(const MemoryFiles& files) {
  return Lifted(must(spirv::parse(must(compile_files(files).compilation.shader).words)));
}

class Mapped {
 public:
  explicit Mapped(const MemoryFiles& files)
      : lifted(lift_files(files)),
        map_(literals::map_literals(*compile_files(files).tokens, {}, lifted.plain.words(), lifted.plan)
                 .value()) {}

  [[nodiscard]] Numbers numbers_for(const MemoryFiles& files) const {
    const std::vector<std::pair<std::filesystem::path, std::string>> texts(files.begin(), files.end());
    std::vector<instrument::LiteralMap::Save> saves;
    saves.reserve(texts.size());
    for (const auto& [path, text] : texts) saves.push_back({path, text});
    return map_.numbers_for(saves);
  }

  /// The map must answer, and as a fresh compile does.
  void expect_quick(const MemoryFiles& files) const {
    const Lifted fresh = lift_files(files);
    ASSERT_EQ(fresh.twin.words(), lifted.twin.words());
    EXPECT_EQ(numbers_for(files), fresh.numbers);
  }

  Lifted lifted;

 private:
  instrument::LiteralMap map_;
};

const std::string head = "#version 450\n" + varyings;

/// A shader with a `$`, and two texts for that.
struct Edit {
  const char* name;
  const char* declarations;
  const char* body;
  const char* before = "0.3";
  const char* after = "0.75";

  [[nodiscard]] MemoryFiles with(const char* text) const {
    std::string code =
        fmt::format("{}{}\nvoid main() {{ c = vec4(uv, uv) * 0.9; {} }}\n", head, declarations, body);
    return {{"a.frag", code.replace(code.find('$'), 1, text)}};
  }
};

std::string name_of_edit(const testing::TestParamInfo<Edit>& info) { return info.param.name; }

class NeedsNoCompile : public testing::TestWithParam<Edit> {};

TEST_P(NeedsNoCompile, AndGivesTheNumbersOfOne) {
  const Mapped mapped(GetParam().with(GetParam().before));
  const MemoryFiles edited = GetParam().with(GetParam().after);
  mapped.expect_quick(edited);
  EXPECT_NE(mapped.numbers_for(edited), mapped.lifted.numbers);
}

INSTANTIATE_TEST_SUITE_P(
    Literals, NeedsNoCompile,
    testing::Values(
        Edit{"Float", "", "c.x += $;"}, Edit{"OneOfTwoEqualLiterals", "", "c.xy += vec2(0.3, $);"},
        Edit{"ShorterSpelling", "", "c.x += $;", "0.30000", ".5"},
        Edit{"Exponent", "", "c.x += $;", "1.0", "1.0e-2f"},
        Edit{"Integer", "", "c.x = float(int(gl_FragCoord.x) * $);", "2", "0x1F"},
        Edit{"Unsigned", "", "c.x = float(uint(gl_FragCoord.x) ^ $);", "2u", "4294967295u"},
        Edit{"IntegerThatBecomesAFloat", "", "c *= $;", "3", "5"},
        Edit{"Boolean", "const bool on = $;", "if (on) c.x = uv.y;", "true", "false"},
        Edit{"BooleanBesideLogicOfCalls", "const bool on = $; bool a() { return uv.x > uv.y; }",
             "if (on) c.x = uv.y; if (uv.y > 0.5 && (a() || a() || a())) c.y = uv.x;", "true", "false"},
        Edit{"FractionThatTouchesAWord", "float f() { return$; }", "c.x = f();", ".5", ".75"},
        Edit{"AddedMinus", "", "c.x += $;", "1.0", "-1.0"},
        Edit{"RemovedMinus", "", "c.x += $;", "-1.0", "1.5"},
        Edit{"AddedMinusAfterABinaryOne", "#define K $", "c.x = c.y-K;", "1.0", "-1.0"},
        Edit{"MacroThatLandsTwice", "#define K $\n", "c.x += K; c.y *= K + 1.0;"},
        Edit{"ArgumentOfAMacro", "#define TWICE(k) (k + uv.x * k)\n", "c.x += TWICE($);"},
        Edit{"ConstThatOthersFollow",
             "const float a = $, b = a * a; const vec3 v = normalize(vec3(a, b, 1));", "c.xyz += v.zyx;"},
        Edit{"ConstThatALocalHides", "const float k = $;", "c.x += k; { float k = uv.x; c.y += k * 0.3; }"},
        Edit{"ConstMatrix", "const mat2 m = mat2(0.8, $, -0.6, 0.8) * mat2(2);",
             "c.xy = m * c.xy + m[0] * m;"},
        Edit{"ConstArray", "const float w[3] = {0.1, $, 1};",
             "for (int i = 0; i < 3; ++i) c += w[i] * w[1];"},
        Edit{"ConstStruct", "struct L { vec2 at; float power; }; const L l = L(vec2($), 2); L other = l;",
             "c.xy += l.at * l.power + other.at;"},
        Edit{"ConstChoice", "const int mode = $; const float k = mode > 1 ? 0.25 : 0.5;", "c += k;", "1",
             "2"},
        Edit{"InitializerOfAGlobal", "vec2 g = vec2($, 1);", "c.xy += g;"},
        Edit{"ArgumentOfAFunction", "float f(const float k, float l) { return k * uv.x + l; }",
             "c.x = f($, 2);"},
        Edit{"ConstThatAnUncalledOverloadUses",
             "const float k = $; float f(float x) { return x + k; } vec2 f(vec2 x) { return x + k; }",
             "c.x = f(uv.x);"}),
    name_of_edit);

class NeedsACompile : public testing::TestWithParam<Edit> {};

TEST_P(NeedsACompile, SoTheMapDeclines) {
  const Mapped mapped(GetParam().with(GetParam().before));
  EXPECT_EQ(mapped.numbers_for(GetParam().with(GetParam().before)), mapped.lifted.numbers);
  EXPECT_EQ(mapped.numbers_for(GetParam().with(GetParam().after)), std::nullopt);
}

INSTANTIATE_TEST_SUITE_P(
    Literals, NeedsACompile,
    testing::Values(
        Edit{"IntegerToFloat", "", "c.x += 1 / $;", "2", "2.0"},
        Edit{"SignedToUnsigned", "", "c.x += $;", "2", "2u"},
        Edit{"FloatToDouble", "", "c.x += $;", "2.0", "2.0lf"},
        Edit{"FloatOverflow", "", "c.x += $;", "1.0", "1.0e39"},
        Edit{"IntegerOverflow", "", "c.x += $;", "1", "2147483648"},
        Edit{"OverflowInFolding", "", "c.x += 65536 * $;", "1", "65536"},
        Edit{"DivisionByZero", "", "c.x += 1.0 / $;", "0.5", "0.0"},
        Edit{"BadOctal", "", "c.x += $;", "1", "09"}, Edit{"HalfTyped", "", "c.x += $;", "1.0", "1.0e"},
        Edit{"Deleted", "", "c.x += $;", "1.0", ""}, Edit{"Expression", "", "c.x += $;", "1.0", "1.0+1.0"},
        Edit{"MinusThatMakesADecrement", "", "c.x = c.y-$;", "1.0", "-1.0"},
        Edit{"RemovedBinaryMinus", "", "c.x = c.y $;", "-1.0", "1.0"},
        Edit{"RemovedMinusThatIsBinaryElsewhere", "#define K $\n", "c.x = K; c.y = c.z K;", "-1.0", "1.0"},
        Edit{"RemovedMinusAfterAWord", "float f() { return$; }", "c.x = f();", "-1.0", "1.0"},
        Edit{"DigitThatJoinsAWord", "float f() { return$; }", "c.x = f();", ".5", "1.5"},
        Edit{"DigitThatJoinsAMacrosName", "#define K$\n", "c.x += K;", ".5", "1.5"},
        Edit{"AlsoInAnIf", "#define N $\n#if N > 2\n#define EXTRA\n#endif", "c.x += N;", "2", "3"},
        Edit{"AlsoPasted", "#define BOTH(n) (n + k##n)\nconst float k1 = 0.1, k2 = 0.2;", "c.x += BOTH($);",
             "1", "2"},
        Edit{"MacroThatIsDefinedTwice", "#define K $\n#define K 0.3\n", "c.x += K;"},
        Edit{"AlsoAnArraysSize", "const int n = $; float a[n];", "c.x += n + a.length();", "2", "3"},
        Edit{"AlsoALayout", "#define N $\nlayout(location = N) in float t;", "c.x += t * N;", "2", "3"},
        Edit{"AlsoACase", "const int k = $;", "switch (int(uv.x)) { case k: c.x += k; }", "2", "3"},
        Edit{"AlsoAnIndex", "const int k = $;", "c[k] += k;", "2", "3"},
        Edit{"AlsoALoopBound", "const int n = $;", "for (int i = 0; i < n; ++i) c += uv.x / n;", "2", "3"},
        Edit{"AlsoATexelOffset", "const int k = $; layout(binding = 1) uniform sampler2D s;",
             "c = textureOffset(s, uv, ivec2(k)) * k;", "2", "3"},
        Edit{"DefaultOfASpecializationConstant", "layout(constant_id = 0) const float k = $;", "c.x += k;"},
        Edit{"TermBesideASpecializationConstant", "layout(constant_id = 0) const int k = 1;", "c.x += k + $;",
             "2", "3"},
        Edit{"FoldedWithABuiltInConstant", "", "c.x += max(gl_MaxDrawBuffers, $);", "100", "1"},
        Edit{"FoldedByAFunctionThatKilnDoesNotKnow", "", "c.xy += reflect(vec2($), vec2(0, 1));"},
        Edit{"InATableTooLargeToLift", "const mat4 m = mat4($); const mat4 t[5] = {m, m, m, m, m};",
             "c += t[int(uv.x)] * c;"},
        Edit{"InAHash", "", "c.x = fract(sin(uv.x) * $);", "43758.5", "43758.6"},
        Edit{"FactorThatBecomesAHash", "", "c.x = fract(uv.x * $);", "4.5", "43758.5"},
        Edit{"ExponentThatBecomesWhole", "", "c.x = pow(uv.x, $);", "2.5", "2.0"},
        Edit{"TagInAComment", "layout(binding = 1) uniform P { float p; // @default($)\n};", "c.x += p;"},
        Edit{"MovedLines", "", "c.x += $;", "0.3", "\n0.75"}),
    name_of_edit);

TEST(Literals, EditsInSeveralFilesAddUp) {
  const auto files = [](const char* a, const char* b, const char* tint) {
    return MemoryFiles{
        {"a.frag",
         fmt::format("{}#include \"b.glsl\"\nvoid main() {{ c = vec4(uv * {}, TINT, {}); }}", head, a, b)},
        {"b.glsl", fmt::format("#define TINT {}", tint)}};
  };
  const Mapped mapped(files("0.5", "1.0", "0.25"));
  mapped.expect_quick(files("0.512345", "1.0", "0.25"));
  mapped.expect_quick(files("0.512345", "-.5", "0.25"));
  mapped.expect_quick(files("3.", "-.5", "0.2555"));
}

TEST(Literals, AByteOrderMarkAndCarriageReturnsMoveNothing) {
  const auto files = [](const char* number) {
    return MemoryFiles{
        {"a.frag",
         fmt::format("\xEF\xBB\xBF#version 450\r\n{}// é\r\nvoid main() {{\r\n c = vec4(uv.x + {});\r\n}}",
                     varyings, number)}};
  };
  Mapped(files("0.5")).expect_quick(files("0.625"));
}

TEST(Literals, ShadertoysDialectIsMapped) {
  const auto files = [](const char* speed, const char* tint) {
    return MemoryFiles{
        {"a.frag",
         fmt::format("#define SPEED {}\nconst vec3 tint = vec3({}, 0, 1); struct S {{ float x; }};\n"
                     "void mainImage(out vec4 o, vec2 p) {{ S s; float z; o.rgb = tint * sin(iTime * SPEED + "
                     "z + s.x); }}",
                     speed, tint)}};
  };
  Mapped(files("2.5", ".5")).expect_quick(files("-3.25", ".125"));
}

TEST(Literals, OpenGlsDialectIsMappedButForItsDefaults) {
  const auto files = [](const char* speed, const char* gain) {
    return MemoryFiles{
        {"a.frag",
         fmt::format("uniform float u_time, gain = {}; varying vec2 uv;\n"
                     "void main() {{ float z; gl_FragColor.rg = gain * sin(uv * u_time * {} + z); }}",
                     gain, speed)}};
  };
  Mapped mapped(files("2.5", ".5"));
  mapped.expect_quick(files("-3.25", ".5"));
  EXPECT_EQ(mapped.numbers_for(files("2.5", ".75")), std::nullopt);
}

TEST(Literals, AFileThatTheCompileDidNotReadNeedsACompile) {
  EXPECT_EQ(Mapped({{"a.frag", head + "void main() { c = vec4(0.5); }"}}).numbers_for({{"b.glsl", ""}}),
            std::nullopt);
}

TEST(Literals, AnOptimizedModuleIsNotMapped) {
  const QuickCompilation compiled = compile_files(
      {{"a.frag", head + "void main() { float a = 0.5; c = vec4(uv, a * 3.0, 1); }"}}, {.optimize = true});
  const Lifted lifted(must(spirv::parse(compiled.compilation.shader->words)));
  EXPECT_FALSE(literals::map_literals(*compiled.tokens, {}, lifted.plain.words(), lifted.plan));
}

/// F, I and B stand for literals of each type.
constexpr std::string_view property_shader = R"(
  #define GAIN (@F + 0.5)
  #define MIX(a, b) mix(a, b, @F)
  const int count = 2 + @I % 2, shift = @I;
  const bool warm = @B;
  const float tilt = radians(@F * 30.), steps = float(shift << 1 | 1) / 3;
  const mat2 turn = mat2(cos(tilt), -sin(tilt), sin(tilt), cos(tilt));
  const vec3 tints[2] = vec3[](vec3(@F, @F, 1), normalize(vec3(2, vec2(@F))) * GAIN);
  struct Wave { float rate; vec2 phase; };
  const Wave slow = {clamp(@F, -1, 1), turn * vec2(@F, @I)};
  float level = smoothstep(-4., 4., @F) + length(slow.phase) + (warm ? @F : -tilt);
  float wave(Wave w, float x) { return sin(x * w.rate + w.phase.y) * @F; }
  void main() {
    vec2 p = turn * uv + slow.phase.yx * @F;
    float sum = MIX(@F, level) + MIX(p.x, steps);
    for (int i = 0; i < count; ++i) sum += wave(Wave(@F, p), uv.y) * tints[i & 1].y;
    if (warm != @B) sum -= wave(slow, p.x);
    c = vec4(tints[0] * sum + max(p.x, @F), (int(gl_FragCoord.x) + shift) * @I + step(@F, uv.y));
  })";

std::string random_literal(char type, std::mt19937& random) {
  if (type == 'B') return random() % 2 == 0 ? "true" : "false";
  const char* sign = random() % 4 == 0 ? "-" : "";
  if (type == 'I') return fmt::format("{}{}", sign, random() % 12);
  constexpr std::array spellings{"0.0", "1.", ".5", "2.0", "25e-2", "0.1f"};
  if (random() % 2 == 0) return sign + std::string(spellings[random() % spellings.size()]);
  return fmt::format("{}{}.{}", sign, random() % 3, random() % 100000);
}

TEST(Literals, RandomEditsGiveWhatAFreshCompileGivesOrAreDeclined) {
  std::mt19937 random(3);
  std::vector<std::string> parts{head};
  std::string types;
  for (std::size_t at = 0; at < property_shader.size(); ++at) {
    if (property_shader[at] != '@') {
      parts.back() += property_shader[at];
      continue;
    }
    types += property_shader[++at];
    parts.insert(parts.end(), {random_literal(types.back(), random), ""});
  }
  const auto files = [](const std::vector<std::string>& texts) {
    return MemoryFiles{{"a.frag", std::accumulate(texts.begin(), texts.end(), std::string())}};
  };
  const Mapped mapped(files(parts));

  constexpr int edits = 150;
  int answered = 0;
  for (int edit = 0; edit < edits; ++edit) {
    std::vector<std::string> edited = parts;
    const std::size_t which = random() % types.size();
    edited[2 * which + 1] = random_literal(types[which], random);
    const Numbers numbers = mapped.numbers_for(files(edited));
    if (!numbers) continue;
    parts = edited;
    SCOPED_TRACE(files(parts).begin()->second);
    mapped.expect_quick(files(parts));
    if (++answered % 20 == 0)
      expect_same_picture(mapped.lifted.twin, *numbers, lift_files(files(parts)).plain);
  }
  EXPECT_GT(answered, edits * 3 / 4);
}

}  // namespace
}  // namespace kiln::test
