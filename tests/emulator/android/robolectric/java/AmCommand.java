package dev.troop.agent;

import android.content.Intent;
import android.os.ShellCommand;
import java.net.URISyntaxException;
import java.util.List;
import org.robolectric.RuntimeEnvironment;

/** Makes an intent from troop's words with the framework's own parser. */
final class AmCommand extends ShellCommand {
  private AmCommand() {}

  /** {@code words} begins with the class that the phone has found for it. */
  static Intent intentOf(List<String> words) {
    Intent intent = new Intent(Intent.ACTION_MAIN).addCategory(Intent.CATEGORY_LAUNCHER);
    if (words.size() > 1) {
      AmCommand command = new AmCommand();
      command.init(null, null, null, null, words.toArray(String[]::new), 1);
      try {
        intent = Intent.parseCommandArgs(command, (option, same) -> switch (option) {
          case "-W", "-S" -> true;
          case "--user" -> command.getNextArgRequired() != null;
          default -> false;
        });
      } catch (URISyntaxException e) {
        throw new IllegalArgumentException(e);
      }
    }
    return intent.setClassName(RuntimeEnvironment.getApplication(), words.get(0));
  }

  @Override
  public int onCommand(String command) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void onHelp() {
    throw new UnsupportedOperationException();
  }
}
