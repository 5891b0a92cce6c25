#include "engine/editor_link/picture_link.hpp"

#include <algorithm>

#include "engine/editor_link/registry.hpp"
#include "shadergen/pack/archive.hpp"
#include "shadergen/platform/folders.hpp"

namespace kiln::editor_link {

Result<std::unique_ptr<PictureLink>> PictureLink::open(channel::Channel::Wake wake) {
  Result<std::unique_ptr<channel::Channel>> channel = channel::Channel::listen(std::move(wake));
  Result<std::filesystem::path> entry =
      channel.and_then([](const auto& made) { return add_entry(made->name()); });
  if (!entry) return tl::unexpected(as_link_warnings(std::move(entry.error())));
  return std::unique_ptr<PictureLink>(new PictureLink(std::move(*channel), std::move(*entry)));
}

PictureLink::~PictureLink() { (void)platform::remove_entry(entry_); }

PictureLink::News PictureLink::update(const Texts& unsaved) {
  News news;
  for (const channel::Event& event : channel_->receive()) {
    Program& program = programs_[event.peer];
    if (event.kind == channel::Event::Kind::left) {
      take_report(program, {}, news);
      programs_.erase(event.peer);
    } else if (event.kind == channel::Event::Kind::message) {
      if (std::optional<Report> report = pack::decode<Report>(event.message)) {
        take_report(program, std::move(*report), news);
      } else {
        channel_->drop(event.peer);
      }
    }
  }
  for (auto& [peer, program] : programs_) {
    send_previews(peer, program, unsaved);
    std::set<std::string> held_back;
    for (const std::string& file : program.report.held) {
      if (!program.previews.contains(file)) continue;
      held_back.insert(file);
      if (!program.held_back.contains(file)) news.held.push_back(file);
    }
    program.held_back = std::move(held_back);
  }
  return news;
}

void PictureLink::take_report(Program& program, Report report, News& news) {
  if (report.files) program.files = {report.files->begin(), report.files->end()};
  report.files.reset();
  news.has_other_values |= report != program.report;
  program.report = std::move(report);
}

void PictureLink::send_previews(channel::Peer peer, Program& program, const Texts& unsaved) {
  std::erase_if(program.previews, [&](const auto& preview) {
    if (unsaved.contains(preview.first)) return false;
    channel_->send(peer, pack::encode(Preview{preview.first}));
    return true;
  });
  for (const auto& [file, text] : unsaved) {
    if (!program.files.contains(file) && !program.previews.contains(file)) continue;
    if (std::exchange(program.previews[file], text) != text)
      channel_->send(peer, pack::encode(Preview{file, *text}));
  }
}

bool PictureLink::is_drawn(const std::string& file) const {
  return std::ranges::any_of(programs_, [&](const auto& entry) { return entry.second.files.contains(file); });
}

std::vector<LineValues> PictureLink::values_in(const std::string& file) const {
  std::vector<LineValues> found;
  for (const auto& [peer, program] : programs_) {
    if (std::ranges::count(program.report.held, file) != 0) continue;
    std::ranges::copy_if(program.report.values, std::back_inserter(found),
                         [&](const LineValues& values) { return values.file == file; });
  }
  return found;
}

}  // namespace kiln::editor_link
