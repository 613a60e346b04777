#include "ocellus/formats/hints_csv.hpp"

#include "formats/refusal.hpp"
#include "ocellus/field/description.hpp"

namespace ocellus {
namespace {

/// The rows in one line, or the refusal.
std::string read(std::string_view csv) {
  const Field field = preset_field("rcj-2026").value();
  const auto rows = parse_hints(csv, field, "hints.csv");
  if (!rows) return refusal(rows);
  std::string text;
  for (const HintRow& row : *rows) {
    text += fmt::format("[{} {} {} {}]", row.image, row.x, row.y, field.name_of(row.label));
  }
  return text;
}

TEST(HintsCsv, ReadsTheSameHoweverItWasSaved) {
  for (const char* csv :
       {"image,x,y,label\na 1.jpg,10,20,orange\nb.jpg,0,7,other\n",
        "\xef\xbb\xbfImage;X;Y;Label\r\na 1.jpg;10,2;19,75;Orange\r\n;;;\r\nb.jpg;0;7;UNKNOWN",
        "Our hints, day 2\r\rlabel\tnote\ty\tx\timage\rorange\t5\" ball\t20\t10\ta 1.jpg\r"
        "other\t\t7\t0\tb.jpg\r",
        "sep=,\n\"image\", \"x\", \"y\", \"label\",note\n \"a 1.jpg\" ,10.0,2e1, orange ,"
        "\"two\nlines, \"\"quoted\"\"\"\n\nb.jpg,0,7,other,\n"}) {
    EXPECT_EQ(read(csv), "[a 1.jpg 10 20 orange][b.jpg 0 7 unknown]") << csv;
  }
}

TEST(HintsCsv, AMistakeIsReportedWithItsLine) {
  for (const auto& [row, message] :
       {std::pair("a.jpg,1,2,mauve", "'mauve' should be one of field,"),
        {"a.jpg,1,2", "no label"},
        {",1,2,blue", "no image"},
        {"a.jpg,left,2,blue", "x is 'left'"},
        {"a.jpg,1,-2,blue", "y is '-2'"},
        {"a.jpg,1,nan,blue", "y is 'nan'"},
        {"a.jpg,\"1,204\",2,blue", "x is '1,204'"},
        {"a.jpg,1.204,2,blue", "x is '1.204'"},
        {"a.jpg,1,2,blue,\"oops\nb.jpg,1,2,blue", "never closed"}}) {
    EXPECT_THAT(read(fmt::format("image,x,y,label\r\n\r\n{}\r\n", row)),
                says("hints.csv, line 3", message));
  }
  EXPECT_THAT(read("a.jpg,1,2,blue\n"), says("needs a header row"));
  EXPECT_THAT(read(std::string_view("\xff\xfei\0m\0", 6)), says("UTF-16"));
}

}  // namespace
}  // namespace ocellus
