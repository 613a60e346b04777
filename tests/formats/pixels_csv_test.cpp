#include "ocellus/formats/pixels_csv.hpp"

#include "formats/refusal.hpp"
#include "ocellus/formats/board_results.hpp"

namespace ocellus {
namespace {

TEST(PixelsCsv, ReadsTheSameHoweverItWasSaved) {
  const std::vector<Vec2> pixels{{12.125, 1204}, {-3, 0.5}};
  for (const char* text :
       {"x,y\n12.125,1204\n-3,0.5\n", "12.125, 1204\n-3, .5", "12,125;1204\n-3;0,5\n",
        "x;y\n12.125;1204\n-3;0.5\n",
        "\xef\xbb\xbfTape marks\r\n\r\nName;Y;X\r\na;1204;12,125\r\n;;\r\nb;0.5;-3\r\n",
        "x\ty\r1.2125e1\t1204\r-3\t0,5\r", "x,y,forward,left\n\"12,1250\",1204,,\n-3,0.5,1,2\n"}) {
    EXPECT_EQ(parse_pixels(text, "p.csv").value_or(std::vector<Vec2>()), pixels) << text;
  }
}

TEST(PixelsCsv, AMistakeIsReportedWithItsLine) {
  for (const auto& [text, message] : {std::pair("x,y\n1\n", "no y"),
                                      {"x,y\nleft,2\n", "x is 'left'"},
                                      {"x,y\n1,inf\n", "y is 'inf'"},
                                      {"x,y\n12,5,34,5\n", "more numbers than columns"},
                                      {"x,y\n\"1,204\",2\n", "write 1,2040 or 1204"},
                                      {"x;y\n1.204;2\n", "write 1.2040 or 1204"}}) {
    EXPECT_THAT(refusal(parse_pixels(text, "p.csv")), says("p.csv, line 2", message));
  }
  EXPECT_THAT(refusal(parse_pixels("1,2,3\n", "p.csv")), says("needs a header row: x,y"));
}

TEST(CornersCsv, NamesStayTextInASpreadsheet) {
  for (const auto& [name, cell] : {std::pair("frame 1-a.jpg", "frame 1-a.jpg"),
                                   {"match.mp4#12", "match.mp4#12"},
                                   {"=1+1.jpg", "'=1+1.jpg"},
                                   {" @a.jpg", "' @a.jpg"},
                                   {"-2.png", "'-2.png"},
                                   {"a,=\"b\".jpg", "\"a,=\"\"b\"\".jpg\""},
                                   {"a;=b.jpg", "\"a;=b.jpg\""}}) {
    const BoardCalibration calibration{.views = {{name, {{1, 2, {3, 4.5}}}, {{3.25, 4}}}}};
    EXPECT_EQ(
        corners_csv(calibration),
        fmt::format("image,col,row,x,y,fit_x,fit_y\n{},1,2,3.0000,4.5000,3.2500,4.0000\n", cell));
  }
}

}  // namespace
}  // namespace ocellus
