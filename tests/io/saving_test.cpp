#include <csignal>

#include "formats/made_profile.hpp"
#include "formats/refusal.hpp"
#include "io/scratch.hpp"
#include "ocellus/io/field_file.hpp"
#include "ocellus/io/files.hpp"
#include "ocellus/io/outputs.hpp"
#include "ocellus/io/profile_file.hpp"

namespace ocellus {
namespace {

namespace fs = std::filesystem;
using Saving = Scratch;

bool holds(const fs::path& path, const Profile& profile) {
  const auto loaded = load_profile(path);
  return loaded && *loaded == profile;
}

TEST_F(Saving, KeepsTheVersionBefore) {
  ASSERT_TRUE(save_profile(made_profile(1), "robot.json"));
  EXPECT_FALSE(fs::exists("robot.json.bak"));
  ASSERT_TRUE(save_profile(made_profile(2), "robot.json"));
  ASSERT_TRUE(save_profile(made_profile(2), "robot.json"));
  EXPECT_TRUE(holds("robot.json", made_profile(2)));
  EXPECT_TRUE(holds("robot.json.bak", made_profile(1)));
  EXPECT_EQ(shell("ls -A").out, "robot.json\nrobot.json.bak\n");
}

TEST_F(Saving, FollowsALinkAndKeepsPermissions) {
  put("real.json", "");
  fs::permissions("real.json", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.json", "robot.json");
  ASSERT_TRUE(save_profile(made_profile(1), "robot.json"));
  EXPECT_TRUE(fs::is_symlink("robot.json"));
  EXPECT_TRUE(holds("real.json", made_profile(1)));
  EXPECT_EQ(fs::status("real.json").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Saving, NeverDestroysAnotherFile) {
  for (const char* content : {"my thesis", R"({"name": "package"})", R"({"format": 3})"}) {
    put("a.json", content);
    EXPECT_THAT(refusal(save_profile(made_profile(1), "a.json")), says("a.json", "left as it is"));
    EXPECT_EQ(bytes_of("a.json"), content);
  }
  EXPECT_THAT(refusal(save_profile(made_profile(1), ".")), says("folder"));
  EXPECT_THAT(refusal(save_profile(made_profile(1), "no/a.json")), says("folder does not exist"));
  ASSERT_EQ(shell("mkfifo pipe").status, 0);
  EXPECT_THAT(refusal(save_profile(made_profile(1), "pipe")), says("not an ordinary file"));
}

TEST_F(Saving, ThatDiesOrRunsOutOfRoomLeavesTheOldProfileWhole) {
  Profile small = made_profile(1);
  small.palette.table = {};
  ASSERT_TRUE(save_profile(small, "robot.json"));
  const std::uintmax_t size = fs::file_size("robot.json");
  // A limit on files' size stops the backup, or the new profile, in the middle of its writing.
  for (const rlim_t limit : {size / 2, size + 100}) {
    for (const auto on_limit : {SIG_DFL, SIG_IGN}) {
      const pid_t child = ::fork();
      if (child == 0) {
        const rlimit file_size{limit, limit};
        const rlimit no_core{};
        ::setrlimit(RLIMIT_FSIZE, &file_size);
        ::setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGXFSZ, on_limit);
        ::_exit(save_profile(made_profile(2), "robot.json") ? 0 : 1);
      }
      int status = 0;
      ::waitpid(child, &status, 0);
      EXPECT_NE(status, 0);
      EXPECT_TRUE(holds("robot.json", small));
    }
  }
}

using ReadingFiles = Scratch;

TEST_F(ReadingFiles, StopsAtItsLimit) {
  put("a", std::string(10000, 'x'));
  EXPECT_EQ(read_file("a", 10000).value().size(), 10000);
  EXPECT_EQ(read_head("a", 3).value(), "xxx");
  EXPECT_THAT(refusal(read_file("a", 9999)), says("file_too_large"));
  EXPECT_THAT(refusal(read_file("/dev/zero", 1 << 20)), says("1 MB"));
  EXPECT_THAT(refusal(read_file(".", 100)), says("cannot read", "directory"));
}

TEST_F(ReadingFiles, AFieldIsAPresetOrAFile) {
  put("ours", "colors: {mat: blue}\nfloor: {color: mat}\n");
  put("wrong.yaml", "colors: {mat: blue}\nfloor: {color: rug}\n");
  EXPECT_EQ(load_field("msl").value(), preset_field("msl").value());
  EXPECT_EQ(load_field("ours").value().name_of(1), "mat");
  EXPECT_THAT(refusal(load_field("wrong.yaml")), says("wrong.yaml, line 2"));
  EXPECT_THAT(refusal(load_field("absent.yaml")), says("absent.yaml", "No such file"));
  EXPECT_THAT(refusal(load_field("rcj")), says("rcj-2026"));
}

using Outputs = Scratch;

TEST_F(Outputs, NeverShareAName) {
  OutputNames names;
  EXPECT_EQ(names.stem_for({.file = "day/a.jpg"}), "a");
  EXPECT_EQ(names.stem_for({.file = "night/A.png"}), "A~2");
  EXPECT_EQ(names.stem_for({.file = "a~2.png"}), "a~2~2");
  EXPECT_EQ(names.stem_for({.file = "a.mp4", .number = 12}), "a_000012");
  EXPECT_EQ(names.stem_for({.file = "-", .number = 0}), "stdin_000000");
}

TEST_F(Outputs, NeverLandOnAnInput) {
  put("in/a.png", "x");
  fs::create_directory_symlink("in", "out");
  InputGuard guard;
  guard.protect("in/a.png");
  EXPECT_THAT(refusal(guard.check("out/a.png")), says("out/a.png is one of the inputs"));
  EXPECT_TRUE(guard.check("out/b.png"));
  EXPECT_TRUE(same_place("in/new/", "./out/new"));
  EXPECT_FALSE(same_place("in/new", "new"));
}

}  // namespace
}  // namespace ocellus
