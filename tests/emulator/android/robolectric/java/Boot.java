package dev.troop.agent;

import android.app.Activity;
import android.app.Application;
import android.app.UiAutomation;
import android.content.Intent;
import java.io.IOException;
import java.time.Duration;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.ConscryptMode;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowChoreographer;
import org.robolectric.shadows.ShadowLog;
import org.robolectric.shadows.ShadowView;

/** Has Robolectric set up Android and the app's package. Its one test is the device's life. */
@RunWith(RobolectricTestRunner.class)
@GraphicsMode(GraphicsMode.Mode.NATIVE)
@ConscryptMode(ConscryptMode.Mode.OFF)
@Config(sdk = 34, qualifiers = "w411dp-h914dp-420dpi", shadows = {
    AccessibilityService.Events.class, Services.Binding.class, SystemServer.Tasks.class,
    Boot.Automation.class, Boot.VirtualDevices.class})
public final class Boot {
  /** Replaces Robolectric's shadow, so that the agent meets the real class. */
  @Implements(UiAutomation.class)
  public static final class Automation {}

  /** Replaces Robolectric's shadow, which names a class that Android 14 lacks. */
  @Implements(className = "android.companion.virtual.VirtualDeviceManager", isInAndroidSdk = false)
  public static final class VirtualDevices {}

  @Test
  public void live() throws IOException {
    ShadowLog.setCaptureLogsEnabled(false);
    ShadowView.setUseRealViewAnimations(true);
    ShadowChoreographer.setPaused(true);
    ShadowChoreographer.setFrameDelay(Duration.ofMillis(16));
    warmUp();
    new SystemServer(Integer.getInteger("troop.port")).run();
  }

  /** The first activity loads so many classes that it would look like a freeze. */
  private static void warmUp() {
    Application app = RuntimeEnvironment.getApplication();
    Intent launch = app.getPackageManager().getLaunchIntentForPackage(app.getPackageName());
    Activity first = AppProcess.instantiate(launch.getComponent().getClassName());
    ActivityController.of(first, launch).setup().close();
  }
}
