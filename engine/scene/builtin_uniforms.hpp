// The values that fill uniform and push-constant members by name: time, pointer, camera and Shadertoy's.
#pragma once

#include <array>
#include <span>

#include "engine/scene/camera.hpp"
#include "engine/scene/plan.hpp"

namespace kiln::scene {

struct LoadedScene;
struct MeshMaterial;

/// What differs from one pass to another.
struct PassView {
  /// The size of what it draws to or runs over.
  std::array<std::uint32_t, 3> resolution{};
  std::uint32_t iteration = 0;
  std::uint32_t cube_face = 0;
  bool draws_picture = false;
  /// The sizes of the images at iChannel0 to 3.
  std::array<std::array<std::uint32_t, 3>, 4> channels{};
  /// Its first target holds floats or encodes to sRGB itself.
  bool target_is_linear = false;
  /// Of the part being drawn. Null unless the pass uses its mesh's materials.
  const MeshMaterial* material = nullptr;
  PassDialect dialect = PassDialect::vulkan;

  struct Image {
    /// Its binding's.
    std::string_view name;
    std::array<std::uint32_t, 3> size{};
  };
  /// Listed only for an OpenGL-style pass.
  std::vector<Image> images;
};

/// The members after these are a Shadertoy shader's own uniforms, which are only parameters.
[[nodiscard]] std::size_t count_fed_members(std::span<const Member> members, PassDialect dialect);

class BuiltinUniforms {
 public:
  /// Starts a frame.
  void advance(const FrameInput& input, const LoadedScene& loaded, std::uint32_t frame);

  /// Writes the block's top-level members that have known names.
  void fill(std::span<const Member> members, const PassView& pass, std::span<std::byte> bytes) const;

  /// Three rows: the keys that are down, those that went down in this frame, and those toggled on.
  [[nodiscard]] std::span<const std::uint8_t> keyboard() const { return keyboard_; }

  [[nodiscard]] Camera& camera() { return camera_; }
  [[nodiscard]] const Camera& camera() const { return camera_; }
  [[nodiscard]] Camera::Matrix view() const { return camera_.view(input_.time); }
  [[nodiscard]] bool reads_camera(std::span<const Member> members, PassDialect dialect) const;
  [[nodiscard]] bool feeds(const Member& member, const Plan& plan) const;

 private:
  using Value = std::vector<double>;

  [[nodiscard]] Value value_of(const Member& member, const PassView& pass) const;
  /// These take a name as `fold_name` gives it, and return nothing for one that is not theirs.
  [[nodiscard]] Value frame_value(std::string_view name, const PassView& pass) const;
  [[nodiscard]] Value camera_value(std::string_view name, const PassView& pass) const;
  [[nodiscard]] Value shadertoy_mouse(const PassView& pass) const;

  FrameInput input_;
  std::uint32_t frame_ = 0;
  /// Where the button went down, and where it was last seen down.
  std::optional<Pointer> press_;
  Pointer drag_;
  bool just_pressed_ = false;
  std::array<std::uint8_t, std::size_t{3} * key_codes> keyboard_{};
  Camera camera_;
};

}  // namespace kiln::scene
