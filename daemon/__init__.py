"""The program: actors, the engines that they drive, and the command line."""

import os

# onnxruntime would otherwise keep a device id and upload usage reports. It reads this as it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
