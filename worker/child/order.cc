#include "worker/child/order.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "common/status.h"

namespace eyebake {
namespace {

using Descriptors = std::array<int, 2>;

// The buffers of one ChildOrder and its descriptors.
struct OrderMessage {
  ChildOrder order;
  iovec data{&order, sizeof order};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> control{};
  msghdr header{.msg_iov = &data,
                .msg_iovlen = 1,
                .msg_control = control.data(),
                .msg_controllen = control.size()};
};

}  // namespace

absl::StatusOr<SocketPair> SocketPair::Open() {
  Descriptors ends;
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    return ErrnoStatus("cannot make a socket pair");
  return SocketPair{UniqueFd(ends[0]), UniqueFd(ends[1])};
}

bool SendOrder(int socket, ChildOrder order, int spool, int log) {
  const Descriptors files = {spool, log};
  OrderMessage message{order};
  cmsghdr* rights = CMSG_FIRSTHDR(&message.header);
  *rights = {CMSG_LEN(sizeof files), SOL_SOCKET, SCM_RIGHTS};
  std::memcpy(CMSG_DATA(rights), files.data(), sizeof files);
  return TEMP_FAILURE_RETRY(sendmsg(socket, &message.header, MSG_NOSIGNAL)) > 0;
}

bool AwaitOrder(int socket, int timeout_ms) {
  pollfd watched{socket, POLLIN, 0};
  return poll(&watched, 1, timeout_ms) > 0 &&
         recv(socket, nullptr, 0, MSG_PEEK | MSG_TRUNC) == sizeof(ChildOrder);
}

std::optional<ReceivedOrder> ReceiveOrder(int socket) {
  while (true) {
    OrderMessage message;
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message.header, 0)) <= 0)
      return std::nullopt;
    if (const cmsghdr* rights = CMSG_FIRSTHDR(&message.header)) {
      Descriptors files;
      std::memcpy(files.data(), CMSG_DATA(rights), sizeof files);
      return ReceivedOrder{message.order, UniqueFd(files[0]),
                           UniqueFd(files[1])};
    }
  }
}

}  // namespace eyebake
