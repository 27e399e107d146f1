import pytest

from config.belonging import leave_marks, require_same_keys
from config.servers.errors import CannotStart


def test_the_secret_key_can_be_changed_on_purpose_and_the_encryption_key_never(firm, settings):
    leave_marks()
    settings.SECRET_KEY = "new"
    leave_marks()
    with pytest.raises(CannotStart, match="process's SECRET_KEY must"):
        require_same_keys()
    settings.ENCRYPTION_KEY = "new"
    leave_marks(new_secret_key=True)
    with pytest.raises(CannotStart, match="process's ENCRYPTION_KEY must"):
        require_same_keys()
