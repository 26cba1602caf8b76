#include "emulator/android/install.h"

#include <fstream>

#include <gmock/gmock.h>

#include "emulator/error.h"
#include "emulator/scratch_folder.h"
#include "tests/emulator/android/servers.h"

namespace troop::android {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

const std::string kOpened = "OKAYOKAY";
const std::string kCreated = kOpened + "Success: created install session [42]\r\n";
const std::string kWritten = kOpened + "Success: streamed 4 bytes\n";

class InstallTest : public ::testing::Test {
 protected:
  std::filesystem::path Write(const std::string& name, const std::string& text = "PK..") const {
    std::ofstream(folder_.path() / name) << text;
    return folder_.path() / name;
  }

  void InstallWith(const std::string& verdict) const {
    const ScriptedServer server({AdbOkay(""), kCreated, kWritten, kOpened + verdict});
    Install(Adb(server.port(), "emulator-5554"), {Write("app.apk")});
  }

  const ScratchFolder folder_;
};

TEST_F(InstallTest, WritesEachFileOfAFolderToOneSession) {
  Write("split.apk", "PK.2");
  Write("base.apk", "PK.1");
  Write("notes.txt");
  ScriptedServer server({AdbOkay(""), kCreated, kWritten, kWritten, kOpened + "Success\r\n"});
  Install(Adb(server.port(), "emulator-5554"), ApkFiles({folder_.path()}));
  EXPECT_THAT(server.Finish(),
              ElementsAre(EndsWith("features"), EndsWith("'pm' 'install-create' '-r' '-t'"),
                          EndsWith("exec:'pm' 'install-write' '-S' '4' '42' '0.apk' '-'PK.1"),
                          EndsWith("exec:'pm' 'install-write' '-S' '4' '42' '1.apk' '-'PK.2"),
                          EndsWith("'pm' 'install-commit' '42'")));
}

TEST_F(InstallTest, AbandonsASessionThatItCannotFill) {
  ScriptedServer server({AdbOkay(""), kCreated, kOpened});
  EXPECT_THROW(Install(Adb(server.port(), "emulator-5554"), {folder_.path() / "gone.apk"}),
               BadInput);
  EXPECT_THAT(server.Finish().back(), EndsWith("'install-abandon' '42'"));
}

TEST_F(InstallTest, BlamesTheFilesOnlyForAVerdictOnThem) {
  EXPECT_THAT([&] { InstallWith("Failure [INSTALL_FAILED_OLDER_SDK]\n"); },
              ThrowsMessage<BadInput>(HasSubstr("INSTALL_FAILED_OLDER_SDK")));
  EXPECT_THROW(InstallWith("Failure [-124: Failed parse during installPackageLI]\n"), BadInput);
  for (const char* mishap : {"Failure [INSTALL_FAILED_INSUFFICIENT_STORAGE]\n", ""}) {
    EXPECT_THROW(InstallWith(mishap), std::runtime_error);
    EXPECT_THAT([&] { InstallWith(mishap); }, ::testing::Not(::testing::Throws<BadInput>()));
  }
}

TEST_F(InstallTest, RefusesAFolderWithNoApk) {
  EXPECT_THAT([&] { ApkFiles({folder_.path()}); },
              ThrowsMessage<BadInput>(HasSubstr("holds no .apk")));
}

TEST(Permissions, AreWithheldUnlessListedAsGrantedToTheUser) {
  const std::string dump = R"(Packages:
    requested permissions:
      p.INTERNET
      p.READ_SMS: restricted=true
      p.CAMERA
    install permissions:
      p.INTERNET: granted=true
    User 0: installed=true
      runtime permissions:
        p.CAMERA: granted=true
    User 10: installed=true
      runtime permissions:
        p.CAMERA: granted=false
)";
  EXPECT_THAT(ParseWithheldPermissions(dump, 0), ElementsAre("p.READ_SMS"));
  EXPECT_THAT(ParseWithheldPermissions(dump, 10), ElementsAre("p.READ_SMS", "p.CAMERA"));
  EXPECT_THAT(ParseWithheldPermissions("Packages:\n", 0), ElementsAre());
}

}  // namespace
}  // namespace troop::android
