package dev.troop.agent;

import android.os.IInterface;
import android.os.RemoteException;
import java.lang.reflect.Proxy;
import java.util.Map;
import org.robolectric.shadows.ShadowServiceManager;
import org.robolectric.util.ReflectionHelpers;

/** Stands in for the far side of Android's binder interfaces. */
final class Binders {
  interface Answer {
    Object to(Object[] arguments) throws RemoteException;
  }

  private Binders() {}

  /** Methods with no answer of their own return null, 0 or false. */
  static <T> T of(Class<T> type, Map<String, Answer> answers) {
    return over(type, ReflectionHelpers.createNullProxy(type), answers);
  }

  static <T> T over(Class<T> type, T rest, Map<String, Answer> answers) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type},
        (proxy, method, arguments) -> {
          Answer answer = answers.get(method.getName());
          return answer == null ? method.invoke(rest, arguments) : answer.to(arguments);
        }));
  }

  static <T extends IInterface> void publish(String name, Class<T> type,
      Map<String, Answer> answers) {
    ShadowServiceManager.addBinderService(name, type, of(type, answers));
  }
}
