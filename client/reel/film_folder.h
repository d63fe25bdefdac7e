// A film's files, which go into OUT together.

#ifndef EYEBAKE_CLIENT_REEL_FILM_FOLDER_H_
#define EYEBAKE_CLIENT_REEL_FILM_FOLDER_H_

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/out/out_folder.h"

namespace eyebake {

// OUT is locked only for moments, since a film may take hours. Aborted means
// that a file is in the way.
class FilmFolder {
 public:
  // Refuses now what would keep `files` from being written in the end.
  static absl::StatusOr<FilmFolder> Open(OutOptions options,
                                         std::span<const std::string> files);

  // Where to write the file.
  std::filesystem::path Draft(const std::string& file);
  absl::Status Write(const std::string& file, std::string_view bytes);
  // Drops the pictures and the sound, of a film that has failed.
  void DropVideo();

  bool had_film() const { return had_film_; }

  // Also removes the last frames of a longer film, and its sound.
  absl::Status Commit();

 private:
  FilmFolder(OutOptions options, Drafts drafts, bool had_film)
      : options_(std::move(options)),
        drafts_(std::move(drafts)),
        had_film_(had_film) {}

  OutOptions options_;
  Drafts drafts_;
  bool had_film_;
  std::map<std::string, std::filesystem::path> written_;
};

inline constexpr char kVideoFile[] = "reel.mp4";
// The sound that goes with the frames.
inline constexpr char kSoundFile[] = "reel.wav";
inline constexpr char kFramesFolder[] = "frames";

// "frames/000012.png".
std::string FrameFile(int frame);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_FILM_FOLDER_H_
