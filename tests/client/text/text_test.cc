#include "client/text/text.h"

#include "client/text/csv.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

using std::string_literals::operator""s;
using Points = std::vector<std::pair<double, double>>;

absl::StatusOr<Points> ReadPoints(std::string_view text) {
  ASSIGN_OR_RETURN(CsvReader csv, CsvReader::Open(text, {"x", "pivot_y"}));
  Points points;
  while (csv.Next()) {
    ASSIGN_OR_RETURN(const double x, csv.Number(*csv.Column("x")));
    ASSIGN_OR_RETURN(const double y, csv.Number(*csv.Column("pivot_y")));
    points.emplace_back(x, y);
  }
  RETURN_IF_ERROR(csv.status());
  return points;
}

TEST(DecodeText, GivesTheSameTextHoweverItWasSaved) {
  for (const std::string& bytes : {"é\nb"s, "\xEF\xBB\xBFé\r\nb"s, "é\rb"s}) {
    ASSERT_OK_AND_ASSIGN(const std::string text, DecodeText(bytes));
    EXPECT_EQ(text, "é\nb");
  }
}

TEST(DecodeText, SaysToSaveOtherEncodingsAsUtf8) {
  EXPECT_THAT(DecodeText("é\n\xE9\n"), FailsWith("line 2: "));
  for (const std::string& bytes :
       {"\xE9\r\nb"s, "\xFF\xFE\xE9\0\r\0\n\0b\0"s, "\xFE\xFF\0\xE9\0\n\0b"s}) {
    EXPECT_THAT(DecodeText(bytes), FailsWith("save the file as UTF-8"));
  }
}

TEST(DecodeText, RefusesBinaryData) {
  EXPECT_THAT(DecodeText("PK\3\4\0\0"s), FailsWith("UTF-8"));
}

TEST(Quoted, CutsBetweenCharactersAndHidesControls) {
  EXPECT_EQ(Quoted("a\x1b"), "\"a?\"");
  const std::string start(79, 'a');
  EXPECT_EQ(Quoted(start + "éé"), '"' + start + "...\"");
}

TEST(NearestName, ForgivesSlipsButNotOtherWords) {
  const std::vector<std::string> keys = {"color", "depth", "eye_tilt", "tilt"};
  EXPECT_EQ(NearestName("colour", keys), "color");
  EXPECT_EQ(NearestName("detph", keys), "depth");
  EXPECT_EQ(NearestName("Eye-Tilt", keys), "eye_tilt");
  EXPECT_EQ(NearestName("speed", keys), std::nullopt);
}

TEST(CsvReader, ReadsEveryDialectAlike) {
  for (const char* text : {
           "x,pivot_y\n1.5,-2\n3,4\n",
           "Pivot Y;X\n-2;1,5\n4;3",
           "x\tpivot_y\n1,5\t−2\n+3\t4\n",
           "My \"table\"\n,,\n\"x\",\"pivot_y\",\n\n \"1.5\" , -2,\n,\n3,4\n",
           "sep=;\nx;pivot_y;note\n1.5;-2;\"a;\"\"\nb\"\n# later\n3;4\n",
           "x,pivot_y\n1.5,-2\nx,pivot_y\n3,4\n",
           "x,pivot_y\n1.5,-2\n# east, then south, at last\n3,4\n",
           "1.5,-2\n3,4\n",
       }) {
    ASSERT_OK_AND_ASSIGN(const Points points, ReadPoints(text));
    EXPECT_EQ(points, (Points{{1.5, -2}, {3, 4}})) << text;
  }
}

TEST(CsvReader, UndoublesQuotes) {
  ASSERT_OK_AND_ASSIGN(CsvReader csv,
                       CsvReader::Open("a,b\n\"1\"\"2\",3\n", {"a", "b"}));
  ASSERT_TRUE(csv.Next());
  EXPECT_EQ(csv.Cell(0), "1\"2");
}

TEST(CsvReader, NamesTheLimitThatHidesTheHeader) {
  std::string titles;
  std::string columns;
  for (int i = 0; i < 100; ++i) titles += "title\n";
  for (int i = 0; i < 1024; ++i) columns += ",c" + std::to_string(i);
  EXPECT_OK(ReadPoints(titles + "x,pivot_y\n1,2\n"));
  EXPECT_THAT(ReadPoints(titles + "more\nx,pivot_y\n1,2\n"),
              FailsWith("the limit is 100 rows"));
  EXPECT_THAT(ReadPoints("x,pivot_y" + columns + "\n1,2\n"),
              FailsWith("line 1: the row is past the limit of 1024 columns"));
}

TEST(CsvReader, NamesTheLineAndTheFault) {
  EXPECT_THAT(ReadPoints(""), FailsWith("no header"));
  EXPECT_THAT(
      ReadPoints("title\nx,pivt_y\n"),
      FailsWith("line 2: the header has no column \"pivot_y\" (it has"));
  EXPECT_THAT(ReadPoints("x,pivot_y,X\n"), FailsWith("two columns"));
  EXPECT_THAT(ReadPoints("x,pivot_y,n\n1,2,\"a\nb\"\n\nnan,2\n"),
              FailsWith("line 5: \"x\" is \"nan\""));
  EXPECT_THAT(ReadPoints("x,pivot_y\n1,5,2\n"), FailsWith("3 cells"));
  EXPECT_THAT(ReadPoints("x,pivot_y\n\"1,234\",2\n"), FailsWith("\"1,234\""));
  EXPECT_THAT(ReadPoints("x;pivot_y\n0,5;0\n1.280;0\n"),
              FailsWith("line 3: the table has both \"1.280\" and \"0,5\""));
  EXPECT_THAT(ReadPoints("x,pivot_y\n1\n"), FailsWith("empty"));
  EXPECT_THAT(ReadPoints("x,pivot_y\n\"1,2\n"), FailsWith("never closed"));
}

TEST(CsvReader, NamesACommaThatMayPartThousands) {
  EXPECT_THAT(ReadPoints("x\tpivot_y\n640\t2\n1,920\t4\n"),
              FailsWith("line 3: \"1,920\" may be a fraction"));
  ASSERT_OK_AND_ASSIGN(const Points points,
                       ReadPoints("x\tpivot_y\n1,920\t0,5\n"));
  EXPECT_EQ(points, (Points{{1.92, 0.5}}));
}

}  // namespace
}  // namespace eyebake
