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

}  // namespace

bool is_value_type(std::string_view word) { return value_types.contains(word); }

bool is_basic_function(std::string_view word) { return basic_functions.contains(word); }

}  // namespace kiln::glsl
