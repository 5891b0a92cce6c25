// kiln merge: the shards of a bake to what one bake would have written.
#include "tools/kiln/bake_outputs.hpp"

namespace kiln::cli {
namespace {

class MergeCommand final : public Command {
 public:
  Usage describe() override {
    std::vector<Argument> arguments = outputs_.arguments();
    arguments.insert(arguments.begin(), {"IN", "", "Every shard, in any order", &inputs_, true});
    return {.name = "merge",
            .summary = "Join the shards of a bake into one pack",
            .footer =
                "The result has the same bytes as a single bake. Given one whole pack, it unpacks it.\n\n"
                "Examples:\n  kiln merge part-*.kpack -o game.kpack\n  kiln merge game.kpack --loose spv",
            .arguments = std::move(arguments),
            .compiles = false};
  }

  Exit run(const CompileOptions& /*options*/) override {
    if (const Result<void> checked = outputs_.check(); !checked) return misuse(checked.error());
    const Result<bake::BakedPack> contents = bake::merge(inputs_);
    if (!contents) return failure(contents.error());
    OutputGuard guard(inputs_);
    const Result<void> free = outputs_.claim(*contents, guard);
    return free ? outputs_.write(*contents, "") : failure(free.error());
  }

 private:
  std::vector<std::filesystem::path> inputs_;
  BakeOutputs outputs_;
};

}  // namespace

std::unique_ptr<Command> make_merge_command() { return std::make_unique<MergeCommand>(); }

}  // namespace kiln::cli
