#pragma once

namespace kiln::scene {

/// Applies the difference between `before` and `after` to `map`.
template <class Map>
void repeat_changes(const Map& before, const Map& after, Map& map) {
  for (const auto& [name, value] : before) {
    if (!after.contains(name)) map.erase(name);
  }
  for (const auto& [name, value] : after) {
    if (const auto old = before.find(name); old == before.end() || old->second != value) map[name] = value;
  }
}

}  // namespace kiln::scene
