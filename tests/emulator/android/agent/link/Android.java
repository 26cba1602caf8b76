package dev.troop.link;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Properties;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Loads a program beside one release's framework, so that the JVM's own linker can judge it. The
 * framework keeps its declarations and loses its code, which needs a device and a newer Java.
 */
final class Android extends URLClassLoader {
  private final Program program;

  Android(Program program, Path framework) throws IOException {
    super(new URL[] {program.folder().toUri().toURL(), framework.toUri().toURL()},
        getPlatformClassLoader());
    this.program = program;
  }

  String level() throws IOException {
    Properties build = new Properties();
    build.load(getResourceAsStream("build.prop"));
    return build.getProperty("ro.build.version.sdk");
  }

  /** A class as the jar declares it, or null. */
  ClassNode declarationOf(String name) {
    if (findResource(name + ".class") == null) {
      return null;
    }
    try (InputStream in = findResource(name + ".class").openStream()) {
      return Program.parse(in.readAllBytes(), ClassReader.SKIP_CODE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    String path = name.replace('.', '/');
    if (program.defines(path)) {
      return super.findClass(name);
    }
    ClassNode node = declarationOf(path);
    if (node == null || name.startsWith("java.")) {
      throw new ClassNotFoundException(name);
    }
    byte[] bytes = hollow(node);
    return defineClass(name, bytes, 0, bytes.length);
  }

  private static byte[] hollow(ClassNode node) {
    node.version = Opcodes.V17;
    node.methods.removeIf(method -> method.name.equals("<clinit>"));
    for (MethodNode method : node.methods) {
      if ((method.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_NATIVE)) == 0) {
        method.visitInsn(Opcodes.ACONST_NULL);
        method.visitInsn(Opcodes.ATHROW);
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    return writer.toByteArray();
  }
}
