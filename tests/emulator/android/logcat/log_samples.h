#pragma once

#include <string_view>

namespace troop::android::samples {

inline constexpr std::string_view kTrace =
    "java.lang.RuntimeException: Unable to start\n"
    "\tat android.app.ActivityThread.main(ActivityThread.java:10)\n"
    "\tSuppressed: java.io.IOException: closing\n"
    "\t\tat com.example.shopping.Files.close(Files.kt:5)\n"
    "\tCaused by: java.io.EOFException\n"
    "\t\t... 1 more\n"
    "Caused by: java.lang.IllegalStateException: no cart: a, b\n"
    "\tat okhttp3.Call.execute(Unknown Source:3)\n"
    "\tat com.example.shopping.Cart.pay(Cart.kt:42)\n"
    "\t... 1 more\n";

inline constexpr std::string_view kSignal =
    "Fatal signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0 in tid 101 (worker), "
    "pid 100 (xample.shopping)";

inline constexpr std::string_view kTombstone =
    "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***\n"
    "ABI: 'x86_64'\n"
    "pid: 100, ppid: 7, tid: 101, name: worker  >>> com.example.shopping <<<\n"
    "signal 11 (SIGSEGV), code 1 (SEGV_MAPERR), fault addr 0x0\n"
    "Cause: null pointer dereference\n"
    "\n"
    "backtrace:\n"
    "      #00 pc 0001d1a0  /apex/com.android.runtime/lib64/bionic/libc.so (strlen+16)\n"
    "      #01 pc 00000010  /data/app/com.google.android.webview-1/lib/libweb.so (BuildId: 0f)\n"
    "      #02 pc 00000abc  /data/app/com.example.shopping-1/base.apk!libshop.so (offset 0x1000) "
    "(shop::Cart::operator+(int)+20) (BuildId: 1f)\n";

inline constexpr std::string_view kDump =
    "*** *** *** *** *** *** *** *** *** *** *** *** *** *** *** ***\n"
    "pid: 100, tid: 101, name: worker  >>> com.example.shopping <<<\n"
    "signal 35 (<debuggerd signal>), code -1 (SI_QUEUE), fault addr --------\n"
    "Abort message: 'attempted to close file descriptor 7, expected to be unowned'\n"
    "backtrace:\n"
    "      #00 pc 0008a1c4  /apex/com.android.runtime/lib64/bionic/libc.so (fdsan_error+584)\n";

}  // namespace troop::android::samples
