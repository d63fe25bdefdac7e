#include "worker/film/render_film.h"

#include <cmath>
#include <numbers>

#include "common/png.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

constexpr int kSide = 128;
constexpr Rgba kMagenta = {255, 0, 255, 255};

// A ball of radius 50 about the origin. Its forward half is magenta and its
// rear half blue.
Mesh Ball(int rings = 48) {
  Mesh mesh{.texture = Image<Rgba>(64, 1, {0, 0, 255, 255})};
  mesh.texture.Paste(Image<Rgba>(32, 1, kMagenta), 0, 0);
  for (int i = 0; i <= rings; ++i) {
    for (int j = 0; j <= rings; ++j) {
      const Degrees down(180.0 * i / rings);
      const Degrees round(360.0 * j / rings);
      const glm::vec3 normal(Sin(down) * Sin(round), Cos(down),
                             Sin(down) * Cos(round));
      mesh.vertices.push_back(
          {50.0f * normal, normal, {down.value() / 180, 0}});
      if (i == rings || j == rings) continue;
      const uint32_t here = i * (rings + 1) + j;
      const uint32_t next = here + rings + 1;
      mesh.indices.insert(mesh.indices.end(),
                          {here, next, next + 1, here, next + 1, here + 1});
    }
  }
  return mesh;
}

bool IsMagenta(Rgba p) { return p.g < 40 && p.r > 120 && p.b > 120; }
bool IsBlue(Rgba p) { return p.g < 40 && p.r < 40 && p.b > 120; }

class Renderer : public testing::Test {
 protected:
  absl::Status Run() {
    pictures_.clear();
    return RenderFilm(script_, scene_, cast_, [&](const Image<Rgba>& picture) {
      pictures_.push_back(picture);
      return absl::OkStatus();
    });
  }
  Image<Rgba> Draw() {
    EXPECT_OK(Run());
    return pictures_.at(0);
  }
  Rgba Middle() { return Draw()(kSide / 2, kSide / 2); }
  int64_t Count(bool (*holds)(Rgba)) {
    const Image<Rgba> picture = Draw();
    return std::ranges::count_if(picture.pixels(), holds);
  }
  // It runs east along y = -200, and is 150 high and 100 wide.
  void AddRidge() {
    Image<uint8_t> heights(1, 25);
    heights(0, 16) = 255;
    scene_.ground = {.heights_png = EncodePng(heights),
                     .area = {{-625, -625}, {625, 625}},
                     .high = 150};
  }
  FilmPicture& picture() { return script_.pictures[0]; }
  FilmActor& actor() { return picture().actors[0]; }

  // The ball faces a camera 400 south of it. The focal length is 64 pixels.
  std::vector<CastModels> cast_ = {{.poses = {{Ball()}}}};
  FilmScript script_{.width = kSide,
                     .height = kSide,
                     .cast = {"ball"},
                     .pictures = {{.camera = {{0, -400, 80}, {0, 0, 80}, 90},
                                   .actors = {{.unit = 0,
                                               .position = {0, 0, 80},
                                               .heading = 180,
                                               .size = 50}}}}};
  FilmScene scene_;
  std::vector<Image<Rgba>> pictures_;
};

TEST_F(Renderer, DrawsABallAtItsTrueSizeNearAndFar) {
  for (const float distance : {100, 200, 400}) {
    picture().camera.position.y = -distance;
    const double radius = 64 * std::tan(std::asin(50 / distance));
    const double rim = 2 * std::numbers::pi * radius;
    EXPECT_NEAR(Count([](Rgba p) { return p.g < 40; }), rim * radius / 2, rim);
  }
}

TEST_F(Renderer, PutsEastOnTheRightAndUpAtTheTop) {
  actor().position += glm::vec3(200, 0, 100);
  EXPECT_TRUE(IsMagenta(Draw()(64 + 32, 64 - 16)));
}

TEST_F(Renderer, TurnsAModelByItsHeadingButAReliefToTheCamera) {
  EXPECT_TRUE(IsMagenta(Middle()));
  actor().heading = 90;
  EXPECT_TRUE(IsMagenta(Draw()(68, 64)));
  EXPECT_TRUE(IsBlue(Draw()(59, 64)));
  cast_[0].poses[0].relief = true;
  EXPECT_EQ(Count(IsBlue), 0);
}

TEST_F(Renderer, HidesWhatIsBehindAnotherModelOrUnderTheGround) {
  picture().actors.push_back({.unit = 0, .position = {0, -150, 80}});
  EXPECT_EQ(Count(IsMagenta), 0);
  picture().actors = {{.unit = 0, .position = {0, 0, -51}, .heading = 180}};
  EXPECT_EQ(Count(IsMagenta), 0);
}

TEST_F(Renderer, BlendsEdges) {
  picture().camera.position.y = -100;
  const Image<Rgba> with = Draw();
  picture().actors.clear();
  const Image<Rgba> sky = Draw();
  int blended = 0;
  for (int y = 0; y < 50; ++y) {
    for (int x = 0; x < kSide; ++x) {
      blended += with(x, y).g > 20 && with(x, y).g < sky(x, y).g - 20;
    }
  }
  EXPECT_GT(blended, 30);
}

TEST_F(Renderer, PaintsTheMaskAndMarkersInTheTeamsColour) {
  const auto is_red = [](Rgba p) { return p.r > 100 && p.g < 40 && p.b < 40; };
  actor().team = {255, 0, 0, 255};
  cast_[0].poses[0].mesh.team = Image<uint8_t>(64, 1, 255);
  EXPECT_TRUE(is_red(Middle()));
  actor().unit = FilmActor::kMarker;
  EXPECT_GT(Count(is_red), 30);
}

TEST_F(Renderer, LetsASoundPoseStandInForOneThatFailed) {
  cast_[0].poses.emplace_back();
  actor().pose = 1;
  EXPECT_TRUE(IsMagenta(Middle()));
}

TEST_F(Renderer, CastsAShadowAwayFromTheSun) {
  picture().camera = {{0, -1, 400}, {0, 0, 0}, 90};
  const Image<Rgba> with = Draw();
  picture().actors.clear();
  const Image<Rgba> bare = Draw();
  // The sun is in the south-west.
  EXPECT_LT(with(79, 51).r, 0.7 * bare(79, 51).r);
  EXPECT_EQ(with(49, 77), bare(49, 77));
}

TEST_F(Renderer, ShowsEveryEffectAndFadesAnExplosionAway) {
  using enum FilmEffect::Kind;
  picture().actors.clear();
  const Image<Rgba> bare = Draw();
  for (int number = 0; number < static_cast<int>(kSprite); ++number) {
    const auto kind = static_cast<FilmEffect::Kind>(number);
    picture().effects = {{kind, {0, 0, 40}, {200, 0, 40}, 50, 0.2f, kMagenta}};
    EXPECT_FALSE(Draw() == bare) << number;
  }
  picture().effects[0].kind = kExplosion;
  picture().effects[0].age = 1;
  EXPECT_TRUE(Draw() == bare);
}

TEST_F(Renderer, LaysTheMapOnItsAreaWithNorthUp) {
  Image<Rgba> map(64, 64, {0, 0, 255, 255});
  map.Paste(Image<Rgba>(32, 32, kMagenta), 32, 0);
  scene_.ground = {.color_png = EncodePng(map),
                   .area = {{1000, -400}, {1800, 400}}};
  picture() = {.camera = {{1400, -0.01f, 400}, {1400, 0, 0}, 90}};
  const Image<Rgba> picture = Draw();
  EXPECT_TRUE(IsMagenta(picture(70, 58)));
  for (const auto [x, y] : {std::array{58, 58}, {58, 70}, {70, 70}}) {
    EXPECT_TRUE(IsBlue(picture(x, y)));
  }
}

TEST_F(Renderer, GivesAPlainMapGrainUnlessItIsToldNotTo) {
  scene_.ground = {
      .color_png = EncodePng(Image<Rgba>(4, 4, {120, 100, 80, 255})),
      .area = {{-2000, -2000}, {2000, 2000}}};
  picture().actors.clear();
  const auto roughness = [&] {
    const Image<Rgba> picture = Draw();
    int sum = 0;
    for (int x = 1; x < kSide; ++x)
      sum += std::abs(picture(x, 120).r - picture(x - 1, 120).r);
    return sum;
  };
  EXPECT_GT(roughness(), 2 * kSide);
  scene_.ground.detail = 0;
  EXPECT_LT(roughness(), kSide / 4);
}

TEST_F(Renderer, HidesAModelAndItsShadowBehindAHill) {
  AddRidge();
  const Image<Rgba> with = Draw();
  picture().actors.clear();
  EXPECT_TRUE(Draw() == with);
}

TEST_F(Renderer, DarkensTheSlopeThatFacesAwayFromTheSun) {
  AddRidge();
  scene_.ground.color_png = EncodePng(Image<Rgba>(1, 1, {120, 120, 120, 255}));
  picture().actors.clear();
  scene_.sun.heading = Degrees(180);
  const int lit = Middle().r;
  scene_.sun.heading = Degrees(0);
  EXPECT_LT(Middle().r, 0.7 * lit);
}

TEST_F(Renderer, TakesItsSkyAndItsHazeFromTheScene) {
  picture().actors.clear();
  scene_.sky = {.zenith = kMagenta, .horizon = kMagenta, .clouds = 0};
  scene_.haze = {{0, 0, 200, 255}, 5};
  EXPECT_TRUE(IsMagenta(Draw()(64, 5)));
  EXPECT_TRUE(IsBlue(Draw()(64, 100)));

  // Its western half is magenta.
  Image<Rgba> panorama(64, 32, {0, 0, 255, 255});
  panorama.Paste(Image<Rgba>(32, 32, kMagenta), 0, 0);
  scene_.sky.png = EncodePng(panorama);
  EXPECT_TRUE(IsMagenta(Draw()(40, 30)));
  EXPECT_TRUE(IsBlue(Draw()(88, 30)));
}

TEST_F(Renderer, DrawsASpriteAtItsSizeAndPointsItAlongItsWay) {
  Image<Rgba> arrow(40, 20, {0, 0, 255, 255});
  arrow.Paste(Image<Rgba>(20, 20, kMagenta), 20, 0);
  scene_.sprites = {{EncodePng(arrow)}};
  picture().actors.clear();
  // A texel is 0.64 pixels wide.
  picture().effects = {
      {FilmEffect::Kind::kSprite, {0, 0, 160}, {0, 0, 160}, 4}};
  EXPECT_NEAR(Count([](Rgba p) { return p.g < 40; }), 800 * 0.64 * 0.64, 30);
  EXPECT_TRUE(IsMagenta(Draw()(72, 51)));
  picture().effects[0].end.x = -100;
  EXPECT_TRUE(IsMagenta(Draw()(56, 51)));
}

TEST_F(Renderer, FadesToBlack) {
  picture().fade = 1;
  EXPECT_EQ(Middle(), (Rgba{0, 0, 0, 255}));
}

TEST_F(Renderer, DrawsAPictureAlikeWhateverCameBefore) {
  const Image<Rgba> alone = Draw();
  script_.pictures.push_back(picture());
  picture().camera.position = {90, 70, 60};
  picture().effects = {{FilmEffect::Kind::kScorch, {}, {}, 200, 0.2f}};
  ASSERT_OK(Run());
  EXPECT_TRUE(pictures_[1] == alone);
}

TEST_F(Renderer, SurvivesAnyCameraAndSizeWithinTheLimits) {
  scene_.sprites = {{EncodePng(Image<Rgba>(3, 3, kMagenta))}};
  for (const float extreme : {0.0f, 1e-30f, -1e9f, 1e9f}) {
    for (const float fov : {1, 170}) {
      const glm::vec3 far(extreme);
      const float size = std::abs(extreme);
      picture() = {.camera = {far, {0, 0, extreme}, fov},
                   .actors = {{.unit = 0, .position = far}, {.size = size}}};
      for (int kind = 0; kind <= static_cast<int>(FilmEffect::Kind::kSprite);
           ++kind) {
        picture().effects.push_back(
            {static_cast<FilmEffect::Kind>(kind), {}, far, size, 0.1f});
      }
      scene_.ground = {};
      EXPECT_EQ(Middle().a, 255);
      AddRidge();
      EXPECT_EQ(Middle().a, 255);
    }
  }
}

TEST_F(Renderer, RefusesWhatIsOutOfRange) {
  const auto expect_refusal = [&](auto& field, auto value, const char* text) {
    const auto sound = std::exchange(field, value);
    EXPECT_THAT(Run(), FailsWith(text));
    field = sound;
  };
  Mesh& mesh = cast_[0].poses[0].mesh;
  expect_refusal(script_.width, 100000, "sides go from");
  expect_refusal(script_.cast, std::vector<std::string>(2), "names 2 units");
  expect_refusal(actor().unit, 1, "picture 0: actor 0");
  expect_refusal(actor().pose, -1, "picture 0: actor 0");
  expect_refusal(actor().position.x, NAN, "picture 0: actor 0");
  expect_refusal(picture().camera.fov, 0.0f, "camera");
  expect_refusal(picture().effects, std::vector<FilmEffect>{{.age = 2}},
                 "effect 0");
  expect_refusal(picture().effects,
                 std::vector<FilmEffect>{{FilmEffect::Kind::kSprite}},
                 "effect 0");
  expect_refusal(scene_.sun.elevation, Degrees(0), "the scene's sky");
  expect_refusal(scene_.ground.area.high.x, -5.0f, "the scene's ground");
  expect_refusal(scene_.ground.heights_png, EncodePng(Image<uint8_t>(9000, 1)),
                 "the scene's ground");
  expect_refusal(scene_.sky.png, "no picture", "PNG");
  expect_refusal(mesh.indices[5], 99999u, "ball: the mesh of pose 0");
  expect_refusal(mesh.team, Image<uint8_t>(3, 3), "ball: the mesh of pose 0");
}

TEST_F(Renderer, StopsAtTheFirstErrorOfItsCaller) {
  script_.pictures.resize(3, picture());
  int calls = 0;
  EXPECT_THAT(RenderFilm(script_, scene_, cast_,
                         [&](const Image<Rgba>&) {
                           return Aborted("call {}", ++calls);
                         }),
              FailsWith("call 1"));
  EXPECT_EQ(calls, 1);
}

}  // namespace
}  // namespace eyebake
