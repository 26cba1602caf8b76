package dev.troop.agent;

import android.app.ActivityManager;
import android.app.ActivityManagerNative;
import android.app.IActivityManager;
import android.content.Context;
import android.graphics.Point;
import android.hardware.input.IInputManager;
import android.hardware.input.InputManagerGlobal;
import android.os.IPowerManager;
import android.view.InputEvent;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.util.ReflectionHelpers;

/** Obeys the phone, and answers the binder calls that the agent makes. */
final class SystemServer {
  /** Tells the agent what is in front. */
  @Implements(value = ActivityManagerNative.class, isInAndroidSdk = false)
  public static final class Tasks {
    private static IActivityManager manager;

    @Implementation
    public static IActivityManager getDefault() {
      return manager;
    }
  }

  private final MainThread main = new MainThread();
  private final Windows windows = new Windows();
  private final Link link;
  private final AppProcess app;
  private final HostedAgent agent;

  SystemServer(int port) throws IOException {
    link = new Link(port);
    app = new AppProcess(link, windows);
    Dispatcher dispatcher = new Dispatcher(link, windows);
    new AccessibilityService(main, windows).publish();
    Binders.publish(Context.POWER_SERVICE, IPowerManager.class,
        Map.of("isInteractive", arguments -> true));
    Tasks.manager = Binders.of(IActivityManager.class,
        Map.of("getTasks", arguments -> main.ask(this::tasks, List.of())));
    InputManagerGlobal input = InputManagerGlobal.getInstance();
    ReflectionHelpers.setField(input, "mIm",
        Binders.over(IInputManager.class, input.getInputManagerService(),
            Map.of("injectInputEventToTarget", arguments -> {
              InputEvent event = ((InputEvent) arguments[0]).copy();
              main.post(() -> dispatcher.dispatch(event));
              return true;
            })));
    agent = new HostedAgent(link);
  }

  void run() {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, error) -> main.post(() -> app.crash(thread.getName(), error)));
    new Thread(this::listen, "link").start();
    main.loop(app::tidy, app::paint, error -> app.crash("main", error));
  }

  private void listen() {
    try {
      while (true) {
        route(link.receive());
      }
    } catch (IOException | RuntimeException e) {
      e.printStackTrace();
      Runtime.getRuntime().halt(0);
    }
  }

  private void route(Link.Received message) throws IOException {
    switch (message.verb()) {
      case "connect" -> agent.connect(message.number(0), message.flag(1));
      case "agent" -> {
        app.noteStall(main.isStuck());
        agent.receive(message.rest());
      }
      case "finger" -> agent.sense(message.number(0),
          new Point(message.number(1), message.number(2)), message.flag(3));
      case "display" -> {
        agent.setCover(message.words().get(2));
        main.post(() -> app.setDisplay(message.number(0), message.flag(1),
            !message.words().get(2).isEmpty()));
      }
      case "kill" -> {
        main.post(app::kill);
        main.unstick();
      }
      default -> main.post(() -> app.obey(message));
    }
  }

  private List<ActivityManager.RunningTaskInfo> tasks() {
    ActivityManager.RunningTaskInfo task = new ActivityManager.RunningTaskInfo();
    task.topActivity = app.topActivity();
    return List.of(task);
  }
}
