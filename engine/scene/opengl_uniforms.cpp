#include "engine/scene/opengl_uniforms.hpp"

#include <cmath>
#include <numbers>

#include <glm/gtc/type_ptr.hpp>

#include <kiln/member_values.hpp>

#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

struct FixedValue {
  std::string_view name;
  double value;
};

/// glslViewer's light and its camera, which is set for a sunny day.
constexpr std::array<FixedValue, 10> fixed_values{{{"u_pixelDensity", 1},
                                                   {"u_play", 1},
                                                   {"u_lightIntensity", 1},
                                                   {"u_lightFalloff", -1},
                                                   {"u_cameraAperture", 16},
                                                   {"u_cameraShutterSpeed", 1.0 / 125},
                                                   {"u_cameraSensitivity", 100},
                                                   {"u_cameraEv100", 14.9658},
                                                   {"u_cameraExposure", 1.0 / 38400},
                                                   {"u_iblLuminance", 30000.0 / 38400}}};

class OpenGlValues {
 public:
  using Value = std::vector<double>;

  OpenGlValues(const PassView& pass, const FrameInput& input, const Camera& camera)
      : pass_(pass), input_(input), camera_(camera) {}

  /// Programs spell these in many ways, and no other matrix is likely to have such a name.
  [[nodiscard]] Value matrix(std::string_view member) const {
    const std::string folded = fold_name(member);
    std::string_view name = folded;
    if (name.starts_with('u')) name.remove_prefix(1);
    if (name.ends_with("matrix")) name.remove_suffix(std::string_view("matrix").size());
    const bool is_inverse = name.starts_with("inverse");
    if (is_inverse) name.remove_prefix(std::string_view("inverse").size());

    // A mesh's vertices are in the world already.
    glm::dmat4 result(1);
    if (name == "view" || name == "modelview" || folded == "unormalmatrix") {
      result = view();
    } else if (name == "projection" || name == "proj") {
      result = projection();
    } else if (name == "viewprojection" || name == "modelviewprojection" || name == "mvp") {
      result = projection() * view();
    } else if (name != "model" && name != "normal" && name != "transform" && name != "view2d") {
      return {};
    }
    if (is_inverse) result = glm::inverse(result);
    return {glm::value_ptr(result), glm::value_ptr(result) + 16};
  }

  [[nodiscard]] Value of_frame(std::string_view name) const {
    if (const FixedValue* fixed = find_named(fixed_values, name)) return {fixed->value};
    if (name == "u_delta") return {input_.time_delta};
    if (name == "u_pixel") return {1 / size_.x, 1 / size_.y};
    if (name == "surfaceSize") return {size_.x / size_.y, 1};
    if (name == "mouse") return pointer({1, 1});
    if (name == "u_mouse" || name == "uMouse") return pointer(size_);
    constexpr std::string_view ending = "Resolution";
    if (!name.ends_with(ending)) return {};
    const auto* image = find_named(pass_.images, name.substr(0, name.size() - ending.size()));
    return image != nullptr ? Value(image->size.begin(), image->size.end()) : Value();
  }

  [[nodiscard]] Value of_camera(std::string_view name) const {
    const CameraPose& pose = camera_.pose();
    if (name == "u_camera" || name == "viewPos" || name == "camPos") return numbers(glm::inverse(view())[3]);
    if (name == "u_cameraTarget") return {pose.target.begin(), pose.target.end()};
    if (name == "u_cameraDistance") return {pose.distance};
    if (name == "u_model") return {0, 0, 0};
    if (!name.starts_with("u_camera") && name != "u_area") return {};
    const glm::dmat4 matrix = glm::make_mat4(camera_.projection(size_.x / size_.y).data());
    const double half_angle = std::atan(-1 / matrix[1][1]);
    if (name == "u_cameraNearClip") return {matrix[3][2] / matrix[2][2]};
    if (name == "u_cameraFarClip") return {matrix[3][2] / (matrix[2][2] + 1)};
    if (name == "u_cameraFov") return {glm::degrees(2 * half_angle)};
    // The radius of what the camera frames.
    return name == "u_area" ? Value{camera_.home().distance * std::sin(half_angle)} : Value();
  }

  /// It stands above the camera's first place, to the right, and stays there.
  [[nodiscard]] Value of_light(std::string_view name) const {
    const glm::dvec3 offset(1, 2, 1.5);
    const CameraPose& home = camera_.home();
    if (name == "u_light") return numbers(glm::make_vec3(home.target.data()) + offset * home.distance);
    if (name == "u_lightDirection") return numbers(-glm::normalize(offset));
    return name == "u_lightColor" ? Value{1, 1, 1} : Value();
  }

 private:
  static Value numbers(glm::dvec3 vector) { return {vector.x, vector.y, vector.z}; }

  [[nodiscard]] glm::dmat4 view() const { return glm::make_mat4(camera_.view(input_.time).data()); }

  /// A vertex shader for Vulkan gets its own range of depth, but still draws upside down.
  [[nodiscard]] glm::dmat4 projection() const {
    glm::dmat4 matrix = glm::make_mat4(camera_.projection(size_.x / size_.y).data());
    for (int column = 0; column < 4; ++column) {
      glm::dvec4& one = matrix[column];
      one.y = -one.y;
      if (pass_.dialect == PassDialect::opengl) one.z = 2 * one.z - one.w;
    }
    return matrix;
  }

  /// From the bottom left. Without a pointer it is zero, as OpenGL leaves a uniform that is never set.
  [[nodiscard]] Value pointer(glm::dvec2 extent) const {
    const Pointer& now = input_.pointer;
    if (now.x == 0 && now.y == 0 && !now.pressed) return {0, 0, 0};
    return {extent.x * now.x / input_.size.width,
            extent.y * (1 - static_cast<double>(now.y) / input_.size.height), now.pressed ? 1.0 : 0.0};
  }

  const PassView& pass_;
  const FrameInput& input_;
  const Camera& camera_;
  glm::dvec2 size_{pass_.resolution[0], pass_.resolution[1]};
};

}  // namespace

std::vector<double> opengl_value(const Member& member, const PassView& pass, const FrameInput& input,
                                 const Camera& camera) {
  const OpenGlValues values(pass, input, camera);
  if (member.type.columns > 1) return values.matrix(member.name);
  std::vector<double> value = values.of_frame(member.name);
  if (value.empty()) value = values.of_camera(member.name);
  return value.empty() ? values.of_light(member.name) : value;
}

bool is_ssao_array(const Member& member) {
  return member.array.size() == 1 && (member.name == "u_ssaoSamples" || member.name == "u_ssaoNoise");
}

void fill_ssao_array(const Member& member, std::span<std::byte> bytes) {
  // Irrational steps spread evenly, however many there are.
  constexpr double golden_angle = 2 * std::numbers::pi * (2 - std::numbers::phi);
  const auto [count, stride] = member.array[0];
  for (std::uint32_t at = 0; at < count; ++at) {
    const bool is_noise = member.name == "u_ssaoNoise";
    const double share = (at + 0.5) / count;
    const double z = is_noise ? 0 : std::fmod((at + 1) * std::numbers::sqrt2, 1.0);
    const double reach = is_noise ? 1 : 0.1 + 0.9 * share * share;
    const double across = reach * std::sqrt(1 - z * z);
    const std::array point{across * std::cos(at * golden_angle), across * std::sin(at * golden_angle),
                           reach * z};
    write_member({&member, member.offset + std::size_t{at} * stride}, point, bytes);
  }
}

bool is_of_opengl_camera(const Member& member) {
  const PassView pass{.resolution = {1, 1, 1}};
  const FrameInput input;
  const Camera camera;
  const OpenGlValues values(pass, input, camera);
  return !(member.type.columns > 1 ? values.matrix(member.name) : values.of_camera(member.name)).empty();
}

}  // namespace kiln::scene
