#include "shadergen/frontends/glsl/vocabulary.hpp"

namespace kiln::glsl {
namespace {

constexpr WordSet value_types("float", "int", "uint", "bool", "vec2", "vec3", "vec4", "ivec2", "ivec3",
                              "ivec4", "uvec2", "uvec3", "uvec4", "bvec2", "bvec3", "bvec4", "mat2", "mat3",
                              "mat4", "mat2x2", "mat2x3", "mat2x4", "mat3x2", "mat3x3", "mat3x4", "mat4x2",
                              "mat4x3", "mat4x4");

constexpr WordSet basic_functions("radians", "degrees", "sin", "cos", "tan", "asin", "acos", "atan", "pow",
                                  "exp", "log", "exp2", "log2", "sqrt", "inversesqrt", "abs", "sign", "floor",
                                  "ceil", "fract", "mod", "min", "max", "clamp", "mix", "step", "smoothstep",
                                  "length", "distance", "dot", "cross", "normalize", "faceforward", "reflect",
                                  "refract", "matrixCompMult", "lessThan", "lessThanEqual", "greaterThan",
                                  "greaterThanEqual", "equal", "notEqual", "any", "all", "not");

constexpr WordSet opaque_shapes("1D", "2D", "3D", "Cube", "2DRect", "Buffer", "2DMS", "ExternalOES");

constexpr WordSet other_scalars("void", "double", "int8_t", "int16_t", "int32_t", "int64_t", "uint8_t",
                                "uint16_t", "uint32_t", "uint64_t", "float16_t", "float32_t", "float64_t");

constexpr WordSet width_prefixes("d", "i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f16", "f32",
                                 "f64");

}  // namespace

bool is_opaque_type(std::string_view word) {
  const std::string_view kind = word.find("sampler") <= 3 ? "sampler" : "image";
  const std::size_t start = word.find(kind);
  if (start > 3) return false;
  const std::string_view texel = word.substr(0, start);
  if (!texel.empty() && texel != "i" && texel != "u" && !width_prefixes.contains(texel)) return false;
  word.remove_prefix(start + kind.size());
  for (const std::string_view ending : {"Shadow", "Array"}) {
    if (word.ends_with(ending)) word.remove_suffix(ending.size());
  }
  return opaque_shapes.contains(word);
}

bool is_builtin_type(std::string_view word) {
  if (is_value_type(word) || other_scalars.contains(word) || is_opaque_type(word)) return true;
  const std::size_t shape = std::min(word.find("vec"), word.find("mat"));
  return shape <= 3 && width_prefixes.contains(word.substr(0, shape)) && is_value_type(word.substr(shape));
}

bool is_swizzle(std::string_view word) {
  const auto only = [&](std::string_view letters) { return word.find_first_not_of(letters) == word.npos; };
  return word.size() <= 4 && (only("xyzw") || only("rgba") || only("stpq"));
}

bool is_value_type(std::string_view word) { return value_types.contains(word); }

bool is_basic_function(std::string_view word) { return basic_functions.contains(word); }

}  // namespace kiln::glsl
