// What `bake` and `merge` write: a pack, loose files and a header.
#pragma once

#include "shadergen/bake/baked_pack.hpp"
#include "tools/kiln/command.hpp"
#include "tools/kiln/compile_output.hpp"

namespace kiln::cli {

struct BakeOutputs {
  std::filesystem::path pack;
  std::filesystem::path loose_folder;
  std::string form = "spv";
  std::filesystem::path header_file;
  HeaderFlags header;
  bool report = false;
  bool quiet = false;

  [[nodiscard]] std::vector<Argument> arguments();

  /// Fails with "usage" or "output-refused".
  [[nodiscard]] Result<void> check() const;

  /// Claims each file that `write` would make.
  [[nodiscard]] Result<void> claim(const bake::BakedPack& contents, OutputGuard& guard) const;

  /// The pack comes last, so that its time vouches for the rest. Loose files and the header are left alone
  /// if they would not change. It then prints the report, and a summary that includes `remark`.
  [[nodiscard]] Exit write(const bake::BakedPack& contents, const std::string& remark) const;
};

/// For each shader with variants, what each of its axes costs.
[[nodiscard]] std::string axis_report(const bake::BakedPack& contents);

/// "1 shader", "2 shaders"
[[nodiscard]] std::string counted(std::size_t count, std::string_view noun);

}  // namespace kiln::cli
