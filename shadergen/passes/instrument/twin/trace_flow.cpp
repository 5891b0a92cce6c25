#include "shadergen/passes/instrument/twin/trace_flow.hpp"

#include <algorithm>
#include <unordered_map>

#include "shadergen/base/error.hpp"
#include "shadergen/passes/instrument/twin/cells.hpp"
#include "shadergen/passes/instrument/twin/shapes.hpp"

namespace kiln::instrument {
namespace {

using namespace spirv;

/// Instructions walked, and nodes and edges made, in all.
constexpr std::size_t max_flow_work = 8 << 20;
constexpr std::uint32_t max_flow_call_depth = 256;

/// False for what acts on the world, or asks it.
bool is_pure(OpClass op_class) {
  constexpr std::array classes{OpClass::Arithmetic, OpClass::Bit,        OpClass::Composite,
                               OpClass::Conversion, OpClass::Derivative, OpClass::RelationalAndLogical};
  return std::ranges::count(classes, op_class) != 0;
}

/// Whether each scalar of the result needs all the operands' scalars, though their counts may agree.
bool mixes_components(const FlowGraph::Value& value) {
  constexpr std::array functions{GlslStd450::Cross,   GlslStd450::Normalize, GlslStd450::FaceForward,
                                 GlslStd450::Reflect, GlslStd450::Refract,   GlslStd450::MatrixInverse};
  return value.op == Op::MatrixTimesMatrix || value.op == Op::Transpose ||
         std::ranges::count(functions, value.function) != 0;
}

class FlowTracer {
 public:
  FlowTracer(const Index& index, std::span<const Number> numbers)
      : index_(index), shapes_(index), values_(index.module().bound), pointers_(index.module().bound) {
    for (const Number& number : numbers) {
      const Node node = graph_.add({Kind::number, shapes_.is_float(number.scalar[1])});
      ++uses_.try_emplace(number.user.data() + number.at, Scalars{node, 0}).first->second.size;
      scalars_.push_back(node);
    }
    constant_ = single(graph_.add({Kind::constant}));
    world_ = graph_.add({Kind::memory});
    output_ = graph_.add({Kind::output});
    anywhere_ = {.first = cells_.add(graph_.add({Kind::memory}), true), .size = 1, .is_shared = true};
  }

  Result<FlowGraph> run() {
    for (const Instruction entry : index_.module()[Section::entry_points]) {
      if (const Function* function = index_.function(entry[2])) trace(*function);
    }
    if (is_too_large_) return fail(codes::instrument_unsupported, "the shader is too large once inlined");
    for (const auto& [header, copies] : branches_) {
      for (const Node copy : copies.nodes) graph_[copy].weight = copies.weight;
    }
    graph_.seal();
    return std::move(graph_);
  }

 private:
  using Node = FlowGraph::Node;
  using Kind = FlowGraph::Kind;

  /// A value, as a run of `scalars_`. A single one may stand for all the scalars of its type.
  struct Scalars {
    std::uint32_t first = 0;
    std::uint32_t size = 0;
  };
  /// A run of cells.
  struct Pointer {
    Cells::Cell first = 0;
    std::uint32_t size = 0;
    /// False if it points somewhere within the run.
    bool is_exact = false;
    /// Its cells are nodes of Kind::memory.
    bool is_shared = false;
    /// The latest index that is no constant.
    std::optional<Node> index;
    /// What else takes each store.
    std::optional<Node> sink;
  };
  struct Construct {
    const Block* header;
    std::optional<Node> branch;
    std::uint32_t operations_before;
  };
  /// A branch has a node for each call of its function.
  struct BranchCopies {
    std::vector<Node> nodes;
    std::uint32_t weight = 0;
  };
  /// One call's progress.
  struct Frame {
    std::vector<Construct> constructs;
    /// The branch of the construct that the present block merges.
    std::optional<Node> merged;
    std::vector<Instruction> phis;
    std::optional<Scalars> result;
  };

  [[nodiscard]] Node at(Scalars value, std::uint32_t position) const {
    return scalars_[value.first + std::min(position, value.size - 1)];
  }
  template <class Make>
  Scalars generate(std::uint32_t size, const Make& make) {
    const Scalars value{word(scalars_.size()), size};
    for (std::uint32_t position = 0; position < size; ++position) scalars_.push_back(make(position));
    return value;
  }
  Scalars single(Node node) {
    return generate(1, [&](std::uint32_t) { return node; });
  }
  Node connect_all(Scalars inputs, Node user, std::uint32_t operand = 0) {
    for (std::uint32_t position = 0; position < inputs.size; ++position)
      graph_.connect(at(inputs, position), user, operand);
    return user;
  }

  [[nodiscard]] Scalars operand(Instruction user, std::uint32_t word_at) const {
    if (const Scalars value = values_[user[word_at]]; value.size != 0) return value;
    const auto use = uses_.find(user.data() + word_at);
    return use != uses_.end() ? use->second : constant_;
  }
  [[nodiscard]] bool is_pointer(Id value) const {
    return index_.definition(index_.type_of(value)).op() == Op::TypePointer;
  }

  Scalars trace(const Function& function) {
    Frame frame;
    is_too_large_ |= ++depth_ > max_flow_call_depth;
    const std::vector<const Block*>& order = shapes_.structured_order(function);
    const bool returns_early = std::ranges::count_if(order, [](const Block* block) {
                                 const Op op = block->terminator.op();
                                 return op == Op::Return || op == Op::ReturnValue;
                               }) > 1;
    if (returns_early) {
      cells_.open_selection({});
      frame.result = new_merges(index_.type_of(function.id), Kind::merge);
    }
    for (const Block* block : order) {
      work_ += block->code.words.size() / 4;
      is_too_large_ |= work_ + graph_.edge_count() + scalars_.size() + cells_.size() > max_flow_work;
      if (is_too_large_) return constant_;
      trace(*block, frame);
    }
    while (!frame.constructs.empty()) close(frame);
    if (returns_early) cells_.close();
    for (const Instruction phi : frame.phis) {
      for (std::uint32_t word_at = 3; word_at < phi.size(); word_at += 2)
        flow_into(operand(phi, word_at), values_[phi[2]]);
    }
    --depth_;
    return frame.result.value_or(constant_);
  }

  void trace(const Block& block, Frame& frame) {
    frame.merged.reset();
    while (!frame.constructs.empty() && frame.constructs.back().header->merge[1] == block.label) close(frame);
    if (!frame.constructs.empty()) enter_part(*frame.constructs.back().header, block.label);
    const bool is_loop = block.merge.op() == Op::LoopMerge;
    if (is_loop) {
      cells_.open_loop();
      frame.constructs.push_back({&block, {}, operations_});
    }
    for (const Instruction instruction : block.code) {
      if (instruction.op() == Op::Phi) {
        start_phi(instruction, is_loop, frame);
      } else if (instruction != block.terminator && instruction != block.merge) {
        step(instruction);
      }
    }
    terminate(block, frame);
  }

  /// Notes the start of an `else`, a case or a loop's continue block.
  void enter_part(const Block& header, Id label) {
    const Instruction branch = header.terminator;
    if (header.merge.op() == Op::LoopMerge) {
      if (header.merge[2] == label) cells_.join();
    } else if (branch.op() == Op::Switch) {
      if (std::ranges::count(branch.words(2), label) != 0) cells_.join();
    } else if (branch[2] == label || branch[3] == label) {
      cells_.rewind();
    }
  }

  void close(Frame& frame) {
    const Construct construct = frame.constructs.back();
    frame.constructs.pop_back();
    cells_.close();
    frame.merged = construct.branch;
    if (!construct.branch) return;
    BranchCopies& copies = branches_[construct.header];
    copies.nodes.push_back(*construct.branch);
    copies.weight += operations_ - construct.operations_before;
  }

  void terminate(const Block& block, Frame& frame) {
    const Instruction terminator = block.terminator;
    if (terminator.op() == Op::ReturnValue) {
      if (!frame.result) {
        frame.result = operand(terminator, 1);
        return;
      }
      flow_into(operand(terminator, 1), *frame.result);
      if (!frame.constructs.empty()) choose_by(frame.constructs.back().branch, *frame.result);
    } else if (block.merge.op() == Op::SelectionMerge) {
      const Node branch = connect_all(operand(terminator, 1), graph_.add({Kind::branch}));
      cells_.open_selection(branch);
      frame.constructs.push_back({&block, branch, operations_});
    } else if (terminator.op() == Op::BranchConditional) {
      connect_all(operand(terminator, 1), graph_.add({Kind::loop_test}));
    }
  }

  Scalars new_merges(Id type, Kind kind) {
    return generate(shapes_.width(type), [&](std::uint32_t) { return graph_.add({kind}); });
  }
  void flow_into(Scalars value, Scalars merges) {
    for (std::uint32_t position = 0; position < std::max(value.size, merges.size); ++position)
      graph_.connect(at(value, position), at(merges, position));
  }
  void choose_by(std::optional<Node> branch, Scalars merges) {
    for (std::uint32_t position = 0; branch && position < merges.size; ++position)
      graph_.connect(*branch, at(merges, position), FlowGraph::condition);
  }

  /// Its inputs may be yet to come.
  void start_phi(Instruction phi, bool is_in_loop_header, Frame& frame) {
    values_[phi[2]] = new_merges(phi[1], is_in_loop_header ? Kind::carried : Kind::merge);
    choose_by(frame.merged, values_[phi[2]]);
    frame.phis.push_back(phi);
  }

  void step(Instruction instruction) {
    const Id result = instruction[2];
    switch (instruction.op()) {
      case Op::Label:
      case Op::Line:
      case Op::NoLine:
      case Op::Undef:
        return;
      case Op::Variable:
        pointers_[result] = allocate(instruction);
        return;
      case Op::AccessChain:
      case Op::InBoundsAccessChain:
        pointers_[result] = follow_chain(instruction);
        return;
      case Op::Store:
        return store(pointer(instruction[1]), operand(instruction, 2));
      case Op::CopyMemory:
        return store(pointer(instruction[1]), load(pointer(instruction[2])));
      case Op::CopyObject:
        if (is_pointer(result)) pointers_[result] = pointer(instruction[3]);
        break;
      default:
        break;
    }
    const Scalars value = evaluate(instruction);
    if (result_type_of(instruction) != 0) values_[result] = value;
  }

  Scalars evaluate(Instruction instruction) {
    switch (instruction.op()) {
      case Op::Load:
        return load(pointer(instruction[3]));
      case Op::CopyObject:
      case Op::CopyLogical:
        return operand(instruction, 3);
      case Op::FunctionCall:
        return call(instruction);
      case Op::CompositeConstruct:
        return construct(instruction);
      case Op::CompositeExtract:
        return extract(instruction);
      case Op::CompositeInsert:
        return insert(instruction);
      case Op::VectorShuffle:
        return shuffle(instruction);
      case Op::VectorExtractDynamic:
      case Op::VectorInsertDynamic:
        connect_all(operand(instruction, instruction.size() - 1), graph_.add({Kind::index}));
        return operate(instruction);
      default:
        return operate(instruction);
    }
  }

  Scalars call(Instruction instruction) {
    const Function* callee = index_.function(instruction[3]);
    if (callee == nullptr || callee->blocks.empty()) return single(world_);
    std::uint32_t word_at = 4;
    for (const Instruction parameter : callee->code) {
      if (parameter.op() == Op::Label) break;
      if (parameter.op() != Op::FunctionParameter) continue;
      if (is_pointer(parameter[2])) pointers_[parameter[2]] = pointer(instruction[word_at]);
      values_[parameter[2]] = operand(instruction, word_at++);
    }
    return trace(*callee);
  }

  Scalars construct(Instruction instruction) {
    Scalars value{word(scalars_.size()), 0};
    for (std::uint32_t word_at = 3; word_at < instruction.size(); ++word_at) {
      const Scalars part = operand(instruction, word_at);
      value.size +=
          generate(shapes_.width(index_.type_of(instruction[word_at])), [&](std::uint32_t position) {
            return at(part, position);
          }).size;
    }
    if (value.size == shapes_.width(instruction[1])) return value;
    return single(connect_all(value, graph_.add({Kind::merge})));
  }

  Scalars extract(Instruction instruction) {
    const Scalars whole = operand(instruction, 3);
    const Shapes::Part part = shapes_.part(index_.type_of(instruction[3]), instruction.words(4));
    return generate(part.width, [&](std::uint32_t position) { return at(whole, part.first + position); });
  }

  Scalars insert(Instruction instruction) {
    const Scalars value = operand(instruction, 3);
    const Scalars whole = operand(instruction, 4);
    const Shapes::Part part = shapes_.part(instruction[1], instruction.words(5));
    return generate(shapes_.width(instruction[1]), [&](std::uint32_t position) {
      if (position - part.first >= part.width) return at(whole, position);
      if (part.is_exact) return at(value, position - part.first);
      const Node merge = connect_all(value, graph_.add({Kind::merge}));
      graph_.connect(at(whole, position), merge);
      return merge;
    });
  }

  Scalars shuffle(Instruction instruction) {
    const Scalars first = operand(instruction, 3);
    const Scalars second = operand(instruction, 4);
    const std::uint32_t width = shapes_.width(index_.type_of(instruction[3]));
    return generate(shapes_.width(instruction[1]), [&](std::uint32_t position) {
      const Word chosen = instruction[5 + position];
      return chosen < width ? at(first, chosen) : at(second, chosen - width);
    });
  }

  Scalars operate(Instruction instruction) {
    const OpInfo* info = find_op(instruction.op());
    if (info == nullptr) return single(world_);
    const bool is_extended = calls_instruction_set(instruction.op());
    const std::string_view set = is_extended ? index_.definition(instruction[3]).string(2) : "";
    if (set.starts_with("NonSemantic.")) return constant_;

    const Id type = result_type_of(instruction);
    FlowGraph::Value value{Kind::operation, shapes_.is_float(type), instruction.op()};
    if (set == "GLSL.std.450") value.function = instruction.as<GlslStd450>(4);
    const bool is_closed = is_pure(info->op_class) || set == "GLSL.std.450";
    std::uint32_t width = is_closed && !mixes_components(value) ? shapes_.width(type) : 1;

    operands_.clear();
    std::optional<Pointer> target;
    index_.for_each_id(instruction, [&](std::uint32_t word_at) {
      if (word_at < (is_extended ? 5 : info->first_operand())) return;
      if (is_pointer(instruction[word_at])) target = pointer(instruction[word_at]);
      operands_.push_back(is_pointer(instruction[word_at]) ? load(*target) : operand(instruction, word_at));
      if (operands_.back().size != 1 && operands_.back().size != width) width = 1;
    });
    const Scalars result = generate(width, [&](std::uint32_t position) {
      return add_operation(value, width == 1 ? std::nullopt : std::optional(position));
    });
    if (!is_closed) graph_.connect(world_, at(result, 0), word(operands_.size()));
    if (!is_closed && (info->op_class != OpClass::Image || type == 0)) connect_all(result, output_);
    if (target) {
      target->is_exact = false;
      store(*target, result);
    }
    return result;
  }

  /// On one scalar of each of `operands_`, or on all.
  Node add_operation(const FlowGraph::Value& value, std::optional<std::uint32_t> position) {
    ++operations_;
    const Node node = graph_.add(value);
    for (std::uint32_t which = 0; which < operands_.size(); ++which) {
      if (position) {
        graph_.connect(at(operands_[which], *position), node, which);
      } else {
        connect_all(operands_[which], node, which);
      }
    }
    return node;
  }

  Pointer allocate(Instruction variable) {
    const auto storage = variable.as<StorageClass>(3);
    const bool is_own = storage == StorageClass::Function || storage == StorageClass::Private ||
                        storage == StorageClass::Output;
    Pointer cells{cells_.size(), shapes_.width(index_.pointee_of(variable[2])), true, !is_own};
    if (storage == StorageClass::Output)
      cells.sink = shapes_.holds_position(variable[2]) ? graph_.add({Kind::position}) : output_;
    const Scalars start = operand(variable, 4);
    if (cells.sink) connect_all(start, *cells.sink);
    for (std::uint32_t position = 0; position < cells.size; ++position)
      cells_.add(is_own ? at(start, position) : graph_.add({Kind::memory}),
                 storage != StorageClass::Function);
    return cells;
  }

  Pointer pointer(Id id) {
    if (pointers_[id].size != 0) return pointers_[id];
    const Instruction definition = index_.definition(id);
    return definition.op() == Op::Variable ? pointers_[id] = allocate(definition) : anywhere_;
  }

  Pointer follow_chain(Instruction chain) {
    Pointer cells = pointer(chain[3]);
    Id type = index_.pointee_of(chain[3]);
    for (std::uint32_t word_at = 4; word_at < chain.size(); ++word_at) {
      const std::optional<std::uint64_t> constant = index_.constant_value(chain[word_at]);
      if (!constant) {
        cells.is_exact = false;
        cells.index = connect_all(operand(chain, word_at), graph_.add({Kind::index}));
      } else if (cells.is_exact) {
        const Shapes::Part part = shapes_.part(type, std::array{word(*constant)});
        if (part.first + part.width > cells.size) return anywhere_;
        cells.first += part.first;
        cells.size = part.width;
        cells.is_exact = part.is_exact;
        type = index_.part_type(type, word(*constant));
      }
    }
    return cells;
  }

  Scalars load(const Pointer& from) {
    const Scalars contents = generate(from.size, [&](std::uint32_t position) {
      return from.is_shared ? cells_.peek(from.first + position) : cells_.read(from.first + position);
    });
    if (from.is_exact) return contents;
    const Scalars any = single(connect_all(contents, graph_.add({Kind::merge})));
    choose_by(from.index, any);
    return any;
  }

  void store(const Pointer& to, Scalars value) {
    if (to.sink) connect_all(value, *to.sink);
    if (!to.is_exact) value = single(connect_all(value, graph_.add({Kind::merge})));
    for (std::uint32_t position = 0; position < to.size; ++position) {
      const Cells::Cell cell = to.first + position;
      if (to.is_shared) {
        graph_.connect(at(value, position), cells_.peek(cell));
      } else if (to.is_exact) {
        cells_.write(cell, at(value, position));
      } else {
        const Node either = connect_all(value, graph_.add({Kind::merge}));
        graph_.connect(cells_.read(cell), either);
        cells_.write(cell, either);
      }
    }
  }

  const Index& index_;
  Shapes shapes_;
  FlowGraph graph_;
  Cells cells_{graph_};
  std::vector<Node> scalars_;
  /// By id, as of the latest call of its function.
  std::vector<Scalars> values_;
  std::vector<Pointer> pointers_;
  /// The numbers, by their operand's word.
  std::unordered_map<const Word*, Scalars> uses_;
  std::vector<Scalars> operands_;
  std::unordered_map<const Block*, BranchCopies> branches_;

  Scalars constant_;
  Node world_ = 0;
  Node output_ = 0;
  /// For the pointers that cannot be followed to a variable.
  Pointer anywhere_;

  std::uint32_t operations_ = 0;
  std::uint32_t depth_ = 0;
  std::size_t work_ = 0;
  bool is_too_large_ = false;
};

}  // namespace

Result<FlowGraph> trace_flow(const Index& index, std::span<const Number> numbers) {
  return FlowTracer(index, numbers).run();
}

}  // namespace kiln::instrument
