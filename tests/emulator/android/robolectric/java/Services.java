package dev.troop.agent;

import android.app.Application;
import android.app.Service;
import android.content.ComponentName;
import android.content.Intent;
import android.content.ServiceConnection;
import android.content.pm.ResolveInfo;
import android.os.Handler;
import android.os.IBinder;
import android.os.Looper;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ServiceController;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowApplication;
import org.robolectric.shadows.ShadowContextImpl;

/** The app's services, all in its one process. Robolectric only notes that they are wanted. */
final class Services {
  /** Binds to the service itself, where Robolectric would give a null binder. */
  @Implements(className = ShadowContextImpl.CLASS_NAME)
  public static final class Binding extends ShadowContextImpl {
    @Implementation
    @Override
    protected boolean bindService(Intent intent, ServiceConnection connection, int flags) {
      return instance.bind(intent, connection);
    }

    @Implementation
    @Override
    protected void unbindService(ServiceConnection connection) {
      if (instance.bound.remove(connection) == null) {
        throw new IllegalArgumentException("Service not registered: " + connection);
      }
    }
  }

  private static Services instance;

  private final Application application = RuntimeEnvironment.getApplication();
  private final Map<ComponentName, ServiceController<Service>> running = new HashMap<>();
  private final Map<ServiceConnection, ComponentName> bound = new HashMap<>();
  private int starts;

  Services() {
    instance = this;
  }

  void start(Intent intent) {
    ComponentName name = resolve(intent);
    if (name != null) {
      serviceOf(name).onStartCommand(intent, 0, ++starts);
    }
  }

  /** Carries out what the app has asked for. */
  void settle() {
    ShadowApplication asked = Shadow.extract(application);
    while (asked.peekNextStartedService() != null) {
      start(asked.getNextStartedService());
    }
    for (Intent next = asked.getNextStoppedService(); next != null;
        next = asked.getNextStoppedService()) {
      ComponentName name = resolve(next);
      if (running.containsKey(name) && !bound.containsValue(name)) {
        running.remove(name).destroy();
      }
    }
  }

  void evict(Consumer<Runnable> quietly) {
    running.values().forEach(service -> quietly.accept(service::destroy));
    running.clear();
    bound.clear();
    Shadow.<ShadowApplication>extract(application).clearStartedServices();
  }

  private boolean bind(Intent intent, ServiceConnection connection) {
    ComponentName name = resolve(intent);
    bound.put(connection, name);
    return name != null && new Handler(Looper.getMainLooper()).post(() -> {
      IBinder binder = bound.containsKey(connection) ? serviceOf(name).onBind(intent) : null;
      if (binder != null) {
        connection.onServiceConnected(name, binder);
      }
    });
  }

  private Service serviceOf(ComponentName name) {
    if (!running.containsKey(name)) {
      Service service = AppProcess.instantiate(name.getClassName());
      running.put(name, ServiceController.of(service, null));
      running.get(name).create();
    }
    return running.get(name).get();
  }

  private ComponentName resolve(Intent intent) {
    ResolveInfo found = application.getPackageManager().resolveService(intent, 0);
    return found == null ? null : found.serviceInfo.getComponentName();
  }
}
