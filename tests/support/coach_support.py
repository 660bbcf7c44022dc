"""For tests of the coach: a record of what its radio was told to send, read by Digi's own code."""

from itertools import pairwise
from typing import NamedTuple

from digi.xbee.models.mode import OperatingMode
from digi.xbee.packets.raw import TX16Packet


class Packet(NamedTuple):
    at: float
    boat: int
    data: str  # in hex


def record_packets(model, api_mode=1):
    """From now on, the returned list gets each packet that the driver writes."""
    packets, receive = [], model.receive

    def listen(data, when):
        raw = bytearray(data) if api_mode == 1 else TX16Packet.unescape_data(bytearray(data))
        if raw[0] == 0x7E and raw[3] == 0x01:
            packet = TX16Packet.create_packet(raw, OperatingMode.API_MODE)
            kind, boat = packet.x16bit_dest_addr.address
            assert kind == 0xAF
            packets.append(Packet(when, boat, packet.rf_data.hex(" ").upper()))
        receive(data, when)

    model.receive = listen
    return packets


def boat(cabinet, number=6):
    return next(each for each in cabinet.get("radio")["boats"] if each["number"] == number)


def shortest_gap(packets):
    return min(b.at - a.at for a, b in pairwise(packets))
