#include "engine/layer/sources/followed_module.hpp"

#include <algorithm>

#include "shadergen/base/files.hpp"
#include "shadergen/compile/draft.hpp"
#include "shadergen/spirv/module.hpp"

namespace kiln::layer {
namespace {

bool is_whole(const std::filesystem::path& file, std::string_view bytes) {
  if (kind_of_source(file, bytes) != SourceKind::spirv) return !bytes.empty();
  const Result<std::vector<spirv::Word>> words = spirv::to_words(bytes);
  return words && reflect(*words);
}

}  // namespace

const std::optional<FileStates::State>& FileStates::of(const std::filesystem::path& file) {
  const auto [state, is_new] = states_.try_emplace(file);
  if (!is_new) return state->second;
  const auto modified = platform::status_of(file).value_or(platform::FileStatus()).modified;
  if (const Result<std::string> bytes = read_file(file); bytes && is_whole(file, *bytes))
    state->second = State{bake::digest_bytes(*bytes), modified};
  return state->second;
}

FollowedModule::FollowedModule(std::vector<Candidate> candidates,
                               std::chrono::system_clock::time_point start) {
  for (Candidate& candidate : candidates) {
    Followed& followed = candidates_.emplace_back(Followed{std::move(candidate)});
    for (const OriginalFile& file : followed.candidate.files) followed.seen.push_back({file.digest, start});
  }
}

bool FollowedModule::look_at(Followed& followed, FileStates& disk) {
  const Candidate& candidate = followed.candidate;
  bool is_saved = false;
  bool differs = false;
  for (std::size_t at = 0; at < candidate.files.size(); ++at) {
    FileStates::State& seen = followed.seen[at];
    if (const std::optional<FileStates::State>& now = disk.of(candidate.files[at].path)) {
      is_saved |= now->digest != seen.digest;
      // Saving a stale source unchanged asks to see it. A time to come is a clock's fault, and no save.
      is_saved |= candidate.is_stale && now->modified > seen.modified &&
                  now->modified <= std::chrono::system_clock::now();
      seen = {now->digest, std::max(seen.modified, now->modified)};
    }
    differs |= seen.digest != candidate.files[at].digest;
  }
  if (is_saved) followed.is_edited = candidate.is_stale ? !candidate.makes_module() : differs;
  return is_saved;
}

bool FollowedModule::update(FileStates& disk) {
  const bool was_edited = candidates_[current_].is_edited;
  std::vector<std::size_t> saved;
  for (std::size_t at = 0; at < candidates_.size(); ++at) {
    if (look_at(candidates_[at], disk)) saved.push_back(at);
  }
  // An include that several candidates share is no reason to turn to another.
  if (saved.empty() || std::ranges::count(saved, current_) != 0)
    return candidates_[current_].is_edited != was_edited;
  current_ = saved.front();
  ++revision_;
  return true;
}

SourceMatch FollowedModule::match() const {
  const Followed& current = candidates_[current_];
  SourceMatch match{.source = current.candidate.source,
                    .evidence = current.candidate.evidence,
                    .revision = revision_,
                    .is_edited = current.is_edited};
  for (const OriginalFile& file : current.candidate.files) match.files.push_back(file.path);
  for (const Followed& other : candidates_) {
    if (other.candidate.source.file != match.source->file)
      match.others.push_back(other.candidate.source.file);
  }
  return match;
}

std::vector<std::filesystem::path> FollowedModule::files() const {
  std::vector<std::filesystem::path> paths;
  for (const Followed& followed : candidates_) {
    for (const OriginalFile& file : followed.candidate.files) paths.push_back(file.path);
  }
  return paths;
}

}  // namespace kiln::layer
