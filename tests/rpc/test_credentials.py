import pytest

from ktrans.errors import UsageError
from ktrans.rpc.credentials import is_loopback, server_tls
from ktrans.settings import Settings


@pytest.mark.parametrize("address", ["127.0.0.1:1", "127.8.0.1:1", "[::1]:1", "localhost:1"])
def test_this_machine_is_loopback(address):
    assert is_loopback(address)


@pytest.mark.parametrize(
    "address", ["0.0.0.0:1", "[::]:1", ":1", "192.0.2.1:1", "127.0.0.1.example:1", "localhost.example:1"]
)
def test_nothing_else_is(address):
    assert not is_loopback(address)


def test_half_a_tls_setting_is_an_error_and_not_plain_text():
    with pytest.raises(UsageError, match="both"):
        server_tls(Settings(tls_cert=__file__))
