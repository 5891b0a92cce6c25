// One of the host's buffers as a table. It scrolls by rows and not by pixels, which a float could not count.
#include <algorithm>
#include <cmath>

#include <kiln/member_values.hpp>

#include "panels.hpp"
#include "widgets.hpp"

namespace kiln::inspector {
namespace {

/// ImGui 1.86 allows 64 columns.
constexpr std::size_t most_columns = 63;

/// Rows of equal bytes, and what is in each.
struct BufferTable {
  std::uint64_t start = 0;
  std::uint64_t stride = 0;
  std::uint64_t rows = 1;
  std::vector<Leaf> columns;
};

BufferTable table_of(const InspectorHost::Buffer& buffer, const std::string& array) {
  BufferTable table;
  for (const Member& member : buffer.members) {
    if (array.empty() && member.array.empty()) {
      list_leaves(member, {member.name, &member, member.offset}, 0, most_columns, table.columns);
      table.stride = std::max<std::uint64_t>(table.stride, member.offset + member.size);
    } else if (member.name == array && !member.array.empty()) {
      const ArrayDimension& outer = member.array[0];
      table = {member.offset, std::max(outer.stride, 1U)};
      table.rows = outer.length != 0 ? outer.length
                                     : (buffer.size - std::min(table.start, buffer.size)) / table.stride;
      list_leaves(member, {member.members.empty() ? array : "", &member, 0}, 1, most_columns, table.columns);
    }
  }
  return table;
}

void draw_cells(const BufferTable& table, std::uint64_t number, std::span<const std::byte> bytes) {
  ImGui::TableNextRow();
  ImGui::TableNextColumn();
  ImGui::TextDisabled("%s", std::to_string(number).c_str());
  for (const Leaf& column : table.columns) {
    if (!ImGui::TableNextColumn()) continue;
    const std::vector<double> value = read_member({column.member, column.offset}, bytes);
    const bool is_bad =
        std::ranges::any_of(value, [](double component) { return !std::isfinite(component); });
    ImGui::TextColored(ImColor(is_bad ? error_colour : ImGui::GetColorU32(ImGuiCol_Text)), "%s",
                       format_numbers(value, column.member->type.base != BaseType::floating).c_str());
  }
}

void draw_rows(const InspectorHost& host, const InspectorHost::Buffer& buffer, const BufferTable& table,
               std::uint64_t& first) {
  const ImGuiStyle& style = ImGui::GetStyle();
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const float fitting =
      (room.y - style.ScrollbarSize) / (ImGui::GetTextLineHeight() + 2 * style.CellPadding.y) - 1;
  const std::uint64_t count = std::min(static_cast<std::uint64_t>(std::max(fitting, 1.0F)), table.rows);
  const std::uint64_t last = table.rows - count;
  if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && !ImGui::GetIO().KeyShift)
    first =
        static_cast<std::uint64_t>(std::max(static_cast<double>(first) - 3 * ImGui::GetIO().MouseWheel, 0.0));
  first = std::min(first, last);

  std::vector<std::byte> bytes(std::min(
      count * table.stride, buffer.size - std::min(table.start + first * table.stride, buffer.size)));
  if (!host.read_buffer(buffer, table.start + first * table.stride, bytes)) bytes.clear();

  constexpr ImGuiTableFlags flags = ImGuiTableFlags_RowBg | ImGuiTableFlags_BordersInnerV |
                                    ImGuiTableFlags_ScrollX | ImGuiTableFlags_NoSavedSettings;
  const float bar = ems(1);
  if (ImGui::BeginTable("rows", static_cast<int>(table.columns.size()) + 1, flags,
                        {room.x - bar - style.ItemSpacing.x, room.y})) {
    // Widths that followed the values would never hold still.
    const float digit = ImGui::CalcTextSize("0000000000").x / 10;
    ImGui::TableSetupScrollFreeze(1, 0);
    ImGui::TableSetupColumn("", ImGuiTableColumnFlags_WidthFixed,
                            digit * static_cast<float>(std::to_string(table.rows).size()));
    for (const Leaf& column : table.columns) {
      const std::size_t digits = std::max(longest_numbers(column.member->type), column.path.size());
      ImGui::TableSetupColumn(column.path.c_str(), ImGuiTableColumnFlags_WidthFixed,
                              digit * static_cast<float>(digits));
    }
    ImGui::TableHeadersRow();
    for (std::uint64_t at = 0; at < count; ++at)
      draw_cells(table, first + at,
                 std::span(bytes).subspan(std::min<std::size_t>(at * table.stride, bytes.size())));
    ImGui::EndTable();
  }
  if (last == 0) return;
  ImGui::SameLine();
  const std::uint64_t zero = 0;
  std::uint64_t from_end = last - first;
  if (ImGui::VSliderScalar("##scroll", {bar, room.y}, ImGuiDataType_U64, &from_end, &zero, &last, " "))
    first = last - from_end;
}

}  // namespace

void draw_buffers(const View& view) {
  const std::vector<InspectorHost::Buffer>& buffers = view.host.buffers;
  if (buffers.empty()) return remark("No storage buffers.");
  BuffersState& state = view.memory.buffers;

  // Each array is a table, and a buffer's other members make one more.
  std::vector<std::string> titles;
  std::vector<std::pair<const InspectorHost::Buffer*, std::string>> tables;
  for (const InspectorHost::Buffer& buffer : buffers) {
    for (const Member& member : buffer.members) {
      const std::pair table(&buffer, member.array.empty() ? "" : member.name);
      if (std::ranges::count(tables, table) != 0) continue;
      tables.push_back(table);
      titles.push_back(table.second.empty() ? buffer.name : buffer.name + '.' + member.name);
    }
  }
  if (tables.empty()) return remark("No members.");
  auto chosen =
      static_cast<std::size_t>(std::ranges::find(titles, state.title) - titles.begin()) % titles.size();
  choose("##buffer", titles, chosen, -ems(16));
  state.title = titles[chosen];

  const BufferTable table = table_of(*tables[chosen].first, tables[chosen].second);
  ImGui::SameLine();
  ImGui::SetNextItemWidth(ems(7));
  ImGui::InputScalar("##row", ImGuiDataType_U64, &state.first_row);
  tip("Go to a row");
  ImGui::SameLine();
  ImGui::TextDisabled("of %s", std::to_string(table.rows).c_str());
  const CodeFont font(view.host.code_font);
  draw_rows(view.host, *tables[chosen].first, table, state.first_row);
}

}  // namespace kiln::inspector
