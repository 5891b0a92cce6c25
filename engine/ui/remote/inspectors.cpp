#include "engine/ui/remote/inspectors.hpp"

namespace kiln::remote {

void Inspectors::receive() {
  for (const channel::Event& event : channel_.receive()) {
    if (event.kind == channel::Event::Kind::left) forget(event.peer);
    if (event.kind != channel::Event::Kind::message) continue;
    if (std::optional<ToWindow> message = decode_for_window(event.message)) {
      handle(event.peer, std::move(*message));
    } else {
      channel_.drop(event.peer);
    }
  }
  if (!is_chosen_) show(busiest());
}

void Inspectors::handle(channel::Peer peer, ToWindow message) {
  if (auto* introduction = std::get_if<Introduction>(&message))
    members_[peer].introduction = std::move(*introduction);
  if (!members_.contains(peer)) return channel_.drop(peer);
  Member& member = members_[peer];
  if (auto* unsaved = std::get_if<Unsaved>(&message)) member.unsaved = std::move(*unsaved);
  if (const auto* handled = std::get_if<Handled>(&message))
    member.silent_since = handled->inputs < member.inputs_sent ? std::optional(Clock::now()) : std::nullopt;
  if (const auto* copy = std::get_if<Copy>(&message)) {
    ++member.copies;
    handlers_.copy(*copy);
  }
  if (const auto* request = std::get_if<OpenInEditor>(&message)) handlers_.open_in_editor(*request);

  if (peer != shown_) return;
  if (auto* frame = std::get_if<Frame>(&message)) frame_ = std::move(*frame);
  if (auto* texture = std::get_if<Texture>(&message)) textures_[texture->id] = std::move(texture->picture);
  closed_ |= std::holds_alternative<Close>(message);
}

void Inspectors::forget(channel::Peer peer) {
  if (const auto gone = members_.extract(peer)) handlers_.keep(gone.mapped().unsaved);
  if (peer == shown_) is_chosen_ = false;
}

channel::Peer Inspectors::busiest() const {
  channel::Peer best = 0;
  auto most = Introduction::Work::none;
  for (const auto& [peer, member] : members_) {
    if (member.introduction.work < most) continue;
    best = peer;
    most = member.introduction.work;
  }
  return best;
}

void Inspectors::choose(channel::Peer peer) {
  if (!members_.contains(peer)) return;
  show(peer);
  is_chosen_ = true;
}

void Inspectors::show(channel::Peer peer) {
  if (peer == shown_) return;
  channel_.send(std::exchange(shown_, peer), encode(Display{}));
  channel_.send(shown_, encode(display_));
  frame_ = {};
  textures_.clear();
}

void Inspectors::set_display(const Display& display) {
  if (std::exchange(display_, display) != display) channel_.send(shown_, encode(display));
}

void Inspectors::send(Input input) {
  if (shown_ == 0) return;
  Member& member = members_[shown_];
  // A click in a device that has done nothing yet says nothing of which one the user wants.
  is_chosen_ |= input.kind == Input::Kind::press && member.introduction.work != Introduction::Work::none;
  input.copies = member.copies;
  if (!channel_.send(shown_, encode(std::move(input)))) return;
  ++member.inputs_sent;
  if (!member.silent_since) member.silent_since = Clock::now();
}

void Inspectors::keep_unsaved() {
  for (auto& [peer, member] : members_) handlers_.keep(std::exchange(member.unsaved, {}));
}

}  // namespace kiln::remote
