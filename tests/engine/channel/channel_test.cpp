#include "engine/channel/channel.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <utility>

#include <gtest/gtest.h>
#include <uv.h>

#include <kiln/utf8_path.hpp>

#include "tests/support/results.hpp"

namespace kiln::test {
namespace {

using namespace channel;
using namespace std::string_literals;
using Kind = Event::Kind;

/// One end of a channel, which a test can wait on.
class End {
 public:
  End() : channel(must(Channel::listen([this] { wake(); }))) {}
  explicit End(const std::string& name) : channel(must(Channel::connect(name, [this] { wake(); }))) {}

  Event next() {
    while (events_.empty()) {
      std::unique_lock lock(mutex_);
      if (!news_.wait_for(lock, std::chrono::minutes(1), [&] { return std::exchange(woken_, false); }))
        throw std::runtime_error("no event came");
      lock.unlock();
      for (Event& event : channel->receive()) events_.push_back(std::move(event));
    }
    Event event = std::move(events_.front());
    events_.pop_front();
    return event;
  }

 private:
  void wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    news_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable news_;
  bool woken_ = false;
  std::deque<Event> events_;

 public:
  std::unique_ptr<Channel> channel;
};

/// A peer that writes any bytes, and never reads.
class RawPeer {
 public:
  explicit RawPeer(const std::string& name) {
    uv_loop_init(&loop_);
    uv_pipe_init(&loop_, &pipe_, 0);
    uv_connect_t request;
    uv_pipe_connect(&request, &pipe_, name.c_str(), [](uv_connect_t*, int status) { EXPECT_EQ(status, 0); });
    uv_run(&loop_, UV_RUN_DEFAULT);
  }
  ~RawPeer() {
    uv_close(reinterpret_cast<uv_handle_t*>(&pipe_), nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
    uv_loop_close(&loop_);
  }

  void write(std::string bytes) {
    uv_write_t request;
    const uv_buf_t buffer = uv_buf_init(bytes.data(), static_cast<unsigned>(bytes.size()));
    uv_write(&request, reinterpret_cast<uv_stream_t*>(&pipe_), &buffer, 1, nullptr);
    uv_run(&loop_, UV_RUN_DEFAULT);
  }

 private:
  uv_loop_t loop_{};
  uv_pipe_t pipe_{};
};

const std::string two_messages = "\3\0\0\0abc\0\0\0\0"s;

TEST(Framing, PutsTheLengthInFront) { EXPECT_EQ(framed("abc") + framed(""), two_messages); }

TEST(Framing, GivesTheSameMessagesWhereverTheStreamIsCut) {
  for (std::size_t cut = 0; cut <= two_messages.size(); ++cut) {
    MessageSplitter splitter;
    std::vector<std::string> messages;
    EXPECT_TRUE(splitter.feed(two_messages.substr(0, cut), messages));
    EXPECT_EQ(messages.size(), (cut >= 7 ? 1U : 0U) + (cut == 11 ? 1U : 0U));
    EXPECT_TRUE(splitter.feed(two_messages.substr(cut), messages));
    EXPECT_EQ(messages, (std::vector{"abc"s, ""s}));
  }
}

TEST(Framing, RefusesALengthPast64MiB) {
  std::vector<std::string> messages;
  EXPECT_TRUE(MessageSplitter().feed("\0\0\0\4"s, messages));
  EXPECT_FALSE(MessageSplitter().feed("\1\0\0\4"s, messages));
}

TEST(LocalChannel, CarriesMessagesBothWaysInOrder) {
  End server;
  End client(server.channel->name());
  ASSERT_EQ(client.next(), (Event{Kind::joined, 1}));
  ASSERT_EQ(server.next(), (Event{Kind::joined, 1}));
  const std::vector messages{"first"s, std::string(3 << 20, 'x'), ""s, "a\0b"s};
  for (const std::string& message : messages) EXPECT_TRUE(client.channel->send(1, message));
  for (const std::string& message : messages)
    EXPECT_TRUE(server.next() == (Event{Kind::message, 1, message}));
  server.channel->send(1, "answer");
  EXPECT_EQ(client.next().message, "answer");
}

TEST(LocalChannel, TellsPeersApart) {
  End server;
  End first(server.channel->name());
  ASSERT_EQ(server.next().peer, 1U);
  End second(server.channel->name());
  ASSERT_EQ(server.next().peer, 2U);
  server.channel->send(2, "two");
  server.channel->send(1, "one");
  for (auto [end, message] : {std::pair(&first, "one"), std::pair(&second, "two")}) {
    EXPECT_EQ(end->next().kind, Kind::joined);
    EXPECT_EQ(end->next().message, message);
  }
}

TEST(LocalChannel, DeliversWhatWasSentJustBeforeTheEnd) {
  End server;
  End client(server.channel->name());
  ASSERT_EQ(client.next().kind, Kind::joined);
  client.channel->send(1, "last words");
  client.channel.reset();
  EXPECT_EQ(server.next().kind, Kind::joined);
  EXPECT_EQ(server.next().message, "last words");
  EXPECT_EQ(server.next().kind, Kind::left);
}

TEST(LocalChannel, LeavesAtOnceWhereNothingListens) {
  const std::string name = End().channel->name();
  End client(name);
  EXPECT_EQ(client.next(), (Event{Kind::left, 1}));
  EXPECT_FALSE(client.channel->send(1, "anyone?"));
}

TEST(LocalChannel, NeverDeliversAMessageThatWasCutShort) {
  End server;
  RawPeer(server.channel->name()).write(framed("whole") + framed("cut short").substr(0, 8));
  EXPECT_EQ(server.next().kind, Kind::joined);
  EXPECT_EQ(server.next().message, "whole");
  EXPECT_EQ(server.next().kind, Kind::left);
}

TEST(LocalChannel, DropsAPeerThatAnnouncesAnOversizedMessage) {
  End server;
  RawPeer peer(server.channel->name());
  peer.write("\xFF\xFF\xFF\xFF");
  EXPECT_EQ(server.next().kind, Kind::joined);
  EXPECT_EQ(server.next().kind, Kind::left);
}

TEST(LocalChannel, RefusesToSendAnOversizedMessageAndGoesOn) {
  End server;
  End client(server.channel->name());
  ASSERT_EQ(server.next().kind, Kind::joined);
  EXPECT_FALSE(server.channel->send(1, std::string(max_message_size + 1, 'x')));
  EXPECT_TRUE(server.channel->send(1, "short"));
  EXPECT_EQ(client.next().kind, Kind::joined);
  EXPECT_EQ(client.next().message, "short");
}

TEST(LocalChannel, DropsAPeerThatNeverReadsInsteadOfWaitingForIt) {
  End server;
  const RawPeer peer(server.channel->name());
  ASSERT_EQ(server.next().kind, Kind::joined);
  const std::string message(max_backlog / 16, 'x');
  int sent = 0;
  while (sent < 20 && server.channel->send(1, message)) ++sent;
  EXPECT_EQ(sent, 15);
  EXPECT_EQ(server.next().kind, Kind::left);
}

// With SIGPIPE at its default, a signal would end the test.
TEST(LocalChannel, SurvivesWritingToPeersThatHaveGone) {
  End server;
  const std::string message(1 << 20, 'x');
  for (Peer peer = 1; peer <= 20; ++peer) {
    {
      const RawPeer leaving(server.channel->name());
      ASSERT_EQ(server.next(), (Event{Kind::joined, peer}));
      server.channel->send(peer, message);
    }
    server.channel->send(peer, message);
    EXPECT_EQ(server.next(), (Event{Kind::left, peer}));
  }
}

#ifndef _WIN32
TEST(LocalChannel, ListensInAFolderThatOnlyItsUserCanEnterAndRemovesIt) {
  End server;
  const std::filesystem::path folder = utf8_path(server.channel->name()).parent_path();
  EXPECT_EQ(status(folder).permissions(), std::filesystem::perms::owner_all);
  server.channel.reset();
  EXPECT_FALSE(exists(folder));
}
#endif

}  // namespace
}  // namespace kiln::test
