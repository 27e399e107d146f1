from autopilot.policy import admin as policy  # noqa: F401
