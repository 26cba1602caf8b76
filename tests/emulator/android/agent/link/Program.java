package dev.troop.link;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.ClassNode;

/** Compiled Java, with the constants that javac copied in. Those leave no trace in its output. */
record Program(Path folder, List<ClassNode> classes, Set<Constant> constants) {
  record Constant(String owner, String name, Object value) {}

  /** Compiles all that is under {@code sources}, as build.sh does, into a temporary folder. */
  static Program compile(Path sources, Path framework) throws IOException {
    Path folder = Files.createTempDirectory("classes");
    List<String> options = List.of("--release", "7", "-encoding", "UTF-8", "-nowarn", "-proc:none",
        "-classpath", framework.toString(), "-d", folder.toString());
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    DiagnosticCollector<JavaFileObject> complaints = new DiagnosticCollector<>();
    try (StandardJavaFileManager files = javac.getStandardFileManager(null, null, null)) {
      JavacTask task = (JavacTask) javac.getTask(null, files, complaints, options, null,
          files.getJavaFileObjectsFromPaths(filesUnder(sources, ".java")));
      Set<Constant> constants = constantsIn(task);
      task.generate();
      List<ClassNode> classes = new ArrayList<>();
      for (Path file : filesUnder(folder, ".class")) {
        classes.add(parse(Files.readAllBytes(file), 0));
      }
      if (classes.isEmpty()) {
        throw new IOException(sources + " does not compile: " + complaints.getDiagnostics());
      }
      return new Program(folder, classes, constants);
    }
  }

  static ClassNode parse(byte[] bytes, int options) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, options);
    return node;
  }

  boolean defines(String name) {
    return classes.stream().anyMatch(own -> own.name.equals(name));
  }

  private static Set<Constant> constantsIn(JavacTask task) throws IOException {
    Iterable<? extends CompilationUnitTree> units = task.parse();
    task.analyze();
    Set<Constant> constants = new LinkedHashSet<>();
    TreePathScanner<Void, Void> scanner = new TreePathScanner<>() {
      @Override
      public Void visitIdentifier(IdentifierTree tree, Void unused) {
        note();
        return null;
      }

      @Override
      public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
        note();
        return super.visitMemberSelect(tree, null);
      }

      private void note() {
        if (Trees.instance(task).getElement(getCurrentPath()) instanceof VariableElement field
            && field.getConstantValue() != null
            && field.getEnclosingElement() instanceof TypeElement owner) {
          String name = task.getElements().getBinaryName(owner).toString().replace('.', '/');
          constants.add(new Constant(name, field.toString(), field.getConstantValue()));
        }
      }
    };
    units.forEach(unit -> scanner.scan(unit, null));
    return constants;
  }

  private static List<Path> filesUnder(Path folder, String suffix) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(suffix)).sorted().toList();
    }
  }
}
