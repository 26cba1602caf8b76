package dev.troop.link;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.BeforeClass;
import org.junit.Test;

/** Breaks programs and frameworks in each way that the check should notice. */
public final class LinkerTest {
  private static final Path OLDEST = LinkAgent.FRAMEWORKS.get(0);
  private static final Path NEWEST = LinkAgent.FRAMEWORKS.get(LinkAgent.FRAMEWORKS.size() - 1);

  private static JavaLibrary library;

  @BeforeClass
  public static void readLibrary() throws IOException, ClassNotFoundException {
    library = new JavaLibrary(LinkAgent.LIBRARY);
  }

  @Test
  public void findsWhatTheNewestAndroidHasDropped() throws IOException {
    Program program = compile(OLDEST, "app.User",
        "class User { Object o = android.hardware.input.InputManager.getInstance(); }");
    assertEquals(Set.of(), problems(program, OLDEST));
    assertProblems(problems(program, NEWEST), "InputManager.getInstance()");
  }

  @Test
  public void findsJavaThatAndroidLacks() throws IOException {
    Program program = compile(OLDEST, "app.User", """
        class User {
          Object type = java.nio.file.Path.class;
          Object inTheJar = new java.io.File("").toPath();
          Object inTheSignatures = new ProcessBuilder().inheritIO();
          static class Heir extends java.net.URLConnection {
            Heir() { super(null); }
            public void connect() { getContentLengthLong(); }
          }
        }""");
    assertProblems(problems(program, OLDEST),
        "file/Path", "File.toPath", "inheritIO", "Heir.getContentLengthLong");
  }

  @Test
  public void findsMembersThatChange() throws IOException {
    String user = "class User { void f(os.Api api) { api.call(); api.field = os.Api.shared; } }";
    String api = "public class Api { public void call() {} public int field; "
        + "public static int shared; }";
    assertBreaks(user, api, "call", "renamed", "Api.call");
    assertBreaks(user, api, "public void", "public static void", "Api.call");
    assertBreaks(user, api, "public void", "protected void", "Api.call");
    assertBreaks(user, api, "int field", "long field", "Api.field");
    assertBreaks(user, api, "int field", "final int field = 0", "Api.field");
    assertBreaks(user, api, "static int", "int", "Api.shared");
  }

  @Test
  public void findsClassesThatChange() throws IOException {
    String api = "public class Api { public void call() {} }";
    String caller = "class User { void f(os.Api api) { api.call(); } }";
    assertBreaks(caller, api, "public class", "class", "Api.call");
    assertBreaks(caller, api, "class Api { public void call() {}", "interface Api { void call();",
        "Api.call");
    assertBreaks("class User { Object o = new os.Api(); }", api, "class", "abstract class", "Api");
    assertBreaks("class User extends os.Api {}", api, "class", "final class", "User");
    assertBreaks("class User implements os.Api {}", "public interface Api {}", "{}",
        "{ void added(); }", "added");
    assertBreaks("class User { Exception f(os.Api api) { return api; } }",
        "public class Api extends Exception {}", "extends Exception", "", "VerifyError");
  }

  @Test
  public void findsConstantsThatChange() throws IOException {
    String user = "class User { int f(int i) { switch (i) { case os.Api.MODE: i++; } return i; } }";
    String api = "public class Api { public static final int MODE = 0; }";
    assertBreaks(user, api, "= 0", "= 1", "is 1, not 0");
    assertBreaks(user, api, "final", "", "Api.MODE");
    assertBreaks(user, api, "MODE", "RENAMED", "Api.MODE");
  }

  @Test
  public void runsTheAgentsOwnLookUps() throws IOException {
    String source = Files.readString(LinkAgent.AGENT.resolve("device/HiddenCall.java"))
        .replace("package dev.troop.agent;", "");
    Program program = compile(OLDEST, Linker.REFLECTOR.replace('/', '.'),
        source.replace("taking(int.class, int.class), taking(int.class)",
            "taking(int.class, int.class)"));
    assertEquals(Set.of(), problems(program, OLDEST));
    assertProblems(problems(program, NEWEST), "getTasks has none of its known shapes");
  }

  @Test
  public void refusesReflectionThatItDoesNotRun() throws IOException {
    String lookUp = "Object find() throws Exception { return Class.forName(\"android.Gone\"); }";
    Program elsewhere = compile(OLDEST, "app.User", "class User { private " + lookUp + " }");
    assertProblems(problems(elsewhere, OLDEST), "User.find: its reflection");
    Program later = compile(OLDEST, Linker.REFLECTOR.replace('/', '.'), "class HiddenCall { "
        + "private " + lookUp + " Object call() throws Exception { return find(); } }");
    assertProblems(problems(later, OLDEST), "HiddenCall.call: its reflection");
  }

  /** The user links against the API as it is, and has one problem once that has been edited. */
  private static void assertBreaks(String user, String api, String from, String to, String problem)
      throws IOException {
    Path before = compile(LinkAgent.AGENT, "os.Api", api).folder();
    Path after = compile(LinkAgent.AGENT, "os.Api", api.replace(from, to)).folder();
    Program program = compile(before, "app.User", user);
    assertEquals(Set.of(), problems(program, before));
    assertProblems(problems(program, after), problem);
  }

  private static void assertProblems(Set<String> problems, String... parts) {
    assertEquals(problems.toString(), parts.length, problems.size());
    for (String part : parts) {
      assertTrue(problems.toString(), problems.toString().contains(part));
    }
  }

  private static Program compile(Path framework, String name, String body) throws IOException {
    int dot = name.lastIndexOf('.');
    Path sources = Files.createTempDirectory("sources");
    Files.writeString(sources.resolve(name.substring(dot + 1) + ".java"),
        "package " + name.substring(0, dot) + ";" + body);
    return Program.compile(sources, framework);
  }

  private static Set<String> problems(Program program, Path framework) throws IOException {
    try (Android android = new Android(program, framework)) {
      return new Linker(program, android, library).problems;
    }
  }
}
