// The standard nodes. A row has one's name, inputs, code and documentation, and node_aliases.cpp its other
// names. docs/graph-nodes.md is made from them. A formula may call the rows above its own.
#include <algorithm>

#include <kiln/detail/thumbnails.hpp>

#include "shadergen/frontends/graph/definition.hpp"
#include "shadergen/frontends/graph/node_aliases.hpp"

namespace kiln::graph {
namespace {

struct Row {
  /// A row with a name alone starts a category.
  const char* name;
  const char* inputs = nullptr;
  const char* formula = "";
  const char* summary = "";
  const char* settings = "";
  Role role = Role::plain;
};

static_assert(thumbnail_side == 96, "the formulas below spell it out");

// clang-format off
constexpr Row standard_rows[]{
{"Inputs"},
{"constant", "declared value", "value", "A fixed value.", "as"},
{"parameter", "declared value", "value", "A uniform named after the node, with this value as its default.", "as range", Role::parameter},
{"time", "", "_time()", "Seconds since the start."},
{"timedelta", "", "_time_delta()", "Seconds since the previous frame."},
{"frame", "", "_frame()", "The frame's number."},
{"resolution", "", "_in_thumbnail() ? vec2(96) : _resolution()", "The size of the pass, in pixels or invocations."},
{"mouse", "", "m = _mouse(); out = m.xy / _resolution(); outpressed = m.z > 0", "The pointer, from 0 to 1 across the picture, and its button."},
{"pixel", "", "p = floor(_frag_coord().xy); _in_compute() ? vec2(_invocation().xy) : _in_thumbnail() ? mod(p, 96) : p",
 "The whole coordinates of the pixel or invocation, from the top left."},
{"invocation", "", "id = _invocation(); size = _groups() * _workgroup(); p = pixel();"
 "out = _in_compute() ? int(id.x + size.x * (id.y + size.y * id.z)) : int(p.x) + int(resolution().x) * int(p.y); outid = _in_compute() ? vec3(id) : vec3(p, 0)",
 "The invocation's index in the whole dispatch, and its three coordinates."},

{"Geometry"},
{"texcoord", "", "_in_compute() ? (vec2(_invocation().xy) + 0.5) / _resolution() : _in_thumbnail() ? fract(_frag_coord().xy / 96) : _in_surface() ? _uv() : _screen_uv()",
 "The mesh's texture coordinates, else 0 to 1 across the picture from the top left."},
{"position", "", "p = texcoord() * vec2(2, -2) + vec2(-1, 1); _in_surface() ? _position() : vec3(p, _in_thumbnail() ? sqrt(max(1 - dot(p, p), 0)) : 0)",
 "The point in world space. Without a mesh, the picture spans -1 to 1 with y up."},
{"normal", "", "p = position(); _in_surface() ? normalize(_normal()) : _in_thumbnail() ? (p.z > 0 ? p : vec3(0, 0, 1)) : vec3(0, 0, 1)", "The unit normal in world space."},
{"tangent", "", "p = position(); n = normal(); a = dFdx(texcoord()); b = dFdy(texcoord()); t = (dFdx(p) * b.y - dFdy(p) * a.y) * (a.x * b.y < a.y * b.x ? -1 : 1);"
 "t = t - n * dot(n, t); t * inversesqrt(max(dot(t, t), 1e-30))", "The direction along the surface in which u rises."},
{"bitangent", "", "p = position(); a = dFdx(texcoord()); b = dFdy(texcoord()); up = (dFdx(p) * b.x - dFdy(p) * a.x) * (a.x * b.y < a.y * b.x ? -1 : 1);"
 "c = cross(normal(), tangent()); dot(c, up) < 0 ? -c : c", "Across the normal and the tangent, toward the top of a texture."},
{"geomcolor", "", "_in_surface() ? _colour() : vec4(1)", "The mesh's vertex colour."},
{"viewdirection", "", "_in_surface() ? normalize(_position() - _camera()) : vec3(0, 0, -1)", "From the camera toward the point."},
{"facingratio", "vec3 viewdirection = viewdirection, vec3 normal = normal", "abs(dot(viewdirection, normal))", "1 where the surface faces the camera, and 0 at its outline."},
{"fresnel", "float ior = 1.5, float power = 5, vec3 normal = normal, vec3 viewdirection = viewdirection",
 "c = min(facingratio(normalize(viewdirection), normalize(normal)), 1); gg = ior * ior - 1 + c * c; g = sqrt(max(gg, 0));"
 "a = (g - c) / max(g + c, 1e-6); b = (c * (g + c) - 1) / max(c * (g - c) + 1, 1e-6); out = gg > 0 ? 0.5 * a * a * (1 + b * b) : 1; outrim = pow(max(1 - c, 1e-30), power)",
 "The share of light that a dielectric of this ior reflects. outrim is one minus the facing ratio, to the power."},

{"Maths"},
{"add", "in1, in2", "in1 + in2", "in1 + in2."},
{"subtract", "in1, in2", "in1 - in2", "in1 - in2."},
{"multiply", "in1, in2 = 1", "in1 * in2", "in1 times in2."},
{"divide", "in1, in2 = 1", "in1 / in2", "in1 over in2."},
{"multiplyadd", "in1, in2 = 1, in3", "in1 * in2 + in3", "in1 times in2, plus in3."},
{"modulo", "in1, in2 = 1", "mod(in1, in2)", "The remainder, with the sign of in2."},
{"fract", "in", "fract(in)", "The part after the point."},
{"invert", "in, amount = 1", "amount - in", "amount - in."},
{"negate", "in", "-in", "The value with the other sign."},
{"reciprocal", "in = 1", "1 / in", "1 over the value."},
{"absval", "in", "abs(in)", "The value without its sign."},
{"sign", "in", "sign(in)", "-1, 0 or 1."},
{"floor", "in", "floor(in)", "Rounds down."},
{"ceil", "in", "ceil(in)", "Rounds up."},
{"round", "in", "round(in)", "Rounds to the nearest, and halves to even."},
{"trunc", "in", "trunc(in)", "Rounds toward zero."},
{"snap", "in, increment = 0.25", "floor(in / increment) * increment", "Rounds down to a multiple of the increment."},
{"posterize", "in, steps = 4", "floor(in * steps) / steps", "Rounds down to so many steps a unit."},
{"power", "in1, in2 = 1", "pow(in1, in2)", "in1 to the power in2. in1 must not be negative."},
{"safepower", "in1, in2 = 1", "sign(in1) * pow(max(abs(in1), 1e-30), in2)", "A power that keeps the sign of in1."},
{"sqrt", "in", "sqrt(in)", "The square root."},
{"inversesqrt", "in = 1", "inversesqrt(in)", "1 over the square root."},
{"ln", "in = 1", "log(in)", "The natural logarithm."},
{"logarithm", "in = 1, base = 2", "log(in) / log(base)", "The logarithm to any base."},
{"exp", "in", "exp(in)", "e to this power."},
{"sin", "in", "sin(in)", "The sine of radians."},
{"cos", "in", "cos(in)", "The cosine of radians."},
{"tan", "in", "tan(in)", "The tangent of radians."},
{"asin", "in", "asin(in)", "The arcsine, in radians."},
{"acos", "in", "acos(in)", "The arccosine, in radians."},
{"atan2", "iny, inx = 1", "atan(iny, inx)", "The angle of (inx, iny), in radians."},
{"sinh", "in", "(exp(in) - exp(-in)) / 2", "The hyperbolic sine."},
{"cosh", "in", "(exp(in) + exp(-in)) / 2", "The hyperbolic cosine."},
{"tanh", "in", "tanh(clamp(in, -20, 20))", "The hyperbolic tangent."},
{"radians", "in", "radians(in)", "Radians from degrees."},
{"degrees", "in", "degrees(in)", "Degrees from radians."},
{"min", "in1, in2", "min(in1, in2)", "The lesser."},
{"max", "in1, in2", "max(in1, in2)", "The greater."},
{"clamp", "in, low, high = 1", "clamp(in, low, high)", "Keeps a value between two others."},
{"mix", "fg = 1, bg, mix = 0.5", "mix(bg, fg, mix)", "bg at 0, and fg at 1."},
{"step", "in, edge = 0.5", "step(edge, in)", "0 below the edge, else 1."},
{"smoothstep", "in, low, high = 1", "t = clamp((in - low) / (high - low), 0, 1); t * t * (3 - 2 * t)", "Eases from 0 at low to 1 at high, which may be the lesser."},
{"remap", "in, inlow, inhigh = 1, outlow, outhigh = 1", "outlow + (in - inlow) * (outhigh - outlow) / (inhigh - inlow)", "Carries one range onto another."},
{"range", "in, inlow, inhigh = 1, gamma = 1, outlow, outhigh = 1, bool doclamp",
 "t = safepower((in - inlow) / (inhigh - inlow), 1 / gamma); mix(outlow, outhigh, doclamp ? clamp(t, 0, 1) : t)", "As remap, with a gamma curve and a choice to clamp."},
{"wrap", "in, low, high = 1", "low + mod(in - low, high - low)", "Starts again at low on reaching high."},
{"pingpong", "in, scale = 1", "scale - abs(mod(in, 2 * scale) - scale)", "Rises from 0 to the scale and falls again, at the input's own rate."},
{"trianglewave", "in", "0.5 - abs(fract(in) - 0.5)", "Rises from 0 to 0.5 and falls again, once a unit."},
{"sawtoothwave", "in", "2 * (in - floor(in + 0.5))", "Rises from -1 to 1 once a unit, through 0 at whole numbers."},
{"squarewave", "in", "fract(in) < 0.5 ? 1.0 : -1.0", "1 for the first half of each unit, and -1 for the second."},
{"ddx", "in", "dFdx(in)", "The change from one pixel to the next, across."},
{"ddy", "in", "dFdy(in)", "The change from one pixel to the next, down."},
{"fwidth", "in", "fwidth(in)", "The sizes of ddx and ddy, added."},

{"Vectors"},
{"combine2", "float in1, float in2", "vec2(in1, in2)", "A vec2 from its components."},
{"combine3", "float in1, float in2, float in3", "vec3(in1, in2, in3)", "A vec3 from its components."},
{"combine4", "float in1, float in2, float in3, float in4", "vec4(in1, in2, in3, in4)", "A vec4 from its components."},
{"separate2", "vec2 in", "outx = in.x; outy = in.y", "The components of a vec2."},
{"separate3", "vec3 in", "outx = in.x; outy = in.y; outz = in.z", "The components of a vec3."},
{"separate4", "vec4 in", "outx = in.x; outy = in.y; outz = in.z; outw = in.w", "The components of a vec4."},
{"extract", "in, int index", "v = _rgba(in); index <= 0 ? v.x : index == 1 ? v.y : index == 2 ? v.z : v.w", "One component, counted from 0."},
{"convert", "anything in", "_as_declared(in)", "Changes the type. It drops components, or adds those of (0, 0, 0, 1).", "as"},
{"normalize", "in = 1", "normalize(in)", "The same direction, with length 1."},
{"magnitude", "in", "length(in)", "The length."},
{"distance", "in1, in2", "distance(in1, in2)", "The distance between two points."},
{"dotproduct", "in1, in2", "dot(in1, in2)", "The dot product."},
{"crossproduct", "vec3 in1, vec3 in2", "cross(in1, in2)", "The cross product."},
{"project", "vec3 in1, vec3 in2 = 1 0 0", "out = in2 * (dot(in1, in2) / max(dot(in2, in2), 1e-30)); outrejection = in1 - out", "The part of in1 along in2, and the rest."},
{"faceforward", "vec3 in = normal, vec3 incident = viewdirection, vec3 reference = normal", "dot(reference, incident) < 0 ? in : -in", "Turns a vector round unless the reference faces the incident direction."},
{"reflect", "vec3 in = 1 0 0, vec3 normal = normal", "reflect(in, normal)", "A direction after a mirror."},
{"refract", "vec3 in = 1 0 0, vec3 normal = normal, float ior = 1", "refract(in, normal, 1 / ior)", "A direction after entering a material."},
{"rotate3d", "vec3 in, float amount, vec3 axis = 0 1 0", "a = normalize(axis); c = cos(radians(amount)); in * c + cross(a, in) * sin(radians(amount)) + a * (dot(a, in) * (1 - c))",
 "Turns a vector about an axis, by degrees."},

{"Logic"},
{"ifgreater", "float value1 = 1, float value2, in1 = 1, in2", "out = value1 > value2 ? in1 : in2; outtest = value1 > value2", "in1 if value1 > value2, else in2."},
{"ifgreatereq", "float value1 = 1, float value2, in1 = 1, in2", "out = value1 >= value2 ? in1 : in2; outtest = value1 >= value2", "in1 if value1 >= value2, else in2."},
{"ifequal", "float value1, float value2, in1 = 1, in2", "out = value1 == value2 ? in1 : in2; outtest = value1 == value2", "in1 if the values are equal, else in2."},
{"select", "bool condition, in1 = 1, in2", "condition ? in1 : in2", "in1 if the condition holds, else in2."},
{"switch", "in1, in2, in3, in4, in5, int which", "which <= 0 ? in1 : which == 1 ? in2 : which == 2 ? in3 : which == 3 ? in4 : in5", "One of five inputs, counted from 0."},
{"and", "bool in1, bool in2", "in1 && in2", "Whether both hold."},
{"or", "bool in1, bool in2", "in1 || in2", "Whether either holds."},
{"xor", "bool in1, bool in2", "in1 != in2", "Whether just one holds."},
{"nand", "bool in1, bool in2", "!(in1 && in2)", "Whether either fails."},
{"not", "bool in", "!in", "The opposite."},
{"static_switch", "off, on = 1", "off", "Picks an input when the shader is compiled, by the define of its name.", "name default", Role::static_switch},

{"Colour"},
{"luminance", "color in, vec3 lumacoeffs = 0.2126 0.7152 0.0722", "dot(in.rgb, lumacoeffs)", "Brightness, as a float."},
{"rgbtohsv", "color in", "top = max(in.r, max(in.g, in.b)); spread = top - min(in.r, min(in.g, in.b)); d = (in.gbr - in.brg) / max(spread, 1e-20);"
 "_with_rgb(in, vec3(fract((top == in.r ? d.x : top == in.g ? d.y + 2 : d.z + 4) / 6), spread / max(top, 1e-20), top))", "Hue, saturation and value, each from 0 to 1."},
{"hsvtorgb", "color in", "pure = clamp(abs(fract(in.x + vec3(0, 2, 1) / 3) * 6 - 3) - 1, 0, 1); _with_rgb(in, in.z * mix(1, pure, in.y))", "Undoes rgbtohsv."},
{"hsvadjust", "color in, vec3 amount = 0 1 1", "c = rgbtohsv(in.rgb); _with_rgb(in, hsvtorgb(vec3(c.x + amount.x, c.yz * amount.yz)))", "Adds to the hue, and scales saturation and value."},
{"saturate", "color in, float amount = 1", "_with_rgb(in, mix(luminance(in), in.rgb, amount))", "Grey at 0, and unchanged at 1."},
{"contrast", "in, amount = 1, pivot = 0.5", "(in - pivot) * amount + pivot", "Stretches values away from a pivot."},
{"channelmixer", "color in, vec3 red = 1 0 0, vec3 green = 0 1 0, vec3 blue = 0 0 1", "_with_rgb(in, vec3(dot(in.rgb, red), dot(in.rgb, green), dot(in.rgb, blue)))",
 "Makes each channel from shares of all three."},
{"colormask", "color in, color3 mask, float range = 0.1, float fuzziness = 0.1", "clamp(1 - (distance(in.rgb, mask) - range) / max(fuzziness, 1e-6), 0, 1)",
 "1 within a range of a colour, fading to 0 beyond it."},
{"replacecolor", "color in, color3 from, color3 to = 1, float range = 0.1, float fuzziness = 0.1", "_with_rgb(in, mix(in.rgb, to, colormask(in, from, range, fuzziness)))",
 "Changes what is near one colour to another."},
{"premult", "color4 in", "vec4(in.rgb * in.a, in.a)", "Multiplies colour by alpha."},
{"unpremult", "color4 in", "vec4(in.a == 0 ? in.rgb : in.rgb / in.a, in.a)", "Divides colour by alpha."},
{"plus", "fg, bg, mix = 1", "bg + fg * mix", "Adds a layer."},
{"minus", "fg, bg, mix = 1", "bg - fg * mix", "Subtracts a layer."},
{"difference", "fg, bg, mix = 1", "mix(bg, abs(fg - bg), mix)", "The gap between two layers."},
{"screen", "fg, bg, mix = 1", "mix(bg, 1 - (1 - fg) * (1 - bg), mix)", "Lightens, as two projectors do."},
{"overlay", "fg, bg, mix = 1", "mix(bg, bg < 0.5 ? 2 * fg * bg : 1 - 2 * (1 - fg) * (1 - bg), mix)", "Multiplies the darks of bg, and screens its lights."},
{"burn", "fg = 1, bg, mix = 1", "mix(bg, 1 - (1 - bg) / max(fg, 1e-6), mix)", "Darkens bg by fg."},
{"dodge", "fg, bg, mix = 1", "mix(bg, bg / max(1 - fg, 1e-6), mix)", "Brightens bg by fg."},
{"softlight", "fg = 0.5, bg, mix = 1", "mix(bg, bg * (bg + 2 * fg * (1 - bg)), mix)", "Darkens or lightens bg gently, as fg is below or above 0.5."},
{"linearlight", "fg = 0.5, bg, mix = 1", "bg + (2 * fg - 1) * mix", "Adds twice what fg has above 0.5."},
{"exclusion", "fg, bg, mix = 1", "mix(bg, fg + bg - 2 * fg * bg, mix)", "As difference, with less contrast."},
{"over", "color4 fg, color4 bg, float mix = 1", "bg + (fg - bg * fg.a) * mix", "Lays one premultiplied colour on another."},
{"dither", "in, vec2 pixel = pixel", "p = mod(floor(pixel), 2); q = mod(floor(pixel * 0.5), 2); in - (fract(p.x * 0.5 + p.y * 0.75) + fract(q.x * 0.5 + q.y * 0.75) * 0.25 + 0.03125)",
 "Subtracts a 4 by 4 Bayer pattern, so that the result is above 0 in that share of the pixels."},
{"tonemap", "color in, float exposure = 1", "c = max(in.rgb * exposure, 0); _with_rgb(in, c * (c + 0.02) / (c * (c + 0.4) + 0.1))", "Brings any brightness below 1, along an S curve."},
{"lineartosrgb", "color in", "c = max(in.rgb, 0); _with_rgb(in, c <= 0.0031308 ? 12.92 * c : 1.055 * pow(c, 1 / 2.4) - 0.055)", "Encodes light for a display."},
{"srgbtolinear", "color in", "c = max(in.rgb, 0); _with_rgb(in, c <= 0.04045 ? c / 12.92 : pow((c + 0.055) / 1.055, 2.4))", "Undoes lineartosrgb."},

{"UV"},
{"rotate2d", "vec2 in = texcoord, float amount", "c = cos(radians(amount)); s = sin(radians(amount)); vec2(c * in.x + s * in.y, c * in.y - s * in.x)", "Turns a point about the origin, by degrees."},
{"place2d", "vec2 texcoord = texcoord, vec2 pivot, vec2 scale = 1, float rotate, vec2 offset", "rotate2d((texcoord - pivot) / scale, rotate) - offset + pivot",
 "Scales, turns and moves a pattern."},
{"centered", "vec2 texcoord = texcoord", "r = resolution(); (texcoord * 2 - 1) * vec2(r.x / r.y, 1)", "0 at the picture's centre, 1 at its bottom, and as wide a unit as tall."},
{"tile", "vec2 texcoord = texcoord, vec2 count = 4", "p = texcoord * count; out = fract(p); outcell = floor(p)", "The place within a tile, and which tile it is."},
{"polar", "vec2 texcoord = texcoord, vec2 center = 0.5", "p = texcoord - center; vec2(length(p), fract(atan(p.y, p.x) / (2 * pi)))", "The distance from a centre, and the angle in turns."},
{"twirl", "vec2 texcoord = texcoord, vec2 center = 0.5, float amount = 360", "p = texcoord - center; rotate2d(p, amount * length(p)) + center", "Turns by so many degrees for each unit from a centre."},
{"spherize", "vec2 texcoord = texcoord, vec2 center = 0.5, vec2 strength = 10", "p = texcoord - center; texcoord + p * strength * (dot(p, p) * dot(p, p))", "Bulges, as a fisheye lens does."},
{"radialshear", "vec2 texcoord = texcoord, vec2 center = 0.5, vec2 strength = 10", "p = texcoord - center; texcoord + vec2(p.y, -p.x) * strength * dot(p, p)", "Shears round a centre, the more the farther out."},
{"flipbook", "vec2 texcoord = texcoord, vec2 count = 4, float index", "n = floor(index) + 0.5; (texcoord + floor(mod(vec2(n, n / count.x), count))) / count",
 "The place in one tile of a sheet, counted by rows from the top left."},

{"Textures"},
{"image", "vec2 texcoord = texcoord", "c = _sample(texcoord); out = c; outrgb = c.rgb; outa = c.a", "Samples the texture of its name.", "name"},
{"tiledimage", "vec2 texcoord = texcoord, vec2 uvtiling = 1, vec2 uvoffset", "c = _sample(texcoord * uvtiling - uvoffset); out = c; outrgb = c.rgb; outa = c.a",
 "As image, repeated and moved.", "name"},
{"imagelod", "vec2 texcoord = texcoord, float lod", "c = _sample(texcoord, lod); out = c; outrgb = c.rgb; outa = c.a", "As image, at one level of detail.", "name"},
{"triplanarprojection", "vec3 position = position, vec3 normal = normal, float sharpness = 4", "w = pow(max(abs(normal), 1e-6), sharpness);"
 "c = (_sample(position.zy) * w.x + _sample(position.xz) * w.y + _sample(position.xy) * w.z) / (w.x + w.y + w.z); out = c; outrgb = c.rgb; outa = c.a",
 "Projects a texture along the three axes, for meshes without texture coordinates.", "name"},
{"texturesize", "", "_texture_size()", "A texture's size in texels.", "name"},
{"normalmap", "vec3 in = 0.5 0.5 1, float scale = 1, vec3 normal = normal, vec3 tangent = tangent, vec3 bitangent = bitangent",
 "v = in * 2 - 1; normalize((tangent * v.x + bitangent * v.y) * scale + normal * v.z)", "The world normal for a texel of a normal map whose green is up."},
{"normalblend", "vec3 in1 = 0.5 0.5 1, vec3 in2 = 0.5 0.5 1", "a = in1 * 2 - 1; b = in2 * 2 - 1; normalize(vec3(a.xy + b.xy, a.z * b.z)) * 0.5 + 0.5", "Lays a texel of one normal map over another's."},
{"normalreconstructz", "vec2 in = 0.5", "v = in * 2 - 1; vec3(in, sqrt(max(1 - dot(v, v), 0)) * 0.5 + 0.5)", "A normal map's texel from its red and green."},
{"heighttonormal", "float in, float scale = 1, vec2 texcoord = texcoord", "a = dFdx(texcoord); b = dFdy(texcoord); area = a.x * b.y - a.y * b.x;"
 "slope = vec2(dFdy(in) * a.y - dFdx(in) * b.y, dFdy(in) * a.x - dFdx(in) * b.x) * (area == 0 ? 0 : scale / area); normalize(vec3(slope, 1)) * 0.5 + 0.5",
 "The normal map of a height, which is in units of texcoord."},
{"bump", "float height, float scale = 1, vec3 normal = normal, vec3 position = position", "a = cross(dFdy(position), normal); b = cross(normal, dFdx(position));"
 "area = dot(dFdx(position), a); normalize(normal - (dFdx(height) * a + dFdy(height) * b) * (area == 0 ? 0 : scale / area))",
 "The world normal of a surface raised by a height, which is in world units."},

{"Noise"},
// The hash is pcg3d, from Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
{"_hash", "vec3 cell", "v = _uvec3(_ivec3(cell)) * 1664525 + 1013904223; x = v.x + v.y * v.z; y = v.y + v.z * x; v = _uvec3(x, y, v.z + x * y); v = v ^ v >> 16;"
 "x = v.x + v.y * v.z; y = v.y + v.z * x; vec3(_uvec3(x, y, v.z + x * y) >> 8) / 16777216"},
{"_slope", "vec3 cell, vec3 part, vec3 corner", "dot(_hash(cell + corner) * 2 - 1, part - corner)"},
{"_face", "vec3 cell, vec3 part, float z, vec3 ease", "mix(mix(_slope(cell, part, vec3(0, 0, z)), _slope(cell, part, vec3(1, 0, z)), ease.x),"
 "mix(_slope(cell, part, vec3(0, 1, z)), _slope(cell, part, vec3(1, 1, z)), ease.x), ease.y)"},
{"_ease", "vec3 t", "t * t * t * (t * (t * 6 - 15) + 10)"},
{"_noise2", "vec2 p", "part = vec3(fract(p), 0); 1.5 * _face(vec3(floor(p), 0), part, 0, _ease(part))"},
{"_noise3", "vec3 p", "ease = _ease(fract(p)); 1.5 * mix(_face(floor(p), fract(p), 0, ease), _face(floor(p), fract(p), 1, ease), ease.z)"},
{"_fractal2", "vec2 p, int octaves, vec2 rates", "_sum(i, octaves, _noise2(p * pow(rates.x, i)) * pow(rates.y, i))"},
{"_fractal3", "vec3 p, int octaves, vec2 rates", "_sum(i, octaves, _noise3(p * pow(rates.x, i)) * pow(rates.y, i))"},
{"_point", "vec3 cell, float jitter", "cell + 0.5 + (_hash(cell) - 0.5) * jitter"},
{"_worley2", "vec2 p, float jitter", "_least(y, 3, _least(x, 3, distance(p, _point(vec3(floor(p) + vec2(x, y) - 1, 0), jitter).xy)))"},
{"_worley3", "vec3 p, float jitter", "_least(z, 3, _least(y, 3, _least(x, 3, distance(p, _point(floor(p) + vec3(x, y, z) - 1, jitter)))))"},
// The gradients are those of Perlin, "Improving Noise" (2002), chosen by the hash in place of his table.
{"_edge", "vec3 cell, vec3 part, vec3 corner", "h = int(_hash(cell + corner).x * 16); p = part - corner; u = h < 8 ? p.x : p.y; v = h < 4 ? p.y : h == 12 || h == 14 ? p.x : p.z;"
 "((h & 1) == 0 ? u : -u) + ((h & 2) == 0 ? v : -v)"},
{"_edges", "vec3 cell, vec3 part, float z, vec3 ease", "mix(mix(_edge(cell, part, vec3(0, 0, z)), _edge(cell, part, vec3(1, 0, z)), ease.x),"
 "mix(_edge(cell, part, vec3(0, 1, z)), _edge(cell, part, vec3(1, 1, z)), ease.x), ease.y)"},
{"_perlin2", "vec2 p", "part = vec3(fract(p), 0); _edges(vec3(floor(p), 0), part, 0, _ease(part))"},
{"_perlin3", "vec3 p", "ease = _ease(fract(p)); mix(_edges(floor(p), fract(p), 0, ease), _edges(floor(p), fract(p), 1, ease), ease.z)"},
// These add up the octaves in x, and their weights in y.
{"_octaves2", "vec2 p, int octaves, vec2 rates", "_sum(i, octaves, vec2(_perlin2(p * pow(rates.x, i)), 1) * pow(rates.y, i))"},
{"_octaves3", "vec3 p, int octaves, vec2 rates", "_sum(i, octaves, vec2(_perlin3(p * pow(rates.x, i)), 1) * pow(rates.y, i))"},
// A distance with a cell's number in its lowest six bits, so that the least of them names the nearest cell.
// It is a whole number below 2^24, which every driver compares alike.
{"_rank", "float length, int number", "floor(min(length, 3.9) * 65536) * 64 + number"},
// Sixteen squares always hold the nearest point. Nine sometimes do not, which shows as a seam.
{"_nearest2", "vec2 p, float jitter", "first = floor(p + 0.5) - 2;"
 "n = int(_least(y, 4, _least(x, 4, _rank(distance(p, _point(vec3(first + vec2(x, y), 0), jitter).xy), x + 4 * y)))); vec3(first + vec2(n & 3, n >> 2 & 3), 0)"},
{"_nearest3", "vec3 p, float jitter", "first = floor(p) - 1;"
 "n = int(_least(z, 3, _least(y, 3, _least(x, 3, _rank(distance(p, _point(first + vec3(x, y, z), jitter)), x + 4 * y + 16 * z))))); first + vec3(n & 3, n >> 2 & 3, n >> 4 & 3)"},
// The distances from p to another cell's point, and to the border between that and its own.
{"_rival", "vec3 p, vec3 own, vec3 other", "vec2(distance(p, other), max(dot((own + other) * 0.5 - p, other - own), 0) / max(distance(own, other), 1e-6))"},
{"_rivals2", "vec2 p, vec3 cell, float jitter", "first = floor(p + 0.5) - 2; own = vec3(_point(cell, jitter).xy, 0); _least(y, 4, _least(x, 4,"
 "all(first + vec2(x, y) == cell.xy) ? vec2(9) : _rival(vec3(p, 0), own, vec3(_point(vec3(first + vec2(x, y), 0), jitter).xy, 0))))"},
{"_rivals3", "vec3 p, vec3 cell, float jitter", "first = floor(p + 0.5) - 2; own = _point(cell, jitter); _least(z, 4, _least(y, 4, _least(x, 4,"
 "all(first + vec3(x, y, z) == cell) ? vec2(9) : _rival(p, own, _point(first + vec3(x, y, z), jitter)))))"},
{"noise2d", "vec2 texcoord = texcoord, amplitude = 1, float pivot, float scale = 1", "_noise2(texcoord * scale) * amplitude + pivot", "Gradient noise from about -1 to 1, with a feature to a unit."},
{"noise3d", "vec3 position = position, amplitude = 1, float pivot, float scale = 1", "_noise3(position * scale) * amplitude + pivot", "Gradient noise in space."},
{"perlin2d", "vec2 texcoord = texcoord, float scale = 8, int octaves = 1, float roughness = 0.5, float lacunarity = 2",
 "s = _octaves2(texcoord * scale, clamp(octaves, 1, 16), max(vec2(lacunarity, roughness), 1e-6)); clamp(0.5 + 0.5 * s.x / s.y, 0, 1)",
 "Perlin's improved noise from 0 to 1, in up to 16 octaves."},
{"perlin3d", "vec3 position = position, float scale = 4, int octaves = 1, float roughness = 0.5, float lacunarity = 2",
 "s = _octaves3(position * scale, clamp(octaves, 1, 16), max(vec2(lacunarity, roughness), 1e-6)); clamp(0.5 + 0.5 * s.x / s.y, 0, 1)", "perlin2d in space."},
{"fractal2d", "vec2 texcoord = texcoord, amplitude = 1, int octaves = 3, float lacunarity = 2, float diminish = 0.5, float scale = 1",
 "_fractal2(texcoord * scale, min(octaves, 16), max(vec2(lacunarity, diminish), 1e-6)) * amplitude", "Up to 16 octaves of noise2d, each finer and fainter."},
{"fractal3d", "vec3 position = position, amplitude = 1, int octaves = 3, float lacunarity = 2, float diminish = 0.5, float scale = 1",
 "_fractal3(position * scale, min(octaves, 16), max(vec2(lacunarity, diminish), 1e-6)) * amplitude", "Up to 16 octaves of noise3d, each finer and fainter."},
{"cellnoise2d", "vec2 texcoord = texcoord, float scale = 1", "h = _hash(vec3(floor(texcoord * scale), 0)); out = h.x; outcolor = h", "A random value from 0 to 1 for each unit square."},
{"cellnoise3d", "vec3 position = position, float scale = 1", "h = _hash(floor(position * scale)); out = h.x; outcolor = h", "A random value from 0 to 1 for each unit cube."},
{"worleynoise2d", "vec2 texcoord = texcoord, float jitter = 1, float scale = 1", "_worley2(texcoord * scale, jitter)", "The distance to the nearest of points scattered one to a square."},
{"worleynoise3d", "vec3 position = position, float jitter = 1, float scale = 1", "_worley3(position * scale, jitter)", "The distance to the nearest of points scattered one to a cube."},
{"voronoi2d", "vec2 texcoord = texcoord, float scale = 8, float jitter = 1", "p = texcoord * scale; j = clamp(jitter, 0, 1); cell = _nearest2(p, j); own = _point(cell, j).xy;"
 "others = _rivals2(p, cell, j); out = distance(p, own); outsecond = others.x; outedge = others.y; outcolor = _hash(cell); outpoint = own / (scale == 0 ? 1 : scale)",
 "Cells round scattered points: the distances to the nearest two and to the cell's edge, a colour for the cell, and its point."},
{"voronoi3d", "vec3 position = position, float scale = 4, float jitter = 1", "p = position * scale; j = clamp(jitter, 0, 1); cell = _nearest3(p, j); own = _point(cell, j);"
 "others = _rivals3(p, cell, j); out = distance(p, own); outsecond = others.x; outedge = others.y; outcolor = _hash(cell); outpoint = own / (scale == 0 ? 1 : scale)",
 "voronoi2d in space."},
{"randomfloat", "float in, float min, float max = 1, int seed", "b = _bits(in); mix(min, max, _hash(vec3(b >> 16, b & 65535, seed)).x)", "A random value that depends on the input and the seed alone."},

{"Ramps"},
{"ramplr", "valuel, valuer = 1, vec2 texcoord = texcoord", "mix(valuel, valuer, clamp(texcoord.x, 0, 1))", "Blends from left to right."},
{"ramptb", "valuet, valueb = 1, vec2 texcoord = texcoord", "mix(valuet, valueb, clamp(texcoord.y, 0, 1))", "Blends from top to bottom."},
{"ramp4", "valuetl, valuetr = 1, valuebl = 1, valuebr, vec2 texcoord = texcoord",
 "ramptb(ramplr(valuetl, valuetr, texcoord), ramplr(valuebl, valuebr, texcoord), texcoord)", "Blends among four corners."},
{"splitlr", "valuel, valuer = 1, float center = 0.5, vec2 texcoord = texcoord", "texcoord.x < center ? valuel : valuer", "One value on the left, and one on the right."},
{"splittb", "valuet, valueb = 1, float center = 0.5, vec2 texcoord = texcoord", "texcoord.y < center ? valuet : valueb", "One value above, and one below."},
{"colorramp", "float in, color3 color1, color3 color2 = 0.5, color3 color3 = 1, float middle = 0.5",
 "t = clamp(in, 0, 1); t < middle ? mix(color1, color2, t / middle) : mix(color2, color3, (t - middle) / max(1 - middle, 1e-6))", "Blends through three colours as the input goes from 0 to 1."},
{"checkerboard", "color3 color1 = 1, color3 color2, vec2 uvtiling = 8, vec2 uvoffset, vec2 texcoord = texcoord",
 "p = floor(texcoord * uvtiling - uvoffset); mix(color2, color1, mod(p.x + p.y, 2))", "Squares of two colours."},
{"bricks", "vec2 texcoord = texcoord, vec2 count = 4 8, float offset = 0.5, vec2 mortar = 0.04 0.08", "p = texcoord * count; q = vec2(p.x + offset * mod(floor(p.y), 2), p.y);"
 "out = float(all(abs(fract(q) - 0.5) * 2 < 1 - mortar)); outrandom = cellnoise2d(q)", "1 on a brick and 0 on the mortar, and a random value for each brick."},
{"waves", "vec2 texcoord = texcoord, float scale = 8, float distortion", "0.5 - 0.5 * cos(2 * pi * (texcoord.x * scale + distortion * noise2d(texcoord * scale)))",
 "Soft upright bands from 0 to 1, which noise may bend."},

{"Shapes"},
{"sdcircle", "vec2 texcoord = texcoord, vec2 center = 0.5, float radius = 0.25", "distance(texcoord, center) - radius", "The distance to a circle, negative inside."},
{"sdbox", "vec2 texcoord = texcoord, vec2 center = 0.5, vec2 size = 0.5, float rounding",
 "q = abs(texcoord - center) - size / 2 + rounding; length(max(q, 0)) + min(max(q.x, q.y), 0) - rounding", "The distance to a box with rounded corners."},
{"sdsegment", "vec2 texcoord = texcoord, vec2 point1 = 0.25, vec2 point2 = 0.75, float radius = 0.05",
 "p = texcoord - point1; d = point2 - point1; length(p - d * clamp(dot(p, d) / max(dot(d, d), 1e-20), 0, 1)) - radius", "The distance to a stroke with round ends."},
{"sdpolygon", "vec2 texcoord = texcoord, vec2 center = 0.5, float radius = 0.25, int sides = 6", "p = texcoord - center; half = pi / max(sides, 3);"
 "a = abs(mod(atan(p.x, p.y) + half, 2 * half) - half); q = length(p) * vec2(cos(a), sin(a)) - radius * vec2(cos(half), sin(half)); length(vec2(q.x, max(q.y, 0))) * sign(q.x)",
 "The distance to a regular polygon with a side at the bottom. The radius reaches its corners."},
{"sdunion", "float in1, float in2, float smoothness", "h = max(smoothness - abs(in1 - in2), 0); min(in1, in2) - h * h / max(4 * smoothness, 1e-20)", "Both shapes, melted together."},
{"sdintersect", "float in1, float in2, float smoothness", "-sdunion(-in1, -in2, smoothness)", "What two shapes share."},
{"sdsubtract", "float in1, float in2, float smoothness", "-sdunion(-in1, in2, smoothness)", "The first shape without the second."},
{"sdoutline", "float in, float width = 0.02", "abs(in) - width / 2", "The distance to a shape's outline."},
{"sdfill", "float in, float softness = 0.005", "clamp(0.5 - in / max(softness, 1e-20), 0, 1)", "1 inside a shape and 0 outside, with a soft edge."},
{"circle", "vec2 texcoord = texcoord, vec2 center = 0.5, float radius = 0.25", "step(sdcircle(texcoord, center, radius), 0)", "1 inside a circle, else 0."},
{"spheremask", "vec3 position = position, vec3 center, float radius = 0.5, float hardness = 0.8", "1 - clamp((distance(position, center) - radius) / max(1 - hardness, 1e-6), 0, 1)",
 "1 inside a sphere, fading to 0 outside it."},
{"line", "vec2 texcoord = texcoord, vec2 point1 = 0.25, vec2 point2 = 0.75, float radius = 0.05", "step(sdsegment(texcoord, point1, point2, radius), 0)", "1 on a stroke, else 0."},

{"Shading"},
{"gltf_pbr", "color base_color = 0.8, float metallic, float roughness = 0.5, vec3 normal = normal, color3 emissive, float occlusion = 1,"
 "vec3 light_direction = 0.5 0.7 0.6, color3 light_color = 3, color3 sky_color = 0.3 0.35 0.45, color3 ground_color = 0.08 0.07 0.06",
 "n = normalize(normal); v = -viewdirection(); l = normalize(light_direction); h = normalize(l + v); nl = max(dot(n, l), 0); nv = clamp(dot(n, v), 1e-4, 1); nh = max(dot(n, h), 0);"
 "r = clamp(roughness, 0.045, 1); a2 = pow(r, 4); d = nh * nh * (a2 - 1) + 1; f0 = mix(0.04, base_color.rgb, metallic); diffuse = base_color.rgb * (1 - metallic);"
 "f = mix(f0, 1, pow(clamp(1 - dot(v, h), 1e-6, 1), 5)); visible = 0.5 / (nl * sqrt(mix(nv * nv, 1, a2)) + nv * sqrt(mix(nl * nl, 1, a2)));"
 "direct = ((1 - f) * diffuse + f * (a2 / (d * d) * visible)) * light_color * (nl / pi);"
 "edge = mix(f0, max(1 - r, f0), pow(max(1 - nv, 1e-6), 5)); mirrored = mix(ground_color, sky_color, smoothstep(-r, r, reflect(-v, n).y));"
 "ambient = (1 - edge) * diffuse * mix(ground_color, sky_color, n.y * 0.5 + 0.5) + edge * mirrored; _with_rgb(base_color, direct + ambient * occlusion + emissive)",
 "The linear light from a metallic-roughness surface (GGX) under a sun, a sky and a ground."},
{"environment", "vec3 direction = normal, float roughness", "_environment_specular(direction, clamp(roughness, 0, 1) * 5).rgb",
 "The environment's light from a direction, blurred as a surface of that roughness reflects it."},
{"irradiance", "vec3 normal = normal", "_environment_irradiance(normal, 0.0).rgb", "The environment's light, as a white matte surface reflects it."},
{"environment_pbr", "color base_color = 0.8, float metallic, float roughness = 0.5, vec3 normal = normal, color3 emissive, float occlusion = 1",
 "n = normalize(normal); d = viewdirection(); r = clamp(roughness, 0, 1); t = _environment_brdf((vec2(abs(dot(n, d)), r) * 31 + 0.5) / 32, 0.0);"
 "specular = environment(mix(reflect(d, n), n, r * r * r * r), r) * (mix(0.04, base_color.rgb, metallic) * t.r + t.g);"
 "diffuse = irradiance(n) * base_color.rgb * ((1 - metallic) * 0.96 * (1 - t.b)); _with_rgb(base_color, (specular + diffuse) * occlusion + emissive)",
 "The linear light from glTF's metallic-roughness surface under the environment."},

{"Memory"},
{"bufferread", "int index = invocation", "_buffer_read(index)", "An element of the storage buffer of its name, or 0 past its ends.", "name as"},
{"bufferlength", "", "_buffer_length()", "How many elements a storage buffer has.", "name as"},
{"bufferwrite", "declared value, int index = invocation", "_buffer_write(value, index)", "Stores an element, unless the index is past the buffer's ends.", "name as", Role::sink},
{"imageread", "vec2 pixel = pixel", "_image_read(pixel)", "A texel of the storage image of its name, or the nearest one that it has.", "name format"},
{"imagesize", "", "_image_size()", "A storage image's size in texels.", "name format"},
{"imagewrite", "color color, vec2 pixel = pixel", "_image_write(_rgba(color), pixel)", "Stores a texel, unless it is outside the image.", "name format", Role::sink},

{"Structure"},
{"output", "color color, float alpha = 1", "c = _rgba(color); _output(vec4(c.rgb, c.a * alpha))", "The fragment's colour. Its alpha is multiplied by the input alpha.", "location", Role::sink},
{"discard", "bool condition", "_discard(condition)", "Drops the fragment if the condition holds.", "", Role::sink},
{"dot", "anything in", "in", "Passes its input on, to lead a link round other nodes."},
{"expression", "", "", "A short formula. Each name in it becomes an input.", "formula", Role::expression},
{"subgraph", "", "", "The graph in another file, as one node.", "file", Role::subgraph},
{"repeat", "", "", "Runs a subgraph up to 1,024 times, feeding each output next_x back to the input x.", "file", Role::repeat},
{"subgraph_input", "declared value", "value", "An input of this subgraph, named after the node, with its default.", "as", Role::subgraph_input},
{"subgraph_output", "declared in", "in", "An output of this subgraph, named after the node.", "as", Role::subgraph_output},
};
// clang-format on

Definitions define_standard_nodes() {
  Definitions definitions;
  const char* category = "";
  for (const Row& entry : standard_rows) {
    if (entry.inputs == nullptr) {
      category = entry.name;
      continue;
    }
    Definition definition =
        define({entry.name, category, entry.summary, entry.inputs, entry.formula}, definitions, Author::kiln);
    definition.role = entry.role;
    const auto named = std::ranges::find(standard_aliases(), definition.text.name, &NodeAliases::node);
    if (named != standard_aliases().end()) definition.text.aliases = named->aliases;
    for (const std::string_view setting : split(entry.settings, ' '))
      definition.settings.emplace_back(setting);
    definitions.push_back(std::make_shared<Definition>(std::move(definition)));
  }
  return definitions;
}

}  // namespace

const Definitions& standard_definitions() {
  static const Definitions definitions = define_standard_nodes();
  return definitions;
}

}  // namespace kiln::graph
