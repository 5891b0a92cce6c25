#include "engine/app/attach_status.hpp"

#include "engine/ui/common/style.hpp"
#include "engine/ui/inspector/widgets.hpp"

namespace kiln::app {
namespace {

constexpr ImGuiWindowFlags fixed_panel = ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                                         ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoBackground;

void draw_centred(const std::string& headline, const std::string& details) {
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({display.x / 2, display.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize({std::min(inspector::ems(34), display.x), 0});
  ImGui::Begin("##waiting", nullptr, fixed_panel | ImGuiWindowFlags_NoInputs);
  ImGui::TextWrapped("%s", headline.c_str());
  inspector::remark(details);
  ImGui::End();
}

void draw_waiting(const remote::Inspectors& inspectors, const std::string& program) {
  if (inspectors.shown() == 0) {
    return draw_centred(
        "Waiting for " + program + " to create a Vulkan device.",
        "A program that draws with OpenGL or Direct3D never will, unless it runs on zink, DXVK "
        "or the like. Closing this window leaves the program running.");
  }
  const remote::Introduction& shown = inspectors.members().at(inspectors.shown()).introduction;
  if (!shown.refusal.empty())
    return draw_centred("The inspector cannot run in " + shown.program + '.', shown.refusal);
  if (inspectors.frame().drawing.batches.empty())
    draw_centred("Waiting for " + shown.program + " to draw or compute.",
                 "It has a device on " + shown.device + '.');
}

std::string title_of(const remote::Introduction& device) { return device.program + " on " + device.device; }

void draw_device_choice(remote::Inspectors& inspectors) {
  std::vector<channel::Peer> peers;
  std::vector<std::string> titles;
  std::size_t chosen = 0;
  for (const auto& [peer, member] : inspectors.members()) {
    if (peer == inspectors.shown()) chosen = peers.size();
    peers.push_back(peer);
    const bool is_idle = member.introduction.work == remote::Introduction::Work::none;
    titles.push_back(std::to_string(peer) + ": " + title_of(member.introduction) +
                     (is_idle ? ", unused" : ""));
  }
  if (inspector::choose("##device", titles, chosen, ImGui::GetContentRegionAvail().x * 0.55F))
    inspectors.choose(peers[chosen]);
  inspector::tip("The program has several Vulkan devices. Choose the one to inspect.");
}

}  // namespace

float status_bar_height() { return ImGui::GetFrameHeight() + ImGui::GetStyle().FramePadding.y; }

bool is_silent_for(const remote::Inspectors& inspectors, std::chrono::seconds time) {
  if (inspectors.shown() == 0) return false;
  const auto& since = inspectors.members().at(inspectors.shown()).silent_since;
  return since && remote::Inspectors::Clock::now() - *since >= time;
}

void draw_attach_status(remote::Inspectors& inspectors, const std::string& program,
                        const std::string& problem) {
  draw_waiting(inspectors, program);
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  ImGui::GetBackgroundDrawList()->AddRectFilled({0, display.y - status_bar_height()}, display,
                                                ui::frame_colour);
  ImGui::SetNextWindowPos({0, display.y - status_bar_height()});
  ImGui::SetNextWindowSize({display.x, status_bar_height()});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding,
                      {ImGui::GetStyle().WindowPadding.x, ImGui::GetStyle().FramePadding.y / 2});
  ImGui::Begin("##status", nullptr, fixed_panel);
  ImGui::PopStyleVar();
  ImGui::AlignTextToFramePadding();
  if (inspectors.members().size() > 1) {
    draw_device_choice(inspectors);
  } else if (inspectors.shown() != 0) {
    ImGui::TextDisabled("%s", title_of(inspectors.members().begin()->second.introduction).c_str());
  }
  const std::string warning = is_silent_for(inspectors, std::chrono::seconds(1))
                                  ? "Not answering. Your input waits for it."
                                  : problem;
  if (!warning.empty()) {
    ImGui::SameLine();
    ImGui::TextColored(ImColor(inspector::warning_colour), "%s",
                       inspector::shortened(warning, ImGui::GetContentRegionAvail().x).c_str());
    inspector::tip(warning);
  }
  ImGui::End();
}

}  // namespace kiln::app
