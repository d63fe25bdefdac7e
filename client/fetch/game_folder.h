// Keeps what earlier bakes put into the game's files.

#ifndef EYEBAKE_CLIENT_FETCH_GAME_FOLDER_H_
#define EYEBAKE_CLIENT_FETCH_GAME_FOLDER_H_

#include "client/fetch/delivery.h"
#include "proto/forward.h"

namespace eyebake {

// A file that holds many images gets back those that other units, which the
// batch does not have, rewrote before. False if the delivery has failed where
// the folder holds a result.
absl::StatusOr<bool> MergeGame(Delivery& delivery, const v1::Origin& origin,
                               const OutFolder& out, Drafts& drafts);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_GAME_FOLDER_H_
