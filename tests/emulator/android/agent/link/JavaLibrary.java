package dev.troop.link;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.codehaus.mojo.animal_sniffer.Clazz;
import org.objectweb.asm.tree.ClassNode;

/**
 * What Android has of Java's own library, which is less than the JDK that runs this check. The
 * framework's jars hold only parts of it, and never Object or String. For the rest, the public API
 * of level 21 stands in, from a file of Animal Sniffer's signatures.
 */
final class JavaLibrary {
  private final Map<String, Clazz> level21 = new HashMap<>();

  JavaLibrary(Path signatures) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new GZIPInputStream(Files.newInputStream(signatures)))) {
      while (in.readObject() instanceof Clazz type) {
        level21.put(type.getName(), type);
      }
    }
  }

  boolean has(Android android, String name) {
    return describe(android, name) != null;
  }

  /** Whether a class declares or inherits a member. */
  boolean has(Android android, String owner, String name, String descriptor) {
    Clazz type = describe(android, owner);
    if (type == null) {
      return false;
    }
    return type.getSignatures().contains(signature(name, descriptor))
        || !name.equals("<init>")
        && Stream.concat(
                Stream.ofNullable(type.getSuperClass()), Arrays.stream(type.getSuperInterfaces()))
            .anyMatch(parent -> has(android, parent, name, descriptor));
  }

  private Clazz describe(Android android, String name) {
    ClassNode node = android.declarationOf(name);
    if (node == null) {
      return level21.get(name);
    }
    Set<String> members = new HashSet<>();
    node.methods.forEach(method -> members.add(signature(method.name, method.desc)));
    node.fields.forEach(field -> members.add(signature(field.name, field.desc)));
    return new Clazz(name, members, node.superName, node.interfaces.toArray(String[]::new));
  }

  private static String signature(String name, String descriptor) {
    return name + (descriptor.startsWith("(") ? "" : "#") + descriptor;
  }
}
