// The scene in which a test of one `shader` draws.
#include <algorithm>

#include <fmt/core.h>

#include "engine/scene/plan.hpp"
#include "engine/testing/subject.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/project/source_names.hpp"

namespace kiln::test_suite {
namespace {

/// All that the file's tables, passes and tests name.
std::vector<project::ShaderSpec> shaders_named_in(const project::Manifest& manifest) {
  std::vector<project::ShaderSpec> shaders = manifest.scene.shaders;
  for (const project::PassSpec& pass : manifest.scene.passes)
    shaders.insert(shaders.end(), pass.shaders.begin(), pass.shaders.end());
  for (const project::TestSpec& test : manifest.tests) {
    if (test.shader == test.input) shaders.push_back({.file = test.input});
  }
  return shaders;
}

bool could_be_picture(const Binding& binding) {
  return binding.type == DescriptorType::storage_image && binding.writable &&
         binding.image->dimension == ImageDimension::d2 && !binding.image->arrayed &&
         binding.image->texel == BaseType::floating;
}

class LoneScene {
 public:
  LoneScene(const FoundTest& test, const TestSubject& subject, const Reflection& shader,
            CompileOptions options)
      : test_(test), subject_(subject), shader_(shader), options_(std::move(options)) {
    options_.include_dirs = subject.stages[0].source.include_dirs;
  }

  Result<project::Description> run() {
    KILN_TRY(const project::PassKind kind,
             project::lone_pass_kind(subject_.stages[0].source.file, shader_.stage));
    if (test_.threads && kind != project::PassKind::compute)
      return test_.fail(codes::scene_value,
                        "'threads' does not apply to a shader that is not a compute shader");
    scene_ = project::lone_description(subject_.stages[0].source.file, kind);
    scene_.file = test_.file;
    scene_.saved_values = subject_.description.saved_values;
    scene_.environment = manifest_.environment;
    scene_.build = manifest_.build;
    scene_.passes[0].shaders[0].build.source = subject_.stages[0].source.settings;
    scene_.passes[0].line = test_.line;
    scene_.passes[0].threads = test_.threads;
    // With a picture of its own, a compute shader need not draw.
    scene_.images = {*project::find_named(manifest_.images, project::picture_name)};
    KILN_CHECK(project::apply_staging(
        project::with_default_mesh(test_.staging, subject_.stages[0].source.file), scene_));
    if (manifest_.camera != project::CameraSpec()) scene_.camera = manifest_.camera;

    scene_.parameters = manifest_.parameters;
    for (project::ParameterSpec& parameter : scene_.parameters)
      parameter.may_be_unused =
          others_have(project::last_name_in(parameter.name), &project::DeclaredNames::members);
    const Binding* picture = kind == project::PassKind::compute ? declared_image_to_show() : nullptr;
    for (const Binding& binding : shader_.bindings) {
      const bool is_resource = binding.image || binding.type == DescriptorType::storage_buffer;
      if (!is_resource || &binding == picture) continue;
      if (const std::optional<std::string> name = declared_name(binding)) {
        link(binding, *name);
      } else if (binding.used && !could_be_picture(binding)) {
        KILN_CHECK(check_for_misspelling(binding));
      }
    }
    link_references_and_meshes();
    return std::move(scene_);
  }

 private:
  /// A reference may be a member of any block, so this goes by the names in the source.
  void link_references_and_meshes() {
    for (const Binding& binding : shader_.bindings) {
      const project::MeshSpec* mesh = project::find_named(manifest_.meshes, binding.name);
      if (mesh == nullptr || binding.type != DescriptorType::acceleration_structure) continue;
      scene_.meshes.push_back(*mesh);
    }
    if (std::ranges::count(shader_.required_features, "bufferDeviceAddress") == 0) return;
    const project::DeclaredNames names = project::scan_names(scene_.passes[0].shaders, options_);
    for (const project::BufferSpec& buffer : manifest_.buffers) {
      if (names.members.contains(buffer.name) && !project::has_named(scene_.buffers, buffer.name))
        add_buffer(buffer);
    }
  }

  [[nodiscard]] std::optional<std::string> declared_name(const Binding& binding) const {
    for (const std::string& name : scene::names_for(binding, 0)) {
      if (binding.image ? name != project::picture_name && project::has_named(manifest_.images, name)
                        : project::has_named(manifest_.buffers, name))
        return name;
    }
    return std::nullopt;
  }

  /// If the file declares every image that a compute shader writes, one must still be the test's picture.
  [[nodiscard]] const Binding* declared_image_to_show() const {
    if (!test_.checks_picture()) return nullptr;
    const Binding* best = nullptr;
    for (const Binding& binding : shader_.bindings) {
      if (!could_be_picture(binding)) continue;
      if (!declared_name(binding)) return nullptr;
      if (best == nullptr || (best->readable && !binding.readable)) best = &binding;
    }
    return best;
  }

  void add_image(const std::string& name) {
    const project::ImageSpec* image = project::find_named(manifest_.images, name);
    if (image == nullptr || project::has_named(scene_.images, name)) return;
    // The scene then reports an absent file at the line that names it.
    scene_.images.emplace_back(*image).optional = true;
  }

  void link(const Binding& binding, const std::string& name) {
    scene_.passes[0].links.push_back({name, {name, test_.line}});
    if (binding.image) return add_image(name);
    add_buffer(*project::find_named(manifest_.buffers, name));
  }

  void add_buffer(const project::BufferSpec& buffer) {
    scene_.buffers.push_back(buffer);
    if (buffer.count) add_image(buffer.count->of.name);
  }

  /// Whether another shader of the file has the name. One whose source cannot be searched may.
  [[nodiscard]] bool others_have(std::string_view name,
                                 project::DeclaredNames::Set project::DeclaredNames::* set) const {
    return std::ranges::any_of(shaders_of_file_, [&](const project::ShaderSpec& other) {
      if (other.file == subject_.stages[0].source.file) return false;
      return lower_case_extension(other.file) == ".spv" || !platform::is_present(other.file) ||
             (project::scan_names({&other, 1}, options_).*set).contains(name);
    });
  }

  [[nodiscard]] bool is_in_use(const std::string& resource) const {
    const auto refers_to_it = [&](const project::PassSpec& pass) {
      return project::has_named(pass.targets, resource) || pass.depth.name == resource ||
             std::ranges::any_of(pass.links,
                                 [&](const project::Link& link) { return link.resource.name == resource; });
    };
    return std::ranges::any_of(manifest_.passes, refers_to_it) ||
           project::scan_names(scene_.passes[0].shaders, options_).mentioned.contains(resource) ||
           others_have(resource, &project::DeclaredNames::mentioned);
  }

  /// The binding is about to get a stand-in. A resource that nothing else uses was likely meant for it.
  [[nodiscard]] Result<void> check_for_misspelling(const Binding& binding) const {
    const auto check = [&](const auto& declared) -> Result<void> {
      for (const auto& resource : declared) {
        if (resource.line == 0 || resource.name == project::picture_name ||
            resource.name.find('.') != std::string::npos || is_in_use(resource.name))
          continue;
        return test_.fail(codes::scene_unused_name,
                          fmt::format("no shader of the file uses '{}', and '{}' would get a stand-in",
                                      resource.name, binding.name),
                          resource.line);
      }
      return {};
    };
    return binding.image ? check(manifest_.images) : check(manifest_.buffers);
  }

  const FoundTest& test_;
  const project::Description& manifest_ = test_.manifest->scene;
  std::vector<project::ShaderSpec> shaders_of_file_ = shaders_named_in(*test_.manifest);
  const TestSubject& subject_;
  const Reflection& shader_;
  CompileOptions options_;
  project::Description scene_;
};

}  // namespace

Result<project::Description> lone_scene(const FoundTest& test, const TestSubject& subject,
                                        const Reflection& shader, const CompileOptions& options) {
  return LoneScene(test, subject, shader, options).run();
}

}  // namespace kiln::test_suite
