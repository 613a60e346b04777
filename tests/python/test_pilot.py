"""The pilot, on a robot that is simulated here and shares no code with the product."""

from __future__ import annotations

import cmath
import math
import socket
import struct
from collections import deque

import pytest

import ocellus

RATE = 50
BOUNDS = (-1.5, -1, 1.5, 1)
OMNI = [math.radians(degrees) for degrees in (60, 180, -60)]


class Toy:
    """It goes 80% as fast as it is told and 0.2 rad to the left, and is seen 160 ms late."""

    def __init__(self) -> None:
        self.body = ocellus.ManualBody(OMNI, top_wheel_speed=3)
        self.t = 0.0
        self.at = 0j
        self.heading = 0.0
        self.others: list[tuple[float, float]] = []
        self.on_the_way = deque([(0.0, 0.0, 0.0)] * 8)

    def step(self) -> float:
        forward, left, spin = self.body.command
        course = self.heading + spin / RATE / 2 + 0.2
        self.at += 0.8 * complex(forward, left) * cmath.exp(1j * course) / RATE
        self.heading = math.remainder(self.heading + spin / RATE, math.tau)
        self.t += 1 / RATE
        self.on_the_way.append((self.at.real, self.at.imag, self.heading))
        self.body.see(self.t, self.on_the_way.popleft(), self.others)
        return self.t


def test_a_robot_learns_to_drive_and_goes_round_another() -> None:
    toy = Toy()
    test_drive = ocellus.TestDrive(toy.body, BOUNDS, seconds=25)
    while not test_drive.is_over:
        test_drive.cycle(toy.step())
    drive = test_drive.learn(network=False).drive
    assert drive.latency == pytest.approx(0.16, abs=0.008)

    toy.at, toy.others = -1 + 0j, [(0, 0.02)]
    pilot = ocellus.Pilot(toy.body, drive, BOUNDS)
    for _ in range(RATE):
        assert pilot.cycle(toy.step()) == "idle"
    pilot.go_to(1, 0, 2)
    while pilot.cycle(toy.step()) == "driving" and toy.t < 40:
        assert abs(toy.at - 0.02j) > 0.2
    assert pilot.status == "arrived"
    assert (toy.at.real, toy.at.imag, toy.heading) == pytest.approx((1, 0, 2), abs=0.03)


def test_bad_arguments_are_named() -> None:
    body = ocellus.ManualBody(None)
    with pytest.raises(ocellus.Error, match="enclose nothing"):
        ocellus.Pilot(body, ocellus.Drive(), (1, 1, -1, -1))
    with pytest.raises(ocellus.Error, match="three or four"):
        ocellus.ManualBody([0, 1])
    assert ocellus.Pilot(body, ocellus.Drive(), BOUNDS).cycle(0) == "lost"


def test_a_simulator_that_shows_nothing_is_only_told_to_stop() -> None:
    with socket.socket(type=socket.SOCK_DGRAM) as simulator:
        simulator.bind(("127.0.0.1", 0))
        simulator.settimeout(5)
        with socket.socket(type=socket.SOCK_DGRAM) as spare:
            spare.bind(("127.0.0.1", 0))
            vision = "127.0.0.1:%d" % spare.getsockname()[1]
        control = "127.0.0.1:%d" % simulator.getsockname()[1]
        with ocellus.LinkedBody.ssl_simulator(control, vision, id=5) as body:
            pilot = ocellus.Pilot(body, ocellus.Drive(), BOUNDS)
            pilot.go_to(1, 0)
            assert pilot.cycle(body.next_cycle()) == "lost"
            packet, sender = simulator.recvfrom(100)
            assert packet[2:4] == b"\x08\x05"
            assert struct.unpack("<xfxfxf", packet[-15:]) == (0, 0, 0)
            simulator.sendto(b"\x0a\x04\x0a\x02NO", sender)
            with pytest.raises(ocellus.Error, match="refuses the command"):
                pilot.cycle(body.next_cycle())
        with pytest.raises(ocellus.Error, match="closed"):
            body.next_cycle()
