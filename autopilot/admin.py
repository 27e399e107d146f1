from autopilot.coding import admin as coding  # noqa: F401
from autopilot.policy import admin as policy  # noqa: F401
