// kiln bake: many shaders and their variants to one pack.
#include "shadergen/bake/bake.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include <kiln/utf8_path.hpp>

#include "engine/watch/watcher.hpp"
#include "shadergen/bake/compile_record.hpp"
#include "shadergen/base/files.hpp"
#include "shadergen/base/text.hpp"
#include "shadergen/base/try.hpp"
#include "shadergen/frontends/external/depfile.hpp"
#include "shadergen/frontends/glsl/front_end.hpp"
#include "shadergen/platform/folders.hpp"
#include "shadergen/platform/paths.hpp"
#include "shadergen/platform/system.hpp"
#include "shadergen/platform/this_program.hpp"
#include "tools/kiln/bake_outputs.hpp"
#include "tools/kiln/error_format.hpp"
#include "tools/kiln/progress_bar.hpp"
#include "tools/kiln/project_flags.hpp"

namespace kiln::cli {
namespace {

namespace fs = std::filesystem;

using project::Overrides;

constexpr std::uint32_t max_jobs = 1024;

Result<bake::Shard> parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto index = parse_number<std::uint32_t>(text.substr(0, slash));
  const auto count = parse_number<std::uint32_t>(text.substr(slash + 1));
  if (slash != std::string_view::npos && index && count && *index >= 1 && index <= count)
    return bake::Shard{*index, *count};
  return fail(codes::usage, "--shard takes K/N, with K from 1 to N");
}

Result<std::uint64_t> parse_size(std::string_view text) {
  if (const auto bytes = parse_number<std::uint32_t>(text)) return *bytes;
  const auto number = parse_number<std::uint32_t>(text.substr(0, text.size() - 1));
  const std::size_t unit = number ? std::string_view("KMGkmg").find(text.back()) : std::string_view::npos;
  if (number && unit != std::string_view::npos) return std::uint64_t{*number} << (unit % 3 + 1) * 10;
  return fail(codes::usage, "--cache-size takes a whole number of bytes, or one with K, M or G, as in 500M");
}

/// Empty if the user has no home.
fs::path default_cache() {
  if (const std::string chosen = platform::environment_variable("KILN_CACHE").value_or(""); !chosen.empty())
    return utf8_path(chosen);
  const fs::path caches = platform::user_cache_folder();
  return caches.empty() ? caches : caches / "kiln/bake";
}

/// Make takes the time of a link's target, which may be old. Its folder's time shows that the link has
/// changed. Links that lead to the pack too are part of how the machine is laid out, and are passed over.
std::set<fs::path> folders_of_links(std::span<const fs::path> files, const fs::path& pack) {
  const std::vector<fs::path> to_pack = watch::entries_to(pack);
  std::set<fs::path> seen(to_pack.begin(), to_pack.end());
  std::set<fs::path> folders;
  for (const fs::path& file : files) {
    for (const fs::path& entry : watch::entries_to(file)) {
      if (seen.insert(entry).second && platform::is_link(entry)) folders.insert(entry.parent_path());
    }
  }
  return folders;
}

class BakeCommand final : public Command {
 public:
  Usage describe() override {
    std::vector<Argument> arguments = outputs_.arguments();
    arguments.insert(arguments.begin(),
                     {"IN", "", "Shaders, folders of them, or a kiln.toml", &inputs_, true});
    arguments.insert(
        arguments.end(),
        {{"--exclude", "A=0,B,!C", "Leave out the variants where A is 0, B is defined and C is not",
          &exclusions_},
         {"--root", "DIR", "Where names in the pack start (default: the inputs' common folder)", &root_},
         {"-j,--jobs", "N", "How many shaders to compile at once (default: one to each core)",
          &settings_.jobs},
         {"--cache", "DIR", "Where to keep results (default: $KILN_CACHE, or the user's caches)", &cache_},
         {"--cache-size", "SIZE", "The most that the cache may hold (default: 2G)", &cache_size_},
         {"--no-cache", "", "Neither read nor write the cache", &no_cache_},
         {"--shard", "K/N", "Bake only the Kth of N parts, for `kiln merge`", &shard_},
         {"--depfile", "OUT.d", "Write what the pack depends on, as a rule for Make", &depfile_},
         {"-w", "", "Show no warnings", &warnings_.silent},
         {"-Werror", "", "Treat warnings as errors", &warnings_.fatal}});
    return {
        .name = "bake",
        .summary = "Compile shaders and all their variants into a pack",
        .footer =
            "-D 'NAME={0,1,2}' makes a variant for each value, the first being the default. -D 'NAME?' makes "
            "one\n"
            "with the macro and one without. -O also strips names from the code.\n\n"
            "Examples:\n  kiln bake shaders -o game.kpack -O\n"
            "  kiln bake lit.frag -D 'LIGHTS={1,2,4}' -D 'FOG?' --exclude LIGHTS=4,FOG -o lit.kpack --report",
        .arguments = std::move(arguments),
        .takes_variants = true};
  }

  Exit run(const CompileOptions& options) override {
    const Result<Overrides> flags = read_flags(options);
    if (!flags) return misuse(flags.error());
    Result<project::FoundSources> inputs =
        project::find_sources(inputs_, *flags, root_, outputs_.loose_folder);
    if (!inputs) return failure(inputs.error());
    if (const Result<void> known = check_exclusions(*flags, inputs->sources); !known)
      return misuse(known.error().front().message);
    const Result<project::CodeSettings> chosen = project::choose_settings(inputs->manifests, *flags);
    if (!chosen) return failure(chosen.error());
    settings_.code = *chosen;
    settings_.root = inputs->root;

    const Diagnostics slips = find_misspelt_axes(flags->defines, inputs->sources);
    bake::Outcome outcome = bake_with_progress(std::move(inputs->sources));
    outcome.diagnostics.insert(outcome.diagnostics.begin(), slips.begin(), slips.end());
    if (warnings_.apply(outcome.diagnostics)) {
      if (outcome.counts.failed != 0) {
        outcome.diagnostics.push_back(
            {Severity::note, codes::bake_failed,
             fmt::format("{} of {} failed, so nothing was written", outcome.counts.failed,
                         counted(outcome.counts.variants, "variant")),
             "kiln"});
      }
      return failure(outcome.diagnostics);
    }
    report(outcome.diagnostics);
    outcome.dependencies.insert(outcome.dependencies.end(), inputs->dependencies.begin(),
                                inputs->dependencies.end());
    if (const Result<void> free = claim_outputs(outcome); !free) return failure(free.error());
    if (const Result<void> written = write_depfile(outcome); !written) return failure(written.error());
    return outputs_.write(*outcome.contents, fmt::format(": {} compiled, {} cached", outcome.counts.compiled,
                                                         outcome.counts.cached));
  }

 private:
  Result<Overrides> read_flags(const CompileOptions& options) {
    KILN_CHECK(outputs_.check());
    if (!depfile_.empty() && outputs_.pack.empty()) return fail(codes::usage, "--depfile needs -o OUT.kpack");
    if (!shard_.empty() && !outputs_.header_file.empty())
      return fail(codes::usage, "a shard has too little for a header: give --header to `kiln merge`");
    if (settings_.jobs > max_jobs) return fail(codes::usage, fmt::format("-j takes at most {}", max_jobs));
    if (!no_cache_) settings_.cache = cache_.empty() ? default_cache() : cache_;
    if (!no_cache_) settings_.record = bake::default_record_folder();
    KILN_TRY(settings_.max_cache_bytes, parse_size(cache_size_));
    if (!shard_.empty()) {
      KILN_TRY(settings_.shard, parse_shard(shard_));
    }

    Overrides flags = overrides_of(options, command_line);
    flags.defines.clear();
    for (const std::string& text : exclusions_) {
      KILN_TRY(flags.exclusions.emplace_back(), project::parse_exclusion(text));
    }
    std::map<std::string, Define> by_name;
    for (const Define& define : options.defines) {
      // This is also what an unquoted -DNAME={0,1} comes to, once the shell has expanded it.
      const auto [earlier, is_new] =
          by_name.try_emplace(define.name.substr(0, define.name.find('?')), define);
      if (!is_new && earlier->second != define) {
        return fail(codes::usage,
                    fmt::format("-D gives {0} twice; for variants, quote a list: -D '{0}={{{1},{2}}}'",
                                earlier->first, earlier->second.value, define.value));
      }
      if (project::declares_axis(define)) {
        KILN_TRY(flags.axes.emplace_back(), project::parse_axis(define));
      } else {
        flags.defines.push_back(define);
      }
    }
    KILN_CHECK(glsl::define_directives(flags.defines));
    return flags;
  }

  /// A rule must suit at least one shader.
  static Result<void> check_exclusions(const Overrides& flags, std::span<const project::BakeSource> sources) {
    for (const project::Exclusion& rule : flags.exclusions) {
      const auto check = [&](const project::BakeSource& source) {
        return project::check_exclusion(rule, source.record.axes);
      };
      if (std::ranges::none_of(sources,
                               [&](const project::BakeSource& source) { return check(source).has_value(); }))
        return check(sources.front());
    }
    return {};
  }

  bake::Outcome bake_with_progress(std::vector<project::BakeSource> sources) {
    ProgressBar bar;
    bake::Settings settings = settings_;
    if (!outputs_.quiet)
      settings.progress = [&](std::size_t done, std::size_t total) { bar.show(done, total); };
    return bake::bake(std::move(sources), settings);
  }

  [[nodiscard]] Result<void> claim_outputs(const bake::Outcome& outcome) const {
    OutputGuard guard(outcome.dependencies);
    KILN_CHECK(outputs_.claim(*outcome.contents, guard));
    return depfile_.empty() ? Result<void>() : guard.claim(depfile_, OutputFormat::depfile);
  }

  /// A rule cannot name an absent file, so it names the folder whose time changes when the file appears.
  [[nodiscard]] Result<void> write_depfile(const bake::Outcome& outcome) const {
    if (depfile_.empty()) return {};
    std::set<fs::path> paths(outcome.dependencies.begin(), outcome.dependencies.end());
    for (fs::path path : outcome.missing) {
      while (!platform::below_root(path).empty() && !platform::is_folder(path)) path = path.parent_path();
      paths.insert(path.empty() ? "." : path);
    }
    paths.merge(folders_of_links(outcome.dependencies, outputs_.pack));
    // Writing the pack changes its own folder, which would leave it out of date for ever.
    const fs::path own_folder = outputs_.pack.parent_path() / ".";
    std::erase_if(paths, [&](const fs::path& path) { return platform::is_same_file(path, own_folder); });
    KILN_TRY(std::string target, depfile_target(outputs_.pack));
    KILN_TRY(const std::string rule,
             depfile_rule(std::move(target), std::vector(paths.begin(), paths.end()), depfile_));
    return write_file(depfile_, rule);
  }

  std::vector<fs::path> inputs_;
  std::vector<std::string> exclusions_;
  fs::path root_;
  fs::path cache_;
  std::string cache_size_ = "2G";
  bool no_cache_ = false;
  std::string shard_;
  fs::path depfile_;
  WarningFlags warnings_;
  BakeOutputs outputs_;
  bake::Settings settings_;
};

}  // namespace

std::unique_ptr<Command> make_bake_command() { return std::make_unique<BakeCommand>(); }

}  // namespace kiln::cli
