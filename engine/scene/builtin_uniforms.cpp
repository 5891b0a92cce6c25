#include "engine/scene/builtin_uniforms.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>
#include <glm/gtc/type_ptr.hpp>

#include <kiln/member_values.hpp>

#include "engine/scene/loaded_scene.hpp"
#include "engine/scene/materials.hpp"
#include "engine/scene/mesh.hpp"
#include "engine/scene/opengl_uniforms.hpp"
#include "shadergen/base/spelling.hpp"

namespace kiln::scene {
namespace {

constexpr double nominal_frame_rate = 60;
constexpr double shadertoy_sample_rate = 44100;

std::string known_form(std::string_view name) {
  const std::string folded = fold_name(name);
  // No known name starts with a 'u', so this takes off only the prefix of "uTime" and "u_time".
  return folded.substr(folded.starts_with('u') ? 1 : 0);
}

std::vector<double> numbers_of(const glm::dmat4& matrix) {
  return {glm::value_ptr(matrix), glm::value_ptr(matrix) + 16};
}

/// Keeps the top left of a 4x4 matrix for a smaller one.
std::vector<double> fit_matrix(std::vector<double> value, const DataType& type) {
  if (value.size() != 16 || type.columns == 1) return value;
  for (std::uint32_t at = 0; at < type.columns * type.rows; ++at)
    value[at] = value[at / type.rows * 4 + at % type.rows];
  return value;
}

void fill_channels(const Member& member, const PassView& pass, double time, std::span<std::byte> bytes) {
  for (std::size_t channel = 0; channel < pass.channels.size(); ++channel) {
    const auto place = find_member({&member, 1}, fmt::format("{}[{}]", member.name, channel));
    const auto& size = pass.channels[channel];
    if (!place) return;
    write_member(
        *place,
        member.name == "iChannelTime" ? std::vector{time} : std::vector<double>(size.begin(), size.end()),
        bytes);
  }
}

}  // namespace

std::size_t count_fed_members(std::span<const Member> members, PassDialect dialect) {
  if (dialect != PassDialect::shadertoy) return members.size();
  const auto last = std::ranges::find(members, "iCubeFace", &Member::name);
  return last == members.end() ? members.size() : static_cast<std::size_t>(last - members.begin()) + 1;
}

void BuiltinUniforms::advance(const FrameInput& input, const LoadedScene& loaded, std::uint32_t frame) {
  for (std::uint32_t key = 0; key < key_codes; ++key) {
    const std::uint8_t went_down = input.keys[key] && !input_.keys[key] ? 255 : 0;
    keyboard_[key] = input.keys[key] ? 255 : 0;
    keyboard_[key_codes + key] = went_down;
    keyboard_[2 * key_codes + key] ^= went_down;
  }
  const Pointer before = std::exchange(input_, input).pointer;
  const Pointer& now = input.pointer;
  frame_ = frame;
  just_pressed_ = now.pressed && !before.pressed;
  if (just_pressed_) press_ = now;
  if (now.pressed) drag_ = now;

  camera_.follow(loaded.description.camera, loaded.saved.camera);
  camera_.steer(before, input);
}

bool BuiltinUniforms::reads_camera(std::span<const Member> members, PassDialect dialect) const {
  return std::ranges::any_of(members, [&](const Member& member) {
    return !camera_value(known_form(member.name), {.resolution = {1, 1, 1}}).empty() ||
           (is_opengl(dialect) && is_of_opengl_camera(member));
  });
}

bool BuiltinUniforms::feeds(const Member& member, const Plan& plan) const {
  const MeshMaterial any_material;
  PassView pass{.resolution = {1, 1, 1},
                .material = plan.uses_materials ? &any_material : nullptr,
                .dialect = plan.dialect};
  for (const PassSlot& slot : plan.slots) pass.images.push_back({slot.binding.name});
  return member.name == "iChannelTime" || member.name == "iChannelResolution" || is_ssao_array(member) ||
         !value_of(member, pass).empty();
}

void BuiltinUniforms::fill(std::span<const Member> members, const PassView& pass,
                           std::span<std::byte> bytes) const {
  for (const Member& member : members.first(count_fed_members(members, pass.dialect))) {
    if (member.name == "iChannelTime" || member.name == "iChannelResolution")
      fill_channels(member, pass, input_.time, bytes);
    if (is_opengl(pass.dialect) && is_ssao_array(member)) fill_ssao_array(member, bytes);
    write_member({&member, member.offset}, value_of(member, pass), bytes);
  }
}

BuiltinUniforms::Value BuiltinUniforms::value_of(const Member& member, const PassView& pass) const {
  if (!member.array.empty() || !member.members.empty()) return {};
  const std::string name = known_form(member.name);
  Value value = is_opengl(pass.dialect) ? opengl_value(member, pass, input_, camera_) : Value();
  if (value.empty()) value = frame_value(name, pass);
  if (value.empty()) value = camera_value(name, pass);
  if (value.empty() && pass.material != nullptr) return material_value(member.name, pass.material->values);
  return fit_matrix(std::move(value), member.type);
}

BuiltinUniforms::Value BuiltinUniforms::frame_value(std::string_view name, const PassView& pass) const {
  const auto is = [&](auto... names) { return ((name == names) || ...); };
  const glm::dvec3 size(pass.resolution[0], pass.resolution[1], pass.resolution[2]);
  if (is("time", "itime", "iglobaltime")) return {input_.time};
  if (is("timedelta", "deltatime", "itimedelta")) return {input_.time_delta};
  if (is("frame", "iframe")) return {static_cast<double>(frame_)};
  if (is("iteration")) return {static_cast<double>(pass.iteration)};
  if (is("cubeface", "icubeface")) return {static_cast<double>(pass.cube_face)};
  if (is("ikeepalpha")) return {pass.draws_picture ? 0.0 : 1.0};
  if (is("kilntargetislinear")) return {pass.target_is_linear ? 1.0 : 0.0};
  if (is("resolution", "iresolution")) return {size.x, size.y, size.z};
  if (is("date", "idate")) return {input_.date.begin(), input_.date.end()};
  if (is("iframerate")) return {input_.time_delta > 0 ? 1 / input_.time_delta : nominal_frame_rate};
  if (is("isamplerate")) return {shadertoy_sample_rate};
  if (is("imouse")) return shadertoy_mouse(pass);
  if (!is("mouse")) return {};
  const Pointer& pointer = input_.pointer;
  return {pointer.x * size.x / input_.size.width, pointer.y * size.y / input_.size.height,
          pointer.pressed ? 1.0 : 0.0, just_pressed_ ? 1.0 : 0.0};
}

BuiltinUniforms::Value BuiltinUniforms::shadertoy_mouse(const PassView& pass) const {
  if (!press_) return {0, 0, 0, 0};
  const auto from_bottom_left = [&](const Pointer& pointer) {
    return glm::dvec2(pointer.x, input_.size.height - static_cast<double>(pointer.y)) *
           glm::dvec2(pass.resolution[0], pass.resolution[1]) /
           glm::dvec2(input_.size.width, input_.size.height);
  };
  const glm::dvec2 drag = from_bottom_left(drag_);
  const glm::dvec2 press = from_bottom_left(*press_);
  return {drag.x, drag.y, input_.pointer.pressed ? press.x : -press.x, just_pressed_ ? press.y : -press.y};
}

BuiltinUniforms::Value BuiltinUniforms::camera_value(std::string_view name, const PassView& pass) const {
  const bool inverse = name.starts_with("inverse");
  if (inverse) name.remove_prefix(std::string_view("inverse").size());
  if (name != "view" && name != "projection" && name != "viewprojection" && name != "cameraposition")
    return {};

  const glm::dmat4 view = glm::make_mat4(camera_.view(input_.time).data());
  if (name == "cameraposition") {
    const glm::dvec4 eye = glm::inverse(view)[3];
    return {eye.x, eye.y, eye.z, eye.w};
  }
  const double aspect = static_cast<double>(pass.resolution[0]) / pass.resolution[1];
  const glm::dmat4 projection = glm::make_mat4(camera_.projection(aspect).data());
  const glm::dmat4 matrix = name == "view" ? view : name == "projection" ? projection : projection * view;
  return numbers_of(inverse ? glm::inverse(matrix) : matrix);
}

}  // namespace kiln::scene
