#include "client/reel/rank.h"

#include <sstream>

#include "common/json/json.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using testing::HasSubstr;

class RankCommand : public testing::Test {
 protected:
  ExitCode Run() { return RunRank(options_, out_, err_); }

  ScratchFolder folder_;
  // At 1 s the scout is the faster, and the tank the larger, the more hurt and
  // the only target. Two units are equally near their mean.
  RankOptions options_{
      .battle = folder_.Write(
          "b.csv",
          "time,id,type,x,y,size,health,max_health,target\n"
          "0,a,scout,0,0,10,5,5,b\n2,a,scout,80,0,10,5,5,b\n"
          "0,b,tank,500,0,60,50,200,\n2,b,tank,500,0,60,50,200,\n"),
      .at = 1};
  std::ostringstream out_;
  std::ostringstream err_;
};

TEST_F(RankCommand, PrintsEachFeaturesPart) {
  ASSERT_EQ(Run(), ExitCode::kDone);
  EXPECT_EQ(out_.str(),
            "id  type   importance    size   power   speed targets  health     "
            "  x       y\n"
            "b   tank        3.500   1.000   0.000   0.000   1.500   1.000   "
            "0.000   0.000\n"
            "a   scout       1.000   0.000   0.000   1.000   0.000   0.000   "
            "0.000   0.000\n");
}

TEST_F(RankCommand, PrintsJsonWithTheGivenWeights) {
  options_.json = true;
  options_.weights = {"Speed = 9,size=0"};
  ASSERT_EQ(Run(), ExitCode::kDone);
  ASSERT_OK_AND_ASSIGN(const Json list, ParseJson(out_.str()));
  ASSERT_EQ(list.size(), 2);
  EXPECT_EQ(list[0].at("id").get<std::string>(), "a");
  EXPECT_EQ(list[0].at("importance").get<double>(), 9);
  EXPECT_EQ(list[1].at("importance").get<double>(), 2.5);
}

TEST_F(RankCommand, ListsNobodyOutsideTheBattle) {
  options_.json = true;
  options_.at = 50;
  ASSERT_EQ(Run(), ExitCode::kDone);
  EXPECT_EQ(out_.str(), "[]\n");
  EXPECT_THAT(err_.str(), HasSubstr("from 0 to 2 s"));
}

TEST_F(RankCommand, RefusesAnUnknownFeature) {
  options_.weights = {"luck=2"};
  EXPECT_EQ(Run(), ExitCode::kBadInput);
  EXPECT_THAT(err_.str(), HasSubstr("one of size, power"));
}

}  // namespace
}  // namespace eyebake
