# An installed DroidBot with a running Humanoid service at its default address, on a device
# needs program droidbot: Install it from its own repository.
defaults: [external]
command: [droidbot, -d, "{serial}", -a, "{apk}", -o, "{output}", -timeout, "{seconds}", -keep_app,
          -humanoid, "localhost:50405"]
