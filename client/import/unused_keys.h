// Finds the keys of a roster entry that its other keys make idle.

#ifndef EYEBAKE_CLIENT_IMPORT_UNUSED_KEYS_H_
#define EYEBAKE_CLIENT_IMPORT_UNUSED_KEYS_H_

#include "client/import/art/art.h"

namespace eyebake {

// Only of the unit's own keys, since defaults serve units of every sort.
void WarnOfUnusedKeys(ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_UNUSED_KEYS_H_
