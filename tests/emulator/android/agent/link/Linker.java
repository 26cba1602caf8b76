package dev.troop.link;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Resolves all that a program uses against one release of Android. */
final class Linker {
  /** The one class that may look things up by name, and only while it is initialised. */
  static final String REFLECTOR = "dev/troop/agent/HiddenCall";

  private interface Check {
    void run() throws ReflectiveOperationException;
  }

  /** Each class, member and constant that is not the program's own. */
  final Set<String> used = new HashSet<>();
  final Set<String> problems = new TreeSet<>();

  private final Program program;
  private final Android android;
  private final JavaLibrary library;

  Linker(Program program, Android android, JavaLibrary library) {
    this.program = program;
    this.android = android;
    this.library = library;
    for (ClassNode own : program.classes()) {
      attempt(own.name, "", () -> linkClass(own));
    }
    for (Program.Constant constant : program.constants()) {
      attempt(constant.owner(), "." + constant.name(), () -> compare(constant));
    }
    if (program.defines(REFLECTOR)) {
      attempt(REFLECTOR, "", () -> Class.forName(REFLECTOR.replace('/', '.'), true, android));
    }
  }

  private void attempt(String owner, String member, Check check) {
    if (!program.defines(owner)) {
      used.add(owner + member);
    }
    try {
      check.run();
    } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException e) {
      problems.add(owner + member + ": " + e.toString().lines().findFirst().orElseThrow());
    }
  }

  private void linkClass(ClassNode own) throws ReflectiveOperationException {
    Class<?> type = load(own.name);
    // Asking for its methods also has the JVM verify it.
    for (Method method : type.getMethods()) {
      require(Modifier.isAbstract(type.getModifiers())
          || !Modifier.isAbstract(method.getModifiers()), "does not implement " + method);
    }
    Lookup caller = MethodHandles.privateLookupIn(type, MethodHandles.lookup());
    own.interfaces.forEach(name -> linkType(caller, name));
    for (MethodNode method : own.methods) {
      method.tryCatchBlocks.stream().filter(block -> block.type != null)
          .forEach(block -> linkType(caller, block.type));
      boolean mayReflect = isReflectorsSetup(own.name, method);
      for (AbstractInsnNode instruction : method.instructions) {
        linkInstruction(caller, instruction);
        if (!mayReflect && instruction instanceof MethodInsnNode call && reflects(call)) {
          problems.add(own.name + "." + method.name + ": its reflection cannot be checked");
        }
      }
    }
  }

  private void linkInstruction(Lookup caller, AbstractInsnNode instruction) {
    if (instruction instanceof MethodInsnNode call) {
      attempt(call.owner, "." + call.name + call.desc, () -> linkCall(caller, call));
    } else if (instruction instanceof FieldInsnNode field) {
      attempt(field.owner, "." + field.name, () -> linkField(caller, field));
    } else if (instruction instanceof TypeInsnNode use) {
      linkType(caller, use.desc);
      attempt(use.desc, "", () -> require(use.getOpcode() != Opcodes.NEW
          || !Modifier.isAbstract(load(use.desc).getModifiers()), "is abstract"));
    } else if (instruction instanceof MultiANewArrayInsnNode array) {
      linkType(caller, array.desc);
    } else if (instruction instanceof LdcInsnNode literal && literal.cst instanceof Type type) {
      linkType(caller, type.getInternalName());
    }
  }

  private void linkType(Lookup caller, String name) {
    attempt(name, "", () -> {
      Class<?> type = caller.accessClass(load(name));
      while (type.isArray()) {
        type = type.getComponentType();
      }
      require(type.isPrimitive() || isAndroids(type)
          || library.has(android, Type.getInternalName(type)), "is not in Android's library");
    });
  }

  private void linkCall(Lookup caller, MethodInsnNode call) throws ReflectiveOperationException {
    Class<?> owner = load(call.owner);
    if (isAndroids(owner)) {
      // It may be inherited from the JDK, as HandlerThread's start is.
      owner = caller.revealDirect(resolve(caller, owner, call)).getDeclaringClass();
    }
    if (!isAndroids(owner)) {
      requireInLibrary(owner.isArray() ? Object.class : owner, call.name, call.desc);
    }
  }

  private MethodHandle resolve(Lookup caller, Class<?> owner, MethodInsnNode call)
      throws ReflectiveOperationException {
    require(owner.isInterface() == call.itf, "has changed between class and interface");
    MethodType type = MethodType.fromMethodDescriptorString(call.desc, android);
    if (call.name.equals("<init>")) {
      return caller.findConstructor(owner, type);
    }
    return call.getOpcode() == Opcodes.INVOKESTATIC
        ? caller.findStatic(owner, call.name, type)
        : caller.findVirtual(owner, call.name, type);
  }

  private void linkField(Lookup caller, FieldInsnNode field) throws ReflectiveOperationException {
    Class<?> owner = load(field.owner);
    if (!isAndroids(owner)) {
      requireInLibrary(owner, field.name, field.desc);
      return;
    }
    Class<?> type = MethodType.fromMethodDescriptorString("()" + field.desc, android).returnType();
    // A class may set its own final fields, which no handle can.
    if (owner == caller.lookupClass()
        && Stream.of(owner.getDeclaredFields()).anyMatch(own -> own.getName().equals(field.name))) {
      return;
    }
    switch (field.getOpcode()) {
      case Opcodes.GETFIELD -> caller.findGetter(owner, field.name, type);
      case Opcodes.GETSTATIC -> caller.findStaticGetter(owner, field.name, type);
      case Opcodes.PUTFIELD -> caller.findSetter(owner, field.name, type);
      default -> caller.findStaticSetter(owner, field.name, type);
    }
  }

  /** Whether a class comes from the program or the framework, rather than from the JDK. */
  private boolean isAndroids(Class<?> type) {
    return type.getClassLoader() == android && !type.isArray();
  }

  private void requireInLibrary(Class<?> owner, String name, String descriptor) {
    require(library.has(android, Type.getInternalName(owner), name, descriptor),
        "is not in Android's library");
  }

  private void compare(Program.Constant constant) {
    ClassNode owner = android.declarationOf(constant.owner());
    if (owner == null && constant.owner().startsWith("java/")) {
      return; // Java's specification fixes these.
    }
    require(owner != null, "its class is gone");
    Object value = owner.fields.stream().filter(field -> field.name.equals(constant.name()))
        .findFirst().orElseThrow(NoSuchFieldError::new).value;
    require(asStored(constant.value()).equals(value), "is " + value + ", not " + constant.value());
  }

  /** A class file keeps what is narrower than an int as an int. */
  private static Object asStored(Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1 : 0;
    }
    if (value instanceof Character letter) {
      return (int) letter;
    }
    return value instanceof Byte || value instanceof Short ? ((Number) value).intValue() : value;
  }

  private boolean reflects(MethodInsnNode call) {
    return call.owner.matches("java/lang/(Class|ClassLoader|invoke/.*)|dalvik/system/.*Loader")
        || program.classes().stream().filter(own -> own.name.equals(call.owner))
            .flatMap(own -> own.methods.stream())
            .anyMatch(method -> method.name.equals(call.name) && method.desc.equals(call.desc)
                && isReflectorsSetup(call.owner, method));
  }

  private static boolean isReflectorsSetup(String owner, MethodNode method) {
    return owner.equals(REFLECTOR)
        && (method.name.equals("<clinit>") || Modifier.isPrivate(method.access));
  }

  private Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name.replace('/', '.'), false, android);
  }

  private static void require(boolean holds, String complaint) {
    if (!holds) {
      throw new LinkageError(complaint);
    }
  }
}
