# Android's own Monkey with its default mix and no throttle, on a device
# needs program adb: Install Android's platform tools.
defaults: [external]
# Monkey has a count but no time limit. The --ignore flags keep it going after a crash, as other explorers do.
command: [adb, -s, "{serial}", shell, monkey, -p, "{package}", -s, "{seed}",
          --ignore-crashes, --ignore-timeouts, --ignore-security-exceptions, -v, 100000000]
stop: [adb, -s, "{serial}", shell, "kill $(pidof com.android.commands.monkey)"]
