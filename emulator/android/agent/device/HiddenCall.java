package dev.troop.agent;

import android.app.IActivityManager;
import android.hardware.input.InputManager;
import android.view.InputEvent;
import android.view.accessibility.AccessibilityInteractionClient;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/**
 * The methods of the framework that differ between releases, found by their shapes. This is all of
 * the agent's reflection, and loading it does every look-up: a release that lacks one fails before
 * "ready", and in {@code ./dev link-agent}.
 */
enum HiddenCall {
  /** From API 33 it takes the id of a connection. */
  CLEAR_CACHE(find(AccessibilityInteractionClient.class, "clearCache", void.class,
      taking(int.class), taking())),
  /** Takes a count. Up to API 27, flags follow. */
  GET_TASKS(find(IActivityManager.class, "getTasks", List.class,
      taking(int.class, int.class), taking(int.class))),
  GET_INPUT_MANAGER(mustBeStatic(find(inputManager(), "getInstance", inputManager(), taking()))),
  INJECT_INPUT_EVENT(find(inputManager(), "injectInputEvent", boolean.class,
      taking(InputEvent.class, int.class)));

  private final Method method;
  private final int parameterCount;

  HiddenCall(Method method) {
    this.method = method;
    parameterCount = method.getParameterTypes().length;
  }

  /** Pass the arguments of the longest shape. A shorter one does without the last of them. */
  Object call(Object target, Object... arguments) {
    try {
      return method.invoke(target, Arrays.copyOf(arguments, parameterCount));
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof SecurityException) {
        throw (SecurityException) e.getCause();
      }
      throw new IllegalStateException(method.getName() + " failed", e.getCause());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Method find(Class<?> owner, String name, Class<?> result, Class<?>[]... shapes) {
    for (Class<?>[] parameters : shapes) {
      try {
        Method method = owner.getMethod(name, parameters);
        if (method.getReturnType() == result && Modifier.isPublic(owner.getModifiers())) {
          return method;
        }
      } catch (NoSuchMethodException e) {
        continue;
      }
    }
    throw new NoSuchMethodError(owner.getName() + "." + name + " has none of its known shapes");
  }

  private static Class<?>[] taking(Class<?>... parameters) {
    return parameters;
  }

  private static Method mustBeStatic(Method method) {
    if (!Modifier.isStatic(method.getModifiers())) {
      throw new IncompatibleClassChangeError(method + " is not static");
    }
    return method;
  }

  /** From API 34, InputManager wants a Context, and InputManagerGlobal does the work. */
  private static Class<?> inputManager() {
    try {
      return Class.forName("android.hardware.input.InputManagerGlobal");
    } catch (ClassNotFoundException e) {
      return InputManager.class;
    }
  }
}
