// A roster's entry as `init` proposes it.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/inspect/guess/turning.h"

namespace eyebake {

struct Draft {
  struct Line {
    std::string key;
    // As TOML; empty if `path` is the value.
    std::string value;
    std::filesystem::path path;
    std::string comment;
  };

  void Add(std::string key, std::string value, std::string comment = "");
  void AddPath(std::string key, std::filesystem::path path);
  // `mirror`, `first` and `turn`, and the doubts about them.
  void AddTurning(const Turning& turning);

  // It may yet be unsafe or taken.
  std::string name;
  std::vector<Line> lines;
  std::vector<std::string> doubts;
};

// As a TOML list.
std::string TextList(const std::vector<std::string>& texts);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_DRAFT_H_
