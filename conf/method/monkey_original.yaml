# Android's own Monkey with its default mix but for system keys, and no throttle, on a device
# needs program adb: Install Android's platform tools.
defaults: [external]
# Monkey has a count but no time limit. The --ignore flags keep it going after a crash, as other explorers do.
# It takes a seed of 0 for the clock, so a 1 goes before the seed. It refuses system keys on a device that has none.
command: [adb, -s, "{serial}", shell, monkey, -p, "{package}", -s, "1{seed}", --pct-syskeys, 0,
          --ignore-crashes, --ignore-timeouts, --ignore-security-exceptions, -v, 100000000]
stop: [adb, -s, "{serial}", shell, "kill $(pidof com.android.commands.monkey)"]
