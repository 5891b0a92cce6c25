#include "shadergen/language/built_in_docs.hpp"

#include <map>

#include "shadergen/base/text.hpp"
#include "shadergen/frontends/glsl/lexer.hpp"

namespace kiln::language {
namespace {

/// A line to a name. An overload with fewer parameters has the first of them.
constexpr std::string_view built_in_docs = R"(abs(x): The absolute value.
acos(x): The angle in radians, from 0 to pi, whose cosine is x.
all(x): Whether every component is true.
any(x): Whether any component is true.
asin(x): The angle in radians, from -pi/2 to pi/2, whose sine is x.
atan(y, x): The angle of the point (x, y), from -pi to pi. With one argument, the angle whose tangent that is.
atomicAdd(memory, data): Adds atomically, and returns the value before.
atomicCompSwap(memory, compare, data): Stores data if the value equals compare, and returns the value before.
atomicExchange(memory, data): Stores atomically, and returns the value before.
atomicMax(memory, data): Keeps the greater value atomically, and returns the value before.
atomicMin(memory, data): Keeps the lesser value atomically, and returns the value before.
barrier(): Waits until every invocation of the workgroup or patch has come here.
bitCount(value): How many bits are set.
bitfieldExtract(value, offset, bits): The bits from offset on, moved to the lowest places.
bitfieldInsert(base, insert, offset, bits): Base, with the bits from offset on taken from insert.
ceil(x): The least whole number that is not below x.
clamp(x, minVal, maxVal): min(max(x, minVal), maxVal)
cos(angle): The cosine of an angle in radians.
cross(x, y): The cross product.
degrees(radians): Converts radians to degrees.
determinant(m): The determinant of a square matrix.
dFdx(p): How much the value changes from one pixel to the next in x.
dFdy(p): How much the value changes from one pixel to the next in y.
distance(p0, p1): length(p0 - p1)
dot(x, y): The dot product.
EmitVertex(): Adds a vertex with the current outputs to the primitive.
EndPrimitive(): Ends the strip, and starts another.
equal(x, y): x == y for each component.
exp(x): e to the power of x.
exp2(x): 2 to the power of x.
faceforward(N, I, Nref): N if dot(Nref, I) is below 0, and otherwise -N.
findLSB(value): The place of the lowest set bit, or -1.
findMSB(value): The place of the highest bit that differs from the sign, or -1.
floatBitsToInt(value): The same bits, as a signed integer.
floatBitsToUint(value): The same bits, as an unsigned integer.
floor(x): The greatest whole number that is not above x.
fma(a, b, c): a * b + c
fract(x): x - floor(x)
fwidth(p): abs(dFdx(p)) + abs(dFdy(p))
greaterThan(x, y): x > y for each component.
greaterThanEqual(x, y): x >= y for each component.
imageLoad(image, P, sample): Reads the texel at whole coordinates.
imageSize(image): The size in texels.
imageStore(image, P, data): Writes the texel at whole coordinates.
intBitsToFloat(value): The same bits, as a float.
inverse(m): The inverse of a square matrix.
inversesqrt(x): 1 / sqrt(x)
isinf(x): Whether it is an infinity.
isnan(x): Whether it is not a number.
length(x): The vector's length.
lessThan(x, y): x < y for each component.
lessThanEqual(x, y): x <= y for each component.
log(x): The natural logarithm. Undefined unless x is above 0.
log2(x): The logarithm to base 2. Undefined unless x is above 0.
max(x, y): The greater of the two.
min(x, y): The lesser of the two.
mix(x, y, a): x * (1 - a) + y * a. With a boolean, y where it is true and x elsewhere.
mod(x, y): x - y * floor(x / y), which has the sign of y.
modf(x, whole): The fraction of x. The whole part is stored, and both have the sign of x.
normalize(x): The vector of length 1 in the same direction. Undefined for length 0.
not(x): !x for each component.
notEqual(x, y): x != y for each component.
outerProduct(column, row): The matrix that is the column times the row.
packHalf2x16(v): Two 16-bit floats in one integer, the first in the low bits.
packUnorm4x8(v): Four values from 0 to 1 in one integer, the first in the low bits.
pow(x, y): x to the power of y. Undefined if x is below 0, or if x is 0 and y is not above 0.
radians(degrees): Converts degrees to radians.
reflect(I, N): The direction of I after a surface with the unit normal N reflects it.
refract(I, N, eta): The direction of I after refraction by the ratio of indices eta, or 0 if it is all reflected.
round(x): The nearest whole number. Halves may go either way.
roundEven(x): The nearest whole number. Halves go to the even one.
sign(x): -1, 0 or 1.
sin(angle): The sine of an angle in radians.
smoothstep(edge0, edge1, x): Rises smoothly from 0 at edge0 to 1 at edge1. Undefined unless edge0 is below edge1.
sqrt(x): The square root. Undefined if x is below 0.
step(edge, x): 0 if x is below edge, and otherwise 1.
subpassLoad(subpass, sample): Reads this pixel of an input attachment.
tan(angle): The tangent of an angle in radians.
texelFetch(sampler, P, lod): Reads one texel at whole coordinates, with no filtering.
texture(sampler, P, bias): Samples a texture, at a level that the derivatives of P choose.
texture2D(sampler, P, bias): The older name of texture.
textureCube(sampler, P, bias): The older name of texture.
textureGather(sampler, P, component): One component of each of the four texels that a linear filter would read.
textureGrad(sampler, P, dPdx, dPdy): Samples a texture, with the derivatives given.
textureLod(sampler, P, lod): Samples a texture at the level given.
textureOffset(sampler, P, offset, bias): Samples a texture a constant number of texels away.
textureProj(sampler, P, bias): Samples a texture after dividing P by its last component.
textureSize(sampler, lod): The size of a level in texels.
transpose(m): The matrix with rows and columns exchanged.
trunc(x): The nearest whole number towards 0.
uintBitsToFloat(value): The same bits, as a float.
unpackHalf2x16(p): The two 16-bit floats in an integer.
unpackUnorm4x8(p): The four bytes of an integer, as values from 0 to 1.
gl_FragColor: The fragment's colour.
gl_FragCoord: The pixel's centre in x and y, the depth in z, and 1 / w of clip space in w.
gl_FragDepth: Replaces the fragment's depth.
gl_FrontFacing: Whether the fragment's triangle faces the front.
gl_GlobalInvocationID: gl_WorkGroupID * gl_WorkGroupSize + gl_LocalInvocationID
gl_InstanceIndex: The instance's number, which counts from the draw's first instance.
gl_LocalInvocationID: This invocation's place within its workgroup.
gl_LocalInvocationIndex: gl_LocalInvocationID as one number.
gl_NumWorkGroups: How many workgroups were dispatched.
gl_PointCoord: The fragment's place within a point, from 0 to 1.
gl_PointSize: A point's width in pixels.
gl_Position: The vertex's place in clip space.
gl_VertexIndex: The vertex's index, with the draw's offset added.
gl_WorkGroupID: The workgroup's place within the dispatch.
gl_WorkGroupSize: The size that the layout declares.
iChannel0: The pass's first input.
iChannel1: The pass's second input.
iChannel2: The pass's third input.
iChannel3: The pass's fourth input.
iChannelResolution: The size of each input in texels.
iChannelTime: How long each input has played, in seconds.
iDate: The year, the month, the day, and the seconds since midnight.
iFrame: The frame's number, from 0.
iFrameRate: Frames per second.
iMouse: In pixels: where the pointer was last dragged to in xy, and where it was pressed in zw.
iResolution: The picture's size in pixels.
iSampleRate: Sound samples per second.
iTime: Seconds since the start.
iTimeDelta: Seconds since the last frame.
st_assert(holds, number): Paints the pixel red, green, blue or yellow, by the number, unless the condition holds.
)";

}  // namespace

BuiltInDoc doc_of_built_in(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string_view, BuiltInDoc> docs;
    for (std::string_view rest = built_in_docs; !rest.empty();) {
      const std::string_view line = take_line(rest);
      const std::size_t colon = line.find(':');
      docs[line.substr(0, line.find_first_of("(:"))] = {line.substr(0, colon),
                                                        trimmed(line.substr(colon + 1))};
    }
    return docs;
  }();
  const auto found = by_name.find(name);
  return found != by_name.end() ? found->second : BuiltInDoc();
}

std::vector<std::string_view> parameter_names(std::string_view function, std::size_t count) {
  std::vector<std::string_view> names;
  glsl::Lexer lexer(doc_of_built_in(function).usage);
  lexer.next();
  while (const glsl::Token token = lexer.next()) {
    if (token.is_word()) names.push_back(token.text);
  }
  names.resize(count <= names.size() ? count : 0);
  return names;
}

}  // namespace kiln::language
