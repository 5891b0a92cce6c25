#include "tools/kiln/lsp/workspace/checker.hpp"

#include <algorithm>

namespace kiln::lsp {

Checker::Checker(const MainThread& main, std::function<void()> on_news)
    : on_news_(std::move(on_news)), quick_(main), baker_(main), external_(main) {}

Checker::~Checker() {
  for (const auto& [id, entry] : entries_) entry.cancellation.cancel();
}

void Checker::set_shaders(const std::map<std::string, Wanted>& wanted) {
  std::erase_if(entries_, [&](const auto& known) {
    if (wanted.contains(known.first)) return false;
    known.second.cancellation.cancel();
    return true;
  });
  for (const auto& [id, one] : wanted) {
    Entry& entry = entries_[id];
    const Wanted& before = entry.wanted;
    const bool is_other_variant = one.variant && one.variant != before.variant && !one.shader->is_external();
    if (!before.shader || !before.shader->builds_like(*one.shader) || is_other_variant) entry.mark();
    // What another variant's quick check found is not for this one's to take back.
    if (one.variant != before.variant) {
      for (Problem& problem : entry.findings.problems) problem.is_found_quickly = false;
    }
    entry.wanted = one;
  }
}

void Checker::text_changed(const std::string& key, std::optional<LineEdit> edit) {
  for (auto& [id, entry] : entries_) {
    if (edit) entry.findings.follow_edit(key, *edit);
    if (!entry.wanted.shader->is_external() && entry.may_read(key)) entry.mark();
  }
}

void Checker::disk_changed(const std::string& key, bool is_open) {
  for (auto& [id, entry] : entries_) {
    // Another compiler does not always say what it has read.
    if (entry.wanted.shader->is_external() ? is_open || entry.may_read(key) : !is_open && entry.may_read(key))
      entry.mark();
  }
}

void Checker::start(const Snapshot& files, const std::string& first_id) {
  first_id_ = first_id;
  if (std::ranges::any_of(entries_, [](const auto& entry) { return entry.second.step == Step::changed; }))
    ++round_;
  for (auto& [id, entry] : entries_) {
    if (entry.step == Step::done) entry.findings.round = round_;
  }
  if (const auto first = entries_.find(first_id); first != entries_.end())
    start_first_step(first->second, files);
  for (auto& [id, entry] : entries_) start_first_step(entry, files);
  start_next_bake(files);
}

void Checker::start_next_bake(const Snapshot& files) {
  if (is_baking_) return;
  const auto urgency = [&](const Entry& entry) {
    return entry.wanted.variant ? 1 + static_cast<int>(entry.wanted.shader->id == first_id_) : 0;
  };
  Entry* next = nullptr;
  for (auto& [id, entry] : entries_) {
    if (entry.step <= Step::checking_quickly) return;
    if (entry.step == Step::checked_quickly && (next == nullptr || urgency(entry) > urgency(*next)))
      next = &entry;
  }
  if (next != nullptr) start_bake(*next, files);
}

void Checker::start_first_step(Entry& entry, const Snapshot& files) {
  if (entry.step != Step::changed) return;
  const std::shared_ptr<const ProjectShader> shader = entry.wanted.shader;
  if (shader->is_external() && is_trusted_) return start_bake(entry, files.saved_only());
  if (shader->is_external()) {
    entry.findings = refuse_untrusted(*shader, files);
    entry.step = Step::done;
    return;
  }
  entry.step = entry.wanted.variant ? Step::checking_quickly : Step::checked_quickly;
  if (!entry.wanted.variant) return;
  // An entry is cancelled before it is erased, so one that is not cancelled is still there.
  quick_.run(
      [shader, files, variant = *entry.wanted.variant, cancellation = entry.cancellation] {
        return cancellation.is_cancelled() ? Findings() : check_quickly(*shader, variant, files);
      },
      [this, &entry, cancellation = entry.cancellation](Findings findings) {
        if (!cancellation.is_cancelled()) take_quick_check(entry, std::move(findings));
      });
}

void Checker::take_quick_check(Entry& entry, Findings findings) {
  const std::vector<Problem> gone = entry.findings.take_quick_check(std::move(findings));
  entry.step = Step::checked_quickly;
  // An error in an include would otherwise linger until the last of its shaders has been baked.
  for (auto& [id, other] : entries_) {
    if (&other != &entry && other.step != Step::done) other.findings.drop(gone);
  }
  on_news_();
}

void Checker::start_bake(Entry& entry, const Snapshot& files) {
  const bool is_external = entry.wanted.shader->is_external();
  entry.step = Step::baking;
  is_baking_ |= !is_external;
  (is_external ? external_ : baker_)
      .run(
          [shader = entry.wanted.shader, files, cancellation = entry.cancellation] {
            return cancellation.is_cancelled() ? Findings() : check_by_baking(*shader, files, cancellation);
          },
          [this, &entry, is_external, files, round = round_,
           cancellation = entry.cancellation](Findings findings) {
            is_baking_ &= is_external;
            if (cancellation.is_cancelled()) return on_news_();
            entry.findings.take_bake(std::move(findings), round);
            entry.step = Step::done;
            after_bake(entry, files, round);
          });
}

/// An include may have a thousand shaders, and listing all problems after each would take longer than its
/// bake.
void Checker::after_bake(const Entry& entry, const Snapshot& files, std::uint64_t round) {
  constexpr std::chrono::milliseconds news_interval{250};
  const auto now = std::chrono::steady_clock::now();
  // In a later round, `files` may be outdated.
  const bool goes_on = round == round_ && !entry.wanted.variant && !entry.wanted.shader->is_external() &&
                       now < last_news_ + news_interval;
  if (goes_on) start_next_bake(files);
  if (goes_on && is_baking_) return;
  last_news_ = now;
  on_news_();
}

bool Checker::awaits_first_result(const std::string& id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.step <= Step::checking_quickly;
}

bool Checker::is_checking(const std::string& id) const {
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.step != Step::done;
}

bool Checker::may_read(const std::string& id, const std::string& key) const {
  const auto found = entries_.find(id);
  return found == entries_.end() || found->second.may_read(key);
}

std::vector<const Findings*> Checker::findings() const {
  std::vector<const Findings*> all;
  all.reserve(entries_.size());
  for (const auto& [id, entry] : entries_) all.push_back(&entry.findings);
  return all;
}

}  // namespace kiln::lsp
