// The orbit camera. Its pose comes from the scene, from saved values or from the pointer: whichever changed
// last.
#pragma once

#include "engine/media/geometry.hpp"
#include "engine/scene/description.hpp"
#include "engine/scene/frame_input.hpp"

namespace kiln::scene {

class Camera {
 public:
  /// Column by column.
  using Matrix = std::array<double, 16>;

  /// Call it in each frame, with what the scene's files say now.
  void follow(const CameraSpec& given, const std::optional<CameraPose>& saved);
  /// Dragging orbits or pans, scrolling zooms, and the Home key goes back to the scene's pose.
  void steer(const Pointer& before, const FrameInput& input);

  [[nodiscard]] const CameraPose& pose() const { return pose_; }
  /// The scene's own pose.
  [[nodiscard]] const CameraPose& home() const { return given_.pose; }
  [[nodiscard]] Matrix view(double time) const;
  /// For Vulkan's clip space. `aspect` is the width over the height.
  [[nodiscard]] Matrix projection(double aspect) const;

  /// Absent while it has the scene's own pose.
  [[nodiscard]] std::optional<CameraPose> pose_to_save() const;
  [[nodiscard]] bool is_saved() const { return pose_ == in_file_.value_or(given_.pose); }
  void note_saved() { in_file_ = pose_to_save(); }

 private:
  /// Of half the vertical field of view.
  [[nodiscard]] double tangent(double aspect) const;
  void pan(double right, double up, const FrameInput& input);

  CameraSpec given_;
  CameraPose pose_;
  /// The saved pose as it was last loaded, and as the file has it. They differ until a save is loaded again.
  std::optional<CameraPose> loaded_;
  std::optional<CameraPose> in_file_;
};

/// Fits to `bounds` what the scene leaves to be framed. A pose that was saved for another model keeps only
/// its angles.
void frame_camera(const media::Sphere& bounds, const std::string& model, CameraSpec& camera,
                  std::optional<CameraPose>& saved);

}  // namespace kiln::scene
