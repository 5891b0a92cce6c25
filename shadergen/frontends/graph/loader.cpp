// Resolves a graph's names, reads its subgraphs and puts its nodes in order.
#include <algorithm>
#include <unordered_map>

#include <kiln/utf8_path.hpp>

#include "shadergen/base/files.hpp"
#include "shadergen/base/spelling.hpp"
#include "shadergen/frontends/graph/unit.hpp"
#include "shadergen/platform/paths.hpp"

namespace kiln::graph {
namespace {

namespace fs = std::filesystem;

constexpr int max_subgraph_depth = 32;
constexpr std::size_t max_subgraph_files = 1024;
constexpr std::uint32_t max_set = 31;
constexpr std::uint32_t max_workgroup_side = 1024;
/// Suggesting a name compares it with every other, which must not be done for every node of a large graph.
constexpr int max_suggestions = 8;

/// Keeps the first fault that `work` throws.
void guarded(std::optional<Diagnostic>& first, const auto& work) {
  try {
    work();
  } catch (Refusal& refusal) {
    if (!first) first = std::move(refusal.diagnostic);
  }
}

/// A depth-first search with a stack of its own, since a chain may be as long as the graph.
class StepSorter {
 public:
  explicit StepSorter(Unit& unit) : unit_(unit), places_(unit.steps.size(), unseen) {}

  void run() {
    for (const bool needed : {true, false}) {
      for (std::uint32_t i = 0; i < unit_.steps.size(); ++i) {
        const Definition* type = unit_.steps[i].type;
        if (!needed || (type != nullptr && (type->role == Role::sink || type->role == Role::subgraph_output)))
          visit(i);
      }
    }
  }

 private:
  static constexpr std::uint32_t unseen = 0xFFFF'FFFF;
  static constexpr std::uint32_t done = unseen - 1;

  void enter(std::uint32_t step) {
    places_[step] = static_cast<std::uint32_t>(path_.size());
    path_.emplace_back(step, 0);
  }

  void visit(std::uint32_t start) {
    if (places_[start] == unseen) enter(start);
    while (!path_.empty()) {
      auto& [step, next_input] = path_.back();
      const std::vector<InputSource>& inputs = unit_.steps[step].inputs;
      if (next_input == inputs.size()) {
        places_[step] = done;
        unit_.order.push_back(step);
        path_.pop_back();
      } else if (const std::uint32_t source = inputs[next_input++].node; source != InputSource::no_link) {
        if (places_[source] < done) report_cycle(source);
        if (places_[source] == unseen) enter(source);
      }
    }
  }

  void report_cycle(std::uint32_t start) {
    constexpr std::size_t most_named = 8;
    const std::vector<Node>& nodes = unit_.graph.nodes;
    std::string chain = nodes[start].id;
    for (std::size_t i = path_.size() - 1; i > places_[start]; --i) {
      const bool enough = path_.size() - i == most_named;
      chain += " -> " + (enough ? "..." : nodes[path_[i].first].id);
      if (enough) break;
    }
    std::optional<Diagnostic>& fault = unit_.steps[start].fault;
    if (!fault)
      fault = {Severity::error, codes::graph_cycle,
               fmt::format("it feeds itself: {} -> {}", chain, nodes[start].id)};
  }

  Unit& unit_;
  /// Of each step on the path.
  std::vector<std::uint32_t> places_;
  std::vector<std::pair<std::uint32_t, std::size_t>> path_;
};

class GraphLoader {
 public:
  GraphLoader(Loaded& loaded, const CompileOptions& options) : loaded_(loaded), options_(options) {}

  void resolve(Unit& unit) {
    open_.push_back(platform::normal_path(unit.file));
    const std::vector<Node>& nodes = unit.graph.nodes;
    unit.steps.resize(nodes.size());
    Ids ids(nodes.size());
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      Step& step = unit.steps[i];
      guarded(step.fault, [&] {
        if (!ids.emplace(nodes[i].id, i).second) refuse(codes::graph_format, "another node has this id");
      });
      guarded(step.fault, [&] { define_step(unit, i); });
      step.first_value = unit.value_count;
      unit.value_count +=
          step.definition != nullptr ? std::max<std::size_t>(step.definition->outputs.size(), 1) : 1;
    }
    // A link that names no port takes the first, wherever its node stands in the file.
    std::ranges::stable_partition(unit.outputs, [&](std::uint32_t i) { return nodes[i].id == "out"; });
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      if (unit.steps[i].definition != nullptr) connect(unit, ids, nodes[i], unit.steps[i]);
    }
    guarded(unit.fault, [&] { read_graph_settings(unit, ids); });
    StepSorter(unit).run();
    unit.is_faulty = std::ranges::any_of(unit.steps, [](const Step& step) { return step.fault.has_value(); });
    open_.pop_back();
  }

 private:
  using Ids = std::unordered_map<std::string_view, std::uint32_t>;

  void define_step(Unit& unit, std::uint32_t index) {
    const Node& node = unit.graph.nodes[index];
    Step& step = unit.steps[index];
    if (!node.type.starts_with('_')) step.type = find_definition(loaded_.definitions, node.type);
    if (step.type == nullptr) {
      refuse(codes::graph_unknown_node, "there is no such type of node{}",
             may_suggest() ? suggest_type(node.type) : "");
    }
    const Role role = step.type->role;
    guarded(step.fault, [&] { read_settings(node, step); });
    if (role == Role::expression) {
      Definition own;
      parse_formula(required_text(node, "formula"), loaded_.definitions, Author::user, own);
      step.own = std::make_unique<Definition>(std::move(own));
    } else if (role == Role::subgraph || role == Role::repeat) {
      step.body = &subgraph(unit, required_text(node, "file"));
      step.own = std::make_unique<Definition>(definition_for_body(*step.body, role == Role::repeat));
    }
    step.definition = step.own ? step.own.get() : step.type;
    step.inputs.resize(step.definition->inputs.size());

    if (role == Role::static_switch) add_switch(node, step.settings.name);
    const bool is_port = role == Role::subgraph_input || role == Role::subgraph_output;
    if (is_port && unit.graph.kind != Kind::subgraph) refuse(codes::graph_stage, "it belongs in a subgraph");
    if (role == Role::sink && unit.graph.kind == Kind::subgraph)
      refuse(codes::graph_stage, "a subgraph gives its results through subgraph_output nodes alone");
    step.argument = static_cast<std::uint32_t>(unit.inputs.size());
    if (is_port) (role == Role::subgraph_input ? unit.inputs : unit.outputs).push_back(index);
  }

  bool may_suggest() { return suggestions_++ < max_suggestions; }

  [[nodiscard]] std::string suggest_type(const std::string& wrong) const {
    const Definition* aliased = find_by_alias(loaded_.definitions, wrong);
    return aliased != nullptr ? fmt::format("; did you mean '{}'?", aliased->text.name)
                              : suggest(wrong, public_node_names(loaded_.definitions));
  }

  static const std::string& required_text(const Node& node, std::string_view name) {
    const Property* setting = setting_of(node.settings, name, Property::Form::text);
    if (setting == nullptr || setting->text.empty())
      refuse(codes::graph_setting, "it needs the setting '{}'", name);
    return setting->text;
  }

  void add_switch(const Node& node, const std::string& name) {
    const Property* setting = setting_of(node.settings, "default", Property::Form::boolean);
    const bool on = setting != nullptr && setting->numbers[0] != 0;
    if (loaded_.switches.emplace(name, on).first->second != on)
      refuse(codes::graph_setting, "another node gives the switch '{}' the other default", name);
  }

  const Unit& subgraph(Unit& user, std::string name) {
    // A graph saved on Windows works elsewhere.
    std::ranges::replace(name, '\\', '/');
    std::vector<fs::path> folders{user.file.parent_path()};
    folders.insert(folders.end(), options_.include_dirs.begin(), options_.include_dirs.end());
    for (const fs::path& folder : folders) {
      const Unit* found = unit_at(platform::joined_as_on_disk(folder, utf8_path(name)));
      if (found == nullptr) continue;
      if (found->depth == max_subgraph_depth)
        refuse(codes::graph_limit, "subgraphs may nest {} deep", max_subgraph_depth);
      user.depth = std::max(user.depth, found->depth + 1);
      return *found;
    }
    refuse(codes::graph_subgraph, "there is no subgraph '{}' beside this graph or in an include folder",
           name);
  }

  /// Null if there is no such file.
  const Unit* unit_at(const fs::path& file) {
    const fs::path key = platform::normal_path(file);
    if (std::ranges::count(open_, key) != 0)
      refuse(codes::graph_cycle, "the subgraph '{}' contains itself", to_utf8(file));
    if (std::ssize(open_) > max_subgraph_depth)
      refuse(codes::graph_limit, "subgraphs may nest {} deep", max_subgraph_depth);
    if (!files_.contains(key) && files_.size() == max_subgraph_files)
      refuse(codes::graph_limit, "a graph may look for {} subgraph files", max_subgraph_files);
    const auto [entry, is_new] = files_.try_emplace(key);
    Attempt& attempt = entry->second;
    if (is_new) guarded(attempt.fault, [&] { attempt.unit = read_unit(file); });
    if (attempt.fault) throw Refusal{*attempt.fault};
    return attempt.unit;
  }

  const Unit* read_unit(const fs::path& file) {
    Result<std::string> text = options_.read_file ? options_.read_file(file) : read_file(file);
    if (!text && !text.error().empty() && has_code(text.error(), codes::file_missing)) return nullptr;
    Result<Graph> graph = text.and_then([&](const std::string& bytes) { return parse(bytes, file); });
    if (!graph) {
      const Diagnostic cause =
          graph.error().empty() ? Diagnostic{.message = "it cannot be read"} : graph.error().front();
      refuse(codes::graph_subgraph, "in {}{}, {}", to_utf8(file),
             cause.line != 0 ? fmt::format(":{}", cause.line) : "", cause.message);
    }
    if (graph->kind != Kind::subgraph)
      refuse(codes::graph_subgraph, R"('{}' needs "kind": "subgraph")", to_utf8(file));
    Unit& unit = *loaded_.subgraphs.emplace_back(std::make_unique<Unit>(Unit{file, std::move(*graph)}));
    resolve(unit);
    return &unit;
  }

  void connect(const Unit& unit, const Ids& ids, const Node& node, Step& step) {
    guarded(step.fault, [&] { read_values(node, step); });
    for (std::size_t i = 0; i < step.inputs.size(); ++i) {
      const Property* input = find(node.inputs, step.definition->inputs[i].name);
      if (input != nullptr && input->form == Property::Form::text)
        guarded(step.fault, [&] { step.inputs[i] = link(unit, ids, *input); });
    }
  }

  InputSource link(const Unit& unit, const Ids& ids, const Property& input) {
    const std::string_view text = input.text;
    const std::string_view id = text.substr(0, text.find('.'));
    std::vector<std::string> names;
    const auto found = ids.find(id);
    if (found == ids.end()) {
      if (may_suggest()) {
        for (const Node& node : unit.graph.nodes) names.push_back(node.id);
      }
      refuse(codes::graph_unknown_node, "the input '{}' is linked to '{}', and no node has that id{}",
             input.name, id, suggest(id, names));
    }
    const Step& source = unit.steps[found->second];
    // That node has a fault of its own.
    if (source.definition == nullptr || (source.body != nullptr && source.body->is_faulty))
      return {found->second};
    const std::string_view name = text.substr(std::min(id.size() + 1, text.size()));
    const std::vector<OutputPort>& outputs = source.definition->outputs;
    for (std::uint32_t i = 0; has_outputs(source) && i < outputs.size(); ++i) {
      if (name.empty() || outputs[i].name == name) return {found->second, i};
      names.push_back(outputs[i].name);
    }
    refuse(codes::graph_unknown_port, "the input '{}' is linked to '{}', and that node has no such output{}",
           input.name, text, suggest(name, names));
  }

  static void read_graph_settings(Unit& unit, const Ids& ids) {
    using enum Property::Form;
    const std::vector<Property>& settings = unit.graph.settings;
    if (const Property* tweakable = setting_of(settings, "tweakable", boolean))
      unit.tweakable = tweakable->numbers[0] != 0;
    if (const Property* list = setting_of(settings, "thumbnails", text)) {
      unit.thumbnails.emplace();
      for (const std::string_view id : split(list->text, '.'))
        unit.thumbnails->push_back(ids.contains(id) ? ids.at(id) : InputSource::no_link);
    }
    const bool writes_image = std::ranges::count(unit.graph.nodes, "imagewrite", &Node::type) != 0;
    unit.workgroup = {writes_image ? 8U : 64U, writes_image ? 8U : 1U, 1};
    if (const Property* size = setting_of(settings, "workgroup", numbers)) {
      if (size->numbers.size() > 3)
        refuse(codes::graph_setting, "the setting 'workgroup' takes up to three numbers");
      for (std::size_t i = 0; i < 3; ++i)
        unit.workgroup[i] = i < size->numbers.size() ? whole_number(*size, i, 1, max_workgroup_side) : 1;
    }
    if (const Property* set = setting_of(settings, "set", numbers))
      unit.set = whole_number(*set, 0, 0, max_set);
    static_cast<void>(setting_of(settings, "preview", text));
    check_setting_names(settings, {"set", "workgroup", "preview", "tweakable", "thumbnails"});
  }

  struct Attempt {
    const Unit* unit = nullptr;
    std::optional<Diagnostic> fault;
  };

  Loaded& loaded_;
  const CompileOptions& options_;
  std::map<fs::path, Attempt> files_;
  std::vector<fs::path> open_;
  int suggestions_ = 0;
};

}  // namespace

void load(Loaded& loaded, const CompileOptions& options) {
  GraphLoader(loaded, options).resolve(loaded.root);
}

}  // namespace kiln::graph
