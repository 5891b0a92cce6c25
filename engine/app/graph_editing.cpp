#include "engine/app/graph_editing.hpp"

#include <algorithm>

#include <kiln/utf8_path.hpp>

#include "engine/app/ui_renderer.hpp"
#include "engine/gpu/commands.hpp"
#include "shadergen/frontends/graph/front_end.hpp"
#include "shadergen/project/sources.hpp"

namespace kiln::app {
namespace {

/// The part of the window's width that is left to the picture.
constexpr double picture_share = 0.34;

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

void begin_pane(const char* name, ImVec2 corner, ImVec2 size) {
  ImGui::SetNextWindowPos(corner);
  ImGui::SetNextWindowSize(size);
  ImGui::SetNextWindowBgAlpha(1);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
  ImGui::Begin(name, nullptr,
               ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();
}

}  // namespace

VkExtent2D GraphEditing::picture_size(VkExtent2D window) const {
  if (!is_shown()) return window;
  const std::uint32_t width = std::max(static_cast<std::uint32_t>(picture_share * window.width), 2U);
  return {std::min(width, window.width), std::max(std::min(width * 3 / 4, window.height / 2), 1U)};
}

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
  KILN_TRY(tab.editor, GraphEditor::open(session_.runtime(), {tab.file, desc_.compile, thumbnails}));
  return {};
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

Result<void> GraphEditing::draw(const gpu::Frame& frame, const scene::FrameInput& input) {
  retired_.release(frame.completed);
  frame_ = frame;
  input_ = input;
  for (Tab& tab : tabs_) {
    if (tab.editor) tab.editor->follow_file();
  }
  if (is_shown()) {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 picture(static_cast<float>(input.size.width) / io.DisplayFramebufferScale.x,
                         static_cast<float>(input.size.height) / io.DisplayFramebufferScale.y);
    begin_pane("##nodes", {picture.x, 0}, {io.DisplaySize.x - picture.x, io.DisplaySize.y});
    Tab& tab = *draw_tabs();
    if (const Result<void> opened = tab.editor ? Result<void>() : open_editor(tab); !opened)
      ImGui::TextWrapped("%s", to_string(opened.error()).c_str());
    if (tab.editor) tab.editor->draw_canvas();
    ImGui::End();
    begin_pane("##node", {0, picture.y}, {picture.x, io.DisplaySize.y - picture.y});
    if (tab.editor) tab.editor->draw_properties();
    ImGui::End();
  }
  // Last, so that the editor first shows in a frame whose picture has left room for it.
  find_graphs();
  return outcome_;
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
