package dev.troop.link;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Links the agent against each framework. link.sh names the files in system properties. */
public final class LinkAgent {
  static final Path AGENT = Path.of(System.getProperty("agent"));
  static final Path LIBRARY = Path.of(System.getProperty("library"));
  /** From the oldest, which the agent is built against. */
  static final List<Path> FRAMEWORKS =
      Stream.of(System.getProperty("frameworks").split(":")).map(Path::of).toList();

  private LinkAgent() {}

  public static void main(String[] arguments) throws IOException, ClassNotFoundException {
    Program agent = Program.compile(AGENT, FRAMEWORKS.get(0));
    JavaLibrary library = new JavaLibrary(LIBRARY);
    boolean links = true;
    for (Path framework : FRAMEWORKS) {
      try (Android android = new Android(agent, framework)) {
        Linker linker = new Linker(agent, android, library);
        System.out.printf("API %s: %d classes, members and constants; %d problems%n",
            android.level(), linker.used.size(), linker.problems.size());
        linker.problems.forEach(problem -> System.out.println("  " + problem));
        links &= linker.problems.isEmpty();
      }
    }
    System.exit(links ? 0 : 1);
  }
}
