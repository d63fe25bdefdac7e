// A studio with no farm: it bakes and renders in this process.

#ifndef EYEBAKE_TESTS_SUPPORT_STUDIO_LOCAL_STUDIO_H_
#define EYEBAKE_TESTS_SUPPORT_STUDIO_LOCAL_STUDIO_H_

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "client/reel/studio.h"
#include "client/roster/roster.h"
#include "worker/film/render_film.h"

namespace eyebake {

class LocalStudio : public Studio {
 public:
  explicit LocalStudio(std::filesystem::path roster)
      : roster_(std::move(roster)) {}

  absl::StatusOr<std::vector<CastMember>> Cast(
      std::span<const std::string> types) override;
  absl::Status Render(const FilmScene& scene,
                      std::span<const FilmScript> scripts,
                      const PictureSink& on_picture) override;

  // What RenderFilm needs beside the script.
  std::vector<CastModels> ModelsOf(const FilmScript& script) const;

 private:
  // Adds the unit to `cast`, and then its turret.
  absl::Status Bake(const Roster& roster, const std::string& name,
                    std::optional<float> seat, std::vector<CastMember>& cast);

  std::filesystem::path roster_;
  std::map<std::string, CastModels> models_;
};

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_SUPPORT_STUDIO_LOCAL_STUDIO_H_
