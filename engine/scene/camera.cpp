#include "engine/scene/camera.hpp"

#include <algorithm>
#include <cmath>

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

namespace kiln::scene {
namespace {

constexpr double degrees_per_height = 180;
constexpr double zoom_per_notch = 0.9;
constexpr double framing_margin = 1.05;
constexpr std::size_t shift_key = 16;
constexpr std::size_t home_key = 36;

Camera::Matrix to_array(const glm::dmat4& matrix) {
  Camera::Matrix numbers{};
  std::copy_n(glm::value_ptr(matrix), numbers.size(), numbers.begin());
  return numbers;
}

/// Whether they differ only as an edit of the model makes them.
bool is_reframed(const CameraSpec& before, CameraSpec after) {
  if (after.frames_target) after.pose.target = before.pose.target;
  if (after.frames_distance) after.pose.distance = before.pose.distance;
  return before == after;
}

}  // namespace

void Camera::follow(const CameraSpec& given, const std::optional<CameraPose>& saved) {
  if (given != given_) {
    if (pose_ == given_.pose || !is_reframed(given_, given)) pose_ = given.pose;
    given_ = given;
  }
  if (std::exchange(loaded_, saved) != saved && std::exchange(in_file_, saved) != saved)
    pose_ = saved.value_or(given.pose);
}

void Camera::steer(const Pointer& before, const FrameInput& input) {
  const Pointer& now = input.pointer;
  const double right = now.x - before.x;
  const double down = now.y - before.y;
  const bool drags = now.pressed && before.pressed;
  if ((now.panning && before.panning) || (drags && input.keys[shift_key])) {
    pan(-right, down, input);
  } else if (drags) {
    const double degrees_per_pixel = degrees_per_height / input.size.height;
    pose_.yaw -= right * degrees_per_pixel;
    pose_.pitch = std::clamp(pose_.pitch + down * degrees_per_pixel, -90.0, 90.0);
  }
  if (now.scroll != 0) {
    pose_.distance = std::clamp(pose_.distance * std::pow(zoom_per_notch, now.scroll),
                                given_.pose.distance / 100, given_.pose.distance * 100);
  }
  if (input.keys[home_key]) pose_ = given_.pose;
}

/// By pixels, so that what is as far away as the target stays under the pointer.
void Camera::pan(double right, double up, const FrameInput& input) {
  const double height = input.size.height;
  const double units_per_pixel = 2 * pose_.distance * tangent(input.size.width / height) / height;
  const glm::dmat3 to_world = glm::transpose(glm::dmat3(glm::make_mat4(view(input.time).data())));
  const glm::dvec3 step = to_world * glm::dvec3(right, up, 0) * units_per_pixel;
  for (int axis = 0; axis < 3; ++axis) pose_.target[axis] += step[axis];
}

Camera::Matrix Camera::view(double time) const {
  glm::dmat4 matrix = glm::translate(glm::dmat4(1), {0, 0, -pose_.distance});
  matrix = glm::rotate(matrix, glm::radians(pose_.pitch), {1, 0, 0});
  matrix = glm::rotate(matrix, -glm::radians(pose_.yaw + given_.spin * time), {0, 1, 0});
  return to_array(glm::translate(matrix, -glm::make_vec3(pose_.target.data())));
}

double Camera::tangent(double aspect) const {
  // A framed model must fit a narrow picture too.
  return std::tan(glm::radians(given_.fov) / 2) / (given_.frames_distance ? std::min(aspect, 1.0) : 1);
}

Camera::Matrix Camera::projection(double aspect) const {
  glm::dmat4 matrix = glm::perspectiveRH_ZO(2 * std::atan(tangent(aspect)), aspect, pose_.distance / 100,
                                            pose_.distance * 1000);
  // Vulkan's y runs down.
  matrix[1][1] *= -1;
  return to_array(matrix);
}

std::optional<CameraPose> Camera::pose_to_save() const {
  return pose_ != given_.pose ? std::optional(pose_) : std::nullopt;
}

void frame_camera(const media::Sphere& bounds, const std::string& model, CameraSpec& camera,
                  std::optional<CameraPose>& saved) {
  CameraPose& pose = camera.pose;
  if (camera.frames_target) pose.target = bounds.centre;
  const double reach =
      bounds.radius + glm::distance(glm::make_vec3(pose.target.data()), glm::make_vec3(bounds.centre.data()));
  if (camera.frames_distance) pose.distance = framing_margin * reach / std::sin(glm::radians(camera.fov) / 2);
  pose.model = model;
  if (saved && !saved->model.empty() && saved->model != model)
    saved = {pose.target, pose.distance, saved->yaw, saved->pitch, model};
}

}  // namespace kiln::scene
