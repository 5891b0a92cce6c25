#include "engine/app/graph_editing.hpp"

#include <algorithm>

#include <kiln/detail/picture_folders.hpp>
#include <kiln/utf8_path.hpp>

#include "engine/app/scene_textures.hpp"
#include "engine/app/ui_renderer.hpp"
#include "engine/gpu/commands.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::app {
namespace {

bool is_same_path(const std::filesystem::path& one, const std::filesystem::path& other) {
  return project::absolute_name(one) == project::absolute_name(other);
}

/// Cuts the scene off after the graph's pass, and makes that pass draw the sheet of thumbnails from the same
/// textures and buffers.
void draw_sheet_instead(project::Description& scene, const std::filesystem::path& file) {
  const auto pass = std::ranges::find_if(scene.passes, [&](const project::PassSpec& one) {
    return !one.shaders.empty() && is_same_path(one.shaders.back().file, file);
  });
  if (scene.lone || pass == scene.passes.end()) {
    const project::Mention environment = scene.environment;
    scene = project::lone_description(file, project::PassKind::full_screen);
    scene.environment = environment;
    return;
  }
  *pass = {.name = pass->name,
           .shaders = {{.file = file}},
           .defines = pass->defines,
           .links = pass->links,
           .parameters = pass->parameters,
           .takes_stand_ins = true,
           .targets = {{std::string(project::picture_name)}}};
  scene.passes.erase(pass + 1, scene.passes.end());
}

}  // namespace

GraphEditing::Tab& GraphEditing::add_tab(const std::filesystem::path& file) {
  const auto found =
      std::ranges::find_if(tabs_, [&](const Tab& tab) { return is_same_path(tab.file, file); });
  return found != tabs_.end() ? *found : tabs_.emplace_back(Tab{file});
}

void GraphEditing::find_graphs() {
  const std::uint64_t reloads = session_.runtime().history().count;
  if (std::exchange(saves_, reloads) == reloads) return;
  for (const std::filesystem::path& file : session_.scene().files()) {
    if (graph::is_graph_file(file)) add_tab(file);
  }
  if (desc_.log && !has_unsaved_edits()) log_saved_faults();
}

/// The runtime does not log the errors of a previewed file, and an open graph is always previewed.
void GraphEditing::log_saved_faults() {
  Runtime& runtime = session_.runtime();
  Diagnostics standing;
  for (const Pipeline pipeline : runtime.pipelines()) {
    const bool previewed = std::ranges::any_of(runtime.status(pipeline).files, [&](const auto& file) {
      return std::ranges::any_of(tabs_,
                                 [&](const Tab& tab) { return tab.editor && is_same_path(tab.file, file); });
    });
    for (const Diagnostic& diagnostic : runtime.status(pipeline).diagnostics) {
      if (previewed && std::ranges::count(logged_, diagnostic) == 0) desc_.log(diagnostic);
      standing.push_back(diagnostic);
    }
  }
  logged_ = std::move(standing);
}

GraphEditing::Tab* GraphEditing::draw_tabs() {
  Tab* chosen = &tabs_.front();
  if (!ImGui::BeginTabBar("##graphs", ImGuiTabBarFlags_FittingPolicyScroll)) return chosen;
  for (Tab& tab : tabs_) {
    const bool unsaved = tab.editor && tab.editor->has_unsaved_edits();
    ImGui::PushID(&tab);
    if (ImGui::BeginTabItem(to_utf8(tab.file.filename()).c_str(), nullptr,
                            unsaved ? ImGuiTabItemFlags_UnsavedDocument : 0)) {
      chosen = &tab;
      ImGui::EndTabItem();
    }
    ImGui::PopID();
  }
  ImGui::EndTabBar();
  return chosen;
}

Result<void> GraphEditing::open_editor(Tab& tab) {
  const auto thumbnails = [this, &tab](const ThumbnailSheet& sheet) {
    if (outcome_) outcome_ = draw_sheet(tab, sheet);
    return outcome_ ? texture_id(*tab.sheet->view) : ImTextureID{};
  };
  KILN_TRY(
      tab.editor,
      GraphEditor::open(
          session_.runtime(),
          {.file = tab.file,
           .compile = desc_.compile,
           .thumbnails = thumbnails,
           .drop = &drop_,
           .textures = texture_choices(tab.file),
           .meshes = {{project::shape_names.begin(), project::shape_names.end()}, project::is_model_file},
           .works_in_linear_light = [this, &tab] { return works_in_linear_light(session_, tab.file); }}));
  if (!desc_.mesh.empty()) tab.overruled_mesh = tab.editor->preview_mesh();
  return {};
}

TextureChoices GraphEditing::texture_choices(const std::filesystem::path& file) {
  const auto choose = [this, file](const std::string& name, const std::filesystem::path& picture) {
    const Result<void> chosen = choose_texture(session_, file, name, picture);
    if (!chosen && desc_.log) desc_.log(chosen.error().front());
  };
  return {.draw_field = std::bind_front(draw_texture_field, std::ref(session_), file),
          .is_picture = detail::is_picture_file,
          .choose = choose,
          .renamed = std::bind_front(copy_texture, std::ref(session_), file)};
}

void GraphEditing::follow_preview_meshes() {
  project::MeshPreviews previews;
  for (Tab& tab : tabs_) {
    const std::filesystem::path mesh = tab.editor ? tab.editor->preview_mesh() : std::filesystem::path();
    if (mesh == tab.overruled_mesh) continue;
    tab.overruled_mesh.clear();
    if (!mesh.empty()) previews[tab.file] = mesh;
  }
  session_.scene().preview_meshes(previews);
}

Result<void> GraphEditing::draw_sheet(Tab& tab, const ThumbnailSheet& sheet) {
  const gpu::Vulkan& vk = session_.device().vk();
  if (!tab.sheet_session) {
    AppDesc quiet = desc_;
    quiet.log = {};
    const auto plain = [&](RuntimeDesc& runtime) {
      runtime.instant_numbers = false;
      runtime.loop_budget = loop_budget_;
    };
    KILN_TRY(tab.sheet_session, Session::open(session_.device(), quiet, plain,
                                              {.adjust = [file = tab.file](project::Description& scene) {
                                                draw_sheet_instead(scene, file);
                                              }}));
  }
  tab.sheet_session->scene().choose_textures(session_.scene().textures());
  if (std::exchange(tab.sheet_revision, sheet.revision) != sheet.revision)
    tab.sheet_session->runtime().files().preview(tab.file, std::string(sheet.graph));
  if (!tab.sheet || tab.sheet->desc.extent.height != sheet.height) {
    KILN_TRY(gpu::Image image,
             gpu::create_image(vk, {.extent = {sheet.width, sheet.height, 1},
                                    .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}));
    if (tab.sheet) retired_.keep(tab.sheet, frame_.number);
    tab.sheet = std::make_shared<gpu::Image>(std::move(image));
  }

  scene::FrameInput input = input_;
  input.size = {sheet.width, sheet.height};
  input.pointer = {};
  tab.sheet_session->runtime().begin_frame(frame_.cmd, frame_.number, frame_.completed);
  KILN_CHECK(tab.sheet_session->scene().record(frame_, input));
  gpu::image_barrier(vk, frame_.cmd, *tab.sheet->handle, {gpu::fragment_sampling.stages},
                     gpu::transfer_write);
  tab.sheet_session->scene().blit_picture(frame_.cmd, *tab.sheet->handle);
  gpu::image_barrier(vk, frame_.cmd, *tab.sheet->handle, gpu::transfer_write, gpu::fragment_sampling);
  return {};
}

Result<void> GraphEditing::begin_frame(const gpu::Frame& frame, const scene::FrameInput& input) {
  retired_.release(frame.completed);
  frame_ = frame;
  input_ = input;
  for (Tab& tab : tabs_) {
    if (tab.editor) tab.editor->follow_file();
  }
  find_graphs();
  follow_preview_meshes();
  return outcome_;
}

void GraphEditing::draw_canvas() {
  shown_ = draw_tabs();
  if (const Result<void> opened = shown_->editor ? Result<void>() : open_editor(*shown_); !opened)
    ImGui::TextWrapped("%s", to_string(opened.error()).c_str());
  if (shown_->editor) shown_->editor->draw_canvas();
}

void GraphEditing::draw_properties() {
  if (shown_ != nullptr && shown_->editor) shown_->editor->draw_properties();
}

bool GraphEditing::has_unsaved_edits() const {
  return std::ranges::any_of(tabs_,
                             [](const Tab& tab) { return tab.editor && tab.editor->has_unsaved_edits(); });
}

std::vector<UnsavedEdit> GraphEditing::unsaved_edits() {
  std::vector<UnsavedEdit> edits;
  for (Tab& tab : tabs_) {
    if (tab.editor && tab.editor->has_unsaved_edits()) edits.push_back(tab.editor->unsaved_edit());
  }
  return edits;
}

Result<void> GraphEditing::restore(const UnsavedEdit& edit) {
  Tab& tab = add_tab(edit.file);
  if (!tab.editor) KILN_CHECK(open_editor(tab));
  return tab.editor->restore(edit);
}

Result<void> GraphEditing::save() {
  Result<void> all;
  for (Tab& tab : tabs_) {
    if (Result<void> saved = tab.editor ? tab.editor->save() : Result<void>(); !saved) all = std::move(saved);
  }
  return all;
}

}  // namespace kiln::app
