// Decides, from the saves of a module's candidates, which one is its source and whether that is edited.
#pragma once

#include <map>

#include "engine/layer/sources/candidate.hpp"

namespace kiln::layer {

/// The disk at one moment. A header that a thousand modules share is read once.
class FileStates {
 public:
  struct State {
    bake::Digest digest;
    std::chrono::system_clock::time_point modified;
  };

  /// Nothing while the file is in the middle of a save: absent, empty, or a part of a module.
  const std::optional<State>& of(const std::filesystem::path& file);

 private:
  std::map<std::filesystem::path, std::optional<State>> states_;
};

class FollowedModule {
 public:
  /// Files that were written before `start` are not saves of this run.
  FollowedModule(std::vector<Candidate> candidates, std::chrono::system_clock::time_point start);

  /// The candidate that changed last becomes the source. Returns whether `match` has changed.
  bool update(FileStates& disk);

  [[nodiscard]] SourceMatch match() const;
  [[nodiscard]] std::vector<std::filesystem::path> files() const;

 private:
  struct Followed {
    Candidate candidate;
    /// For each of its files, as it was last seen.
    std::vector<FileStates::State> seen;
    bool is_edited = false;
  };

  /// Returns whether one of its files has been saved.
  static bool look_at(Followed& followed, FileStates& disk);

  std::vector<Followed> candidates_;
  std::size_t current_ = 0;
  std::uint32_t revision_ = 0;
};

}  // namespace kiln::layer
