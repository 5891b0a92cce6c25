// What the search for a module's source yields.
#pragma once

#include "engine/layer/sources/module_sources.hpp"
#include "shadergen/bake/digest.hpp"

namespace kiln::layer {

/// A file as it was when it made the module.
struct OriginalFile {
  std::filesystem::path path;
  bake::Digest digest;
};

/// A file that stands for a module.
struct Candidate {
  ShaderSource source;
  Evidence evidence = Evidence::fingerprint;
  /// The file and its includes.
  std::vector<OriginalFile> files;
  /// These contents do not make the module, so even saving them unchanged is an edit.
  bool is_stale = false;
  /// For a stale one: whether what is on the disk now makes the module. Any thread may call it.
  std::function<bool()> makes_module;
};

struct SearchResult {
  /// The first is the source until another is saved.
  std::vector<Candidate> candidates;
  /// Why there is none.
  std::string refusal;
  /// For the terminal.
  Diagnostics notes;
};

}  // namespace kiln::layer
