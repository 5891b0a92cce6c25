#include "engine/editor_link/editor_link.hpp"

#include <algorithm>

#include <kiln/debug.hpp>
#include <kiln/inspector.hpp>

#include "engine/editor_link/registry.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/pack/archive.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/pipes.hpp"

namespace kiln::editor_link {
namespace {

constexpr std::chrono::milliseconds search_interval{500};
/// Numbers that changed faster could not be read.
constexpr std::chrono::milliseconds report_interval{200};

/// With every digit, unlike `summarize`.
std::string list_runs(const ProbedValue& value) {
  std::string text = value.name.empty() ? "" : value.name + ": ";
  for (std::size_t run = 0; run < value.runs.size(); ++run)
    text += (run == 0 ? "" : ", ") + format_run(value, run);
  return text;
}

/// Nothing while the newest text is refused, since the lines are then those of another.
const ProbeTrace* current_trace(Runtime& runtime) {
  const Debugger debugger(runtime);
  const std::optional<Watch>& watch = debugger.watched();
  if (!watch || watch->kind == Watch::Kind::nans || runtime.status(watch->pipeline).is_refused)
    return nullptr;
  return &debugger.report().trace;
}

}  // namespace

EditorLink::Clock::time_point EditorLink::update(Runtime* runtime) {
  const Clock::time_point now = Clock::now();
  if (now >= next_search_) {
    next_search_ = now + search_interval;
    find_editors();
  }
  for (auto editor = editors_.begin(); editor != editors_.end();)
    editor = listen_to(editor->first, editor->second) ? std::next(editor) : editors_.erase(editor);
  if (runtime != nullptr) show_texts(*runtime);
  if (editors_.empty()) return next_search_;
  if (now >= next_report_) {
    next_report_ = now + report_interval;
    send_reports(runtime);
  }
  return std::min(next_search_, next_report_);
}

std::set<std::filesystem::path> EditorLink::wanted() const {
  std::set<std::filesystem::path> files;
  for (const auto& [entry, editor] : editors_) {
    for (const auto& [key, text] : editor.texts) files.insert(paths_.at(key).begin(), paths_.at(key).end());
  }
  return files;
}

void EditorLink::find_editors() {
  for (const std::filesystem::path& entry : list_entries()) {
    if (editors_.contains(entry)) continue;
    // Its server may have just ended.
    const Result<std::string> name = read_file(entry);
    if (!name) continue;
    // An entry outlives a server that is killed, and a restart of the machine, so its name may now be
    // another's.
    const platform::Expected<bool> is_private = platform::is_pipe_name_private(*name);
    if (!is_private) continue;
    if (!*is_private) {
      (void)platform::remove_entry(entry);
      // A socket's folder that is another's is not ours to touch.
      if (platform::is_windows) platform::remove_pipe_remains(*name);
      continue;
    }
    Result<std::unique_ptr<channel::Channel>> channel = channel::Channel::connect(*name, desc_.wake);
    if (channel) {
      editors_[entry].channel = std::move(*channel);
    } else if (desc_.log && !std::exchange(has_warned_, true)) {
      desc_.log(as_link_warnings(std::move(channel.error())).front());
    }
  }
}

bool EditorLink::listen_to(const std::filesystem::path& entry, Editor& editor) {
  for (const channel::Event& event : editor.channel->receive()) {
    if (event.kind == channel::Event::Kind::left) {
      if (editor.peer == 0) remove_stale_entry(entry, editor.channel->name());
      return false;
    }
    editor.peer = event.peer;
    std::optional<Preview> preview = pack::decode<Preview>(event.message);
    if (!preview || !paths_.contains(preview->file)) continue;
    if (preview->text) {
      editor.texts[preview->file] = {std::move(*preview->text), ++texts_received_};
    } else {
      editor.texts.erase(preview->file);
    }
  }
  return true;
}

void EditorLink::show_texts(Runtime& runtime) {
  std::map<std::string, const UnsavedText*> newest;
  for (const auto& [entry, editor] : editors_) {
    for (const auto& [key, text] : editor.texts) {
      const UnsavedText*& known = newest[key];
      if (known == nullptr || known->number < text.number) known = &text;
    }
  }
  if (newest.empty() && shown_.empty()) return;
  note_held_files(runtime);
  // The pane's own preview has taken the place of the editor's, and is not ours to end.
  for (const std::string& key : held_) {
    newest.erase(key);
    shown_.erase(key);
  }
  std::erase_if(shown_, [&](const auto& shown) {
    if (newest.contains(shown.first)) return false;
    runtime.files().preview(*paths_.at(shown.first).begin(), std::nullopt);
    return true;
  });
  for (const auto& [key, text] : newest) {
    if (std::exchange(shown_[key], text->number) != text->number)
      runtime.files().preview(*paths_.at(key).begin(), text->text);
  }
}

void EditorLink::note_held_files(Runtime& runtime) {
  held_.clear();
  for (const auto& [file, text] : unsaved_sources(runtime)) held_.push_back(key_of(file));
}

void EditorLink::list_files(const Runtime* runtime) {
  std::set<std::string> keys;
  const auto add = [&](const auto& files) {
    for (const std::filesystem::path& file : files) keys.insert(key_of(file));
  };
  if (desc_.more_files != nullptr) add(*desc_.more_files);
  for (const Pipeline pipeline : runtime != nullptr ? runtime->pipelines() : std::span<const Pipeline>())
    add(runtime->status(pipeline).files);
  files_.assign(keys.begin(), keys.end());
}

void EditorLink::send_reports(Runtime* runtime) {
  list_files(runtime);
  if (runtime != nullptr) note_held_files(*runtime);
  std::map<std::pair<std::string, std::uint32_t>, LineValues> lines;
  if (const ProbeTrace* trace = runtime != nullptr ? current_trace(*runtime) : nullptr) {
    for (const ProbedValue& value : trace->values) {
      if (value.line == 0 || value.runs.empty()) continue;
      const std::string& key = key_of(utf8_path(value.file));
      const auto [place, is_first] = lines.try_emplace({key, value.line}, LineValues{key, value.line});
      place->second.summary += (is_first ? "" : "  ") + summarize(value);
      place->second.details += (is_first ? "" : "\n") + list_runs(value);
    }
  }
  Report report{.held = held_};
  for (auto& [place, values] : lines) report.values.push_back(std::move(values));

  for (auto& [entry, editor] : editors_) {
    if (editor.peer == 0 || (editor.report == report && editor.files == files_)) continue;
    editor.report = report;
    Report sent = report;
    if (editor.files != files_) sent.files = editor.files = files_;
    editor.channel->send(editor.peer, pack::encode(sent));
  }
}

const std::string& EditorLink::key_of(const std::filesystem::path& file) {
  const auto [found, is_new] = keys_.try_emplace(file);
  if (is_new) paths_[found->second = file_key(file)].insert(file);
  return found->second;
}

}  // namespace kiln::editor_link
