// The source folders as they were at one moment, so that a save cannot get ahead of the search.
#pragma once

#include <atomic>
#include <chrono>
#include <map>
#include <span>
#include <unordered_map>

#include <kiln/result.hpp>

#include "engine/layer/sources/settings.hpp"
#include "shadergen/bake/digest.hpp"

namespace kiln::layer {

/// Folders nearer the top come first, so what these cut off is the deepest.
struct TreeLimits {
  /// Files and folders.
  std::size_t entries = 200'000;
  std::chrono::seconds time{5};
  /// What is read at once, of sources and of .spv files. The rest is read if a search asks for it.
  std::uint64_t source_bytes = std::uint64_t{64} << 20;
  std::uint64_t module_bytes = std::uint64_t{256} << 20;
};

class SourceTree {
 public:
  using Paths = std::vector<std::filesystem::path>;

  struct File {
    Result<std::string> bytes;
    bake::Digest digest;
    std::chrono::system_clock::time_point modified;
  };

  /// It only lists. Hidden folders, node_modules and what `OutFolder` wrote are left out.
  SourceTree(const Settings& settings, const std::atomic<bool>& stopping, TreeLimits limits = {});

  /// Reads the sources, and hashes the .spv files.
  void take_snapshot();

  [[nodiscard]] bool is_cut_short() const { return is_cut_short_; }
  /// Equal for two listings unless a source or a .spv file was made, saved or deleted between them.
  [[nodiscard]] bake::Digest state() const { return state_; }

  /// Those whose names say that they may be shaders, in any language.
  [[nodiscard]] const Paths& sources() const { return sources_; }
  [[nodiscard]] const Paths& build_files() const { return build_files_; }

  /// The .spv files that held these bytes.
  [[nodiscard]] Paths modules_equal_to(std::string_view bytes);
  /// The files that share the longest ending with `path`, in whole names.
  [[nodiscard]] Paths files_ending_like(const std::filesystem::path& path) const;
  /// Whether it lies in one of the folders, listed or not.
  [[nodiscard]] bool covers(const std::filesystem::path& file) const;

  /// Any file, as it was when it was first read. The reference lasts as long as this object.
  const File& read(const std::filesystem::path& file);

 private:
  struct ModuleFile {
    std::filesystem::path path;
    std::optional<bake::Digest> digest;
  };

  void list(const Settings& settings);
  void add_file(const std::filesystem::path& path, const Settings& settings);

  const std::atomic<bool>& stopping_;
  TreeLimits limits_;
  /// With links resolved: the source folders, and those that links in them lead to.
  Paths roots_;
  Paths folders_;
  /// The position of the one that is being listed.
  std::uint32_t current_folder_ = 0;
  /// Each file's name, and the position of its folder.
  std::unordered_multimap<std::string, std::uint32_t> names_;
  Paths sources_;
  Paths build_files_;
  /// By size.
  std::multimap<std::uintmax_t, ModuleFile> modules_;
  std::unordered_map<std::filesystem::path::string_type, File> files_;
  bake::Digest state_;
  bool is_cut_short_ = false;
};

/// How many names, counted from the end, two paths share.
[[nodiscard]] std::size_t shared_ending(const std::filesystem::path& one, const std::filesystem::path& other);

}  // namespace kiln::layer
