#include "engine/layer/sources/source_search.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/this_program.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::layer {
namespace {

using namespace std::chrono_literals;

/// How long one module's search may go on compiling sources on the off chance, at first and once all the
/// searches together have taken `time_before_hurry`. A lead is always followed.
constexpr auto time_for_a_module = 10s;
constexpr auto hurried_time_for_a_module = 100ms;
constexpr auto time_before_hurry = 120s;

/// For listing the folders again and again, beyond a twentieth of the program's time.
constexpr auto time_for_listing = 5s;

/// A game has thousands of modules, and the terminal is the program's.
constexpr std::size_t max_notes = 100;

std::string flags_text(const ShaderSource& source) {
  std::string text;
  for (const Define& define : source.defines)
    text += fmt::format("{}-D{}{}{}", text.empty() ? " with " : " ", define.name,
                        define.value.empty() ? "" : "=", define.value);
  return text;
}

/// "the fragment shader", with its name if it has one.
std::string module_text(const ModuleDesc& module) {
  std::string stage(to_string(module.stage));
  std::ranges::replace(stage, '_', ' ');
  if (!module.debug_name.empty()) return fmt::format("the {} shader \"{}\"", stage, module.debug_name);
  return fmt::format("{} {} shader", stage.starts_with('a') || stage.starts_with('i') ? "an" : "a", stage);
}

/// What the file in the out folder is called.
std::string readable_name(const ModuleDesc& module, const Findings& findings) {
  const auto first_part = [](const std::filesystem::path& file) {
    const std::string name = to_utf8(file.filename());
    return name.substr(0, name.find('.'));
  };
  if (!findings.outputs.empty()) return first_part(findings.outputs.front());
  if (std::string name = first_part(debug_origin_of(module.words).file); !name.empty()) return name;
  return module.debug_name.empty() ? first_part(platform::executable_path()) : module.debug_name;
}

}  // namespace

std::unique_ptr<SourceTree> SourceSearch::list_folders() {
  listed_at_ = Clock::now();
  auto tree = std::make_unique<SourceTree>(settings_, stopping_);
  time_listing_ += Clock::now() - listed_at_;
  return tree;
}

std::unique_ptr<TreeSearch> SourceSearch::search_of(std::unique_ptr<SourceTree> tree) {
  auto search = std::make_unique<TreeSearch>(std::move(tree),
                                             [this] { return !stopping_ && Clock::now() < deadline_; });
  record_.emplace(settings_.record_folder);
  return search;
}

Diagnostics SourceSearch::read_folders() {
  first_ = search_of(list_folders());
  if (!first_->tree().is_cut_short()) return {};
  const TreeLimits limits;
  return {
      {Severity::warning, codes::attach_source,
       fmt::format("the search for sources stopped at its limit of {} files or {} seconds: name the shaders' "
                   "folder with --sources",
                   limits.entries, limits.time.count()),
       "kiln"}};
}

/// The program may write its shaders as it runs, or load one that was made since it started.
bool SourceSearch::look_for_new_files(Clock::time_point made_at) {
  const bool is_over_budget = time_listing_ > time_for_listing + (Clock::now() - created_at_) / 20;
  if (listed_at_ > made_at || is_over_budget || first_->tree().is_cut_short()) return false;
  std::unique_ptr<SourceTree> tree = list_folders();
  if (tree->state() == (latest_ ? latest_ : first_)->tree().state()) return false;
  latest_ = search_of(std::move(tree));
  return true;
}

Findings SourceSearch::search_folders(const ModuleDesc& module, Clock::time_point made_at) {
  const auto search = [&](TreeSearch& snapshot) {
    const Clock::time_point began = Clock::now();
    deadline_ = began + (time_spent_ < time_before_hurry ? Clock::duration(time_for_a_module)
                                                         : hurried_time_for_a_module);
    Findings findings =
        snapshot.find(module, record_->sources_of(module.words),
                      &snapshot == first_.get() ? std::optional(settings_.start) : std::nullopt);
    time_spent_ += Clock::now() - began;
    return findings;
  };
  const auto worth = [](const Findings& findings) {
    const int of_sources = findings.sources.empty() ? 0 : findings.sources.front().is_stale ? 1 : 2;
    return std::pair(findings.foreign_source.empty() ? of_sources : 2, !findings.outputs.empty());
  };
  Findings best = search(*first_);
  if (worth(best).first == 2 || (!look_for_new_files(made_at) && !latest_)) return best;
  Findings later = search(*latest_);
  return worth(later) > worth(best) ? later : best;
}

/// So that the next run still knows a source that is edited in this one.
void SourceSearch::remember(const ModuleDesc& module, const Findings& findings) const {
  for (const Candidate& candidate : findings.sources) {
    if (candidate.evidence != Evidence::fingerprint || candidate.is_stale) continue;
    const ShaderSource& source = candidate.source;
    const bake::RecordedSource recorded{.file = source.file,
                                        .options = {.include_dirs = source.include_dirs,
                                                    .defines = source.defines,
                                                    .preamble_file = source.preamble_file,
                                                    .preamble = source.preamble,
                                                    .language = source.language},
                                        .modules = {{.key = bake::module_key(module.words)}},
                                        .is_inferred = true};
    bake::record_sources(settings_.record_folder, {&recorded, 1});
  }
}

SearchResult SourceSearch::find(const ModuleDesc& module, Clock::time_point made_at) {
  const Findings findings = search_folders(module, made_at);
  if (stopping_) return {};
  remember(module, findings);
  SearchResult result{.candidates = findings.sources};
  describe_sources(module, findings, result.notes);

  if ((findings.sources.empty() && findings.foreign_source.empty()) || out_.has_edited_file(module)) {
    if (Result<Candidate> decompiled = out_.file_for(module, readable_name(module, findings))) {
      describe_decompiled(module, findings, *decompiled, result.notes);
      result.candidates.push_back(std::move(*decompiled));
    } else {
      result.refusal = "no source was found, and " + decompiled.error().front().message;
    }
  }
  for (const std::filesystem::path& output : findings.outputs) {
    result.candidates.push_back({ShaderSource(output, module.stage, module.entry_point),
                                 Evidence::build_output,
                                 {{output, bake::digest_bytes(spirv::to_bytes(module.words))}}});
  }
  if (!result.refusal.empty()) {
    const bool has_output = !findings.outputs.empty();
    add_note({Severity::warning, codes::attach_not_followed,
              fmt::format("{} is {}: {}", module_text(module),
                          has_output ? "followed only as this file" : "not followed", result.refusal),
              has_output ? shown(findings.outputs.front()) : "kiln"},
             result.notes);
  }
  return result;
}

void SourceSearch::describe_sources(const ModuleDesc& module, const Findings& findings, Diagnostics& notes) {
  std::vector<std::string> tied;
  for (const Candidate& candidate : findings.sources) {
    const std::string file = shown(candidate.source.file);
    if (std::ranges::count(tied, file) == 0) tied.push_back(file);
    if (!candidate.is_stale) continue;
    add_note(
        {Severity::warning, codes::attach_source,
         fmt::format(
             "followed{}, though it no longer compiles to what the program runs: it shows once it is saved",
             flags_text(candidate.source)),
         file},
        notes);
  }
  if (!findings.foreign_source.empty() && findings.sources.empty()) {
    for (const std::filesystem::path& output : findings.outputs) tied.push_back(shown(output));
    add_note({Severity::note, codes::attach_source,
              fmt::format("followed: build {} again to see an edit", shown(findings.foreign_source)),
              tied.front()},
             notes);
  } else if (tied.size() == 1 && !findings.sources.front().is_stale) {
    const Candidate& only = findings.sources.front();
    add_note(
        {Severity::note, codes::attach_source,
         fmt::format("followed{} ({})", flags_text(only.source), to_string(only.evidence)), tied.front()},
        notes);
  }
  if (tied.size() < 2) return;
  constexpr std::size_t most_named = 4;
  const std::size_t count = tied.size();
  if (count > most_named + 1) {
    tied.resize(most_named);
    tied.push_back(fmt::format("{} more", count - most_named));
  }
  add_note({Severity::note, codes::attach_ambiguous,
            fmt::format("{} files fit {}, so all are followed, and the one that you save wins: {}", count,
                        module_text(module), fmt::join(tied, ", ")),
            tied.front()},
           notes);
}

void SourceSearch::describe_decompiled(const ModuleDesc& module, const Findings& findings,
                                       const Candidate& file, Diagnostics& notes) {
  std::string message =
      fmt::format("followed: no source was found for {}, so edit this", module_text(module));
  if (read_file(file.source.file).map(bake::digest_bytes) != file.files.front().digest) {
    message = "followed, and your edits from an earlier run apply: delete it to start afresh";
  } else if (!findings.source_elsewhere.empty()) {
    message +=
        fmt::format(" (it was built from {}, which is outside --sources)", shown(findings.source_elsewhere));
  } else if (!findings.near_miss.empty()) {
    message += fmt::format(" ({} is like it, but compiles to other code: is the build out of date?)",
                           shown(findings.near_miss));
  } else if (!std::exchange(has_mentioned_sources_, true)) {
    message += " (if you have its source, name that folder with --sources)";
  }
  add_note({Severity::note, codes::attach_source, std::move(message), shown(file.source.file)}, notes);
}

void SourceSearch::add_note(Diagnostic note, Diagnostics& notes) {
  const bool is_routine = note.severity == Severity::note && note.code == codes::attach_source;
  if ((is_routine && routine_notes_ > max_notes) || !notes_given_.insert(to_string(note)).second) return;
  if (is_routine && routine_notes_++ == max_notes)
    note = {Severity::note, codes::attach_source, "more shaders are followed than are listed here", "kiln"};
  notes.push_back(std::move(note));
}

std::string SourceSearch::shown(const std::filesystem::path& file) const {
  const std::filesystem::path relative = platform::relative_path(file, settings_.current_folder);
  return to_utf8(relative.empty() || relative.native().size() > file.native().size() ? file : relative);
}

}  // namespace kiln::layer
