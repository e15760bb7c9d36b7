"""Addresses are only classified here: none is contacted."""

from ipaddress import ip_address, ip_network

import pytest

from topiccrawl.policy.networks import Reach, is_allowed, reach_of

CLASSES = {
    Reach.PUBLIC: ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::93.184.216.34"],
    Reach.LOOPBACK: ["127.9.9.9", "::1", "::ffff:127.0.0.1", "2002:7f00:1::"],
    Reach.PRIVATE: ["10.0.0.1", "172.16.0.1", "192.168.1.1", "100.64.0.1", "fd00::1", "64:ff9b::10.0.0.1"],
    Reach.LINK_LOCAL: ["169.254.1.1", "fe80::1", "::ffff:169.254.1.1"],
    Reach.RESERVED: ["0.0.0.0", "::", "224.0.0.1", "255.255.255.255"],
}


@pytest.mark.parametrize("reach", CLASSES)
def test_addresses_fall_into_their_classes(reach):
    assert {reach_of(ip_address(address)) for address in CLASSES[reach]} == {reach}


@pytest.mark.parametrize("seed", CLASSES)
def test_a_seed_opens_only_its_own_class_and_never_link_local(seed):
    seeds = [ip_address(CLASSES[seed][0])]
    opened = {reach for reach, (first, *_) in CLASSES.items() if is_allowed(ip_address(first), seeds, [])}
    assert opened == {Reach.PUBLIC} | ({seed} & {Reach.LOOPBACK, Reach.PRIVATE})


@pytest.mark.parametrize("fake", ["198.18.0.7", "198.19.255.254", "::ffff:198.18.0.7"])
def test_a_name_behind_fake_ip_dns_is_public_and_opens_no_class(fake):
    assert is_allowed(ip_address(fake), [], [])
    assert not is_allowed(ip_address("192.168.1.1"), [ip_address(fake)], [])


def test_an_allowed_network_opens_just_its_range():
    networks = [ip_network("169.254.1.0/24")]
    assert is_allowed(ip_address("169.254.1.1"), [], networks)
    assert not is_allowed(ip_address("169.254.2.1"), [], networks)
