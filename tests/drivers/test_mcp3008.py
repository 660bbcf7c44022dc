import pytest

from rig import Parts

VECTORS = [(0, "01 80 00", "00 02 00", 512), (4, "01 C0 00", "FF F9 2C", 300),
           (7, "01 F0 00", "00 03 FF", 1023)]  # fmt: skip


@pytest.fixture
def parts():
    with Parts(adc={}) as parts:
        yield parts


@pytest.mark.parametrize(("channel", "sent", "reply", "code"), VECTORS)
def test_the_driver_speaks_the_datasheets_bytes(parts, channel, sent, reply, code):
    parts.models["adc"].shift = {bytes.fromhex(sent): bytes.fromhex(reply)}.__getitem__

    assert parts.drivers["adc"].read(channel) == code


@pytest.mark.parametrize(("channel", "sent", "reply", "code"), VECTORS)
def test_so_does_the_model_from_the_null_bit_on(parts, channel, sent, reply, code):
    model = parts.models["adc"]
    model.inputs[channel] = lambda: code

    answer = model.shift(bytes.fromhex(sent))

    assert int.from_bytes(answer) & 0x7FF == int.from_bytes(bytes.fromhex(reply)) & 0x7FF


@pytest.mark.parametrize(("fault", "cause"), [("absent", "reads 0"), ("noise", "make no sense")])
def test_a_dead_chip_is_down_until_it_returns(parts, fault, cause):
    adc = parts.drivers["adc"]

    parts.fault("adc", fault)
    parts.until(lambda: cause in (adc.health.cause or ""))
    parts.fault("adc", "none")
    parts.until(lambda: adc.health.state == "ok", seconds=3)
