# An installed DroidBot at its defaults, on a device
# needs program droidbot: Install it from its own repository.
defaults: [external]
command: [droidbot, -d, "{serial}", -a, "{apk}", -o, "{output}", -timeout, "{seconds}", -keep_app]
