//! Which addresses a request may go to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

/// How far a URL is trusted, which follows from who supplied it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reach {
    /// From the operator's files or environment. Podman, for one, puts its host on a link-local address.
    Anywhere,
    /// Typed by the owner: the internet, private networks and loopback.
    OwnNetworks,
    /// Named by a server on the internet, or by another person: only the internet.
    Public,
}

/// Cloud metadata services outside the link-local ranges: Alibaba, Azure and Oracle; then AWS and Google.
const METADATA_V4: [Ipv4Addr; 3] =
    [Ipv4Addr::new(100, 100, 100, 200), Ipv4Addr::new(168, 63, 129, 16), Ipv4Addr::new(192, 0, 0, 192)];
const METADATA_V6: [Ipv6Addr; 2] =
    [Ipv6Addr::new(0xfd00, 0xec2, 0, 0, 0, 0, 0, 0x254), Ipv6Addr::new(0xfd20, 0xce, 0, 0, 0, 0, 0, 0x254)];

impl Reach {
    pub fn allows(self, address: IpAddr) -> bool {
        match self {
            Self::Anywhere => true,
            Self::OwnNetworks => !is_off_limits(address),
            Self::Public => !is_off_limits(address) && !is_private(address),
        }
    }
}

fn is_private(address: IpAddr) -> bool {
    match address {
        // The last is the carriers' shared range, which Tailscale uses.
        IpAddr::V4(v4) => v4.is_loopback() || v4.is_private() || matches!(v4.octets(), [100, 64..128, ..]),
        IpAddr::V6(v6) if v6.is_loopback() => true,
        IpAddr::V6(v6) => match embedded_v4(v6) {
            Some(v4) => is_private(v4.into()),
            // Site-local addresses, and a network's own NAT64.
            None => v6.is_unique_local() || matches!(v6.segments(), [0xfec0..0xff00, ..] | [0x64, 0xff9b, 1, ..]),
        },
    }
}

fn is_off_limits(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(v4) => {
            let is_unspecified = v4.octets()[0] == 0;
            is_unspecified || v4.is_link_local() || v4.is_multicast() || v4.is_broadcast() || METADATA_V4.contains(&v4)
        }
        IpAddr::V6(v6) if v6.is_loopback() => false,
        IpAddr::V6(v6) => match embedded_v4(v6) {
            Some(v4) => is_off_limits(v4.into()),
            None => v6.is_unicast_link_local() || v6.is_multicast() || METADATA_V6.contains(&v6),
        },
    }
}

/// The IPv4 address behind a mapped, compatible, NAT64 or 6to4 one. `::` gives 0.0.0.0.
fn embedded_v4(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match address.segments() {
        [0, 0, 0, 0, 0, 0 | 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            Some(Ipv4Addr::from(u32::from(high) << 16 | u32::from(low)))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn addresses(list: &str) -> impl Iterator<Item = IpAddr> {
        list.split_whitespace().map(|address| address.parse().unwrap())
    }

    #[test]
    fn the_owner_reaches_loopback_private_networks_and_the_internet() {
        let allowed = "127.0.0.1 ::1 ::ffff:127.0.0.1 10.0.0.7 192.168.1.20 100.101.102.103 fd12::1 203.0.113.9
            2001:db8::1 64:ff9b::203.0.113.9";
        for address in addresses(allowed) {
            assert!(Reach::OwnNetworks.allows(address), "{address}");
        }
    }

    #[test]
    fn a_server_on_the_internet_reaches_only_the_internet() {
        let refused = "127.0.0.1 ::1 ::ffff:127.0.0.1 10.0.0.7 172.16.0.1 192.168.1.20 100.101.102.103 fd12::1 fec0::1
            64:ff9b::10.0.0.7 2002:c0a8:114::1 169.254.169.254 0.0.0.0";
        for address in addresses(refused) {
            assert!(!Reach::Public.allows(address), "{address}");
        }
        for address in addresses("203.0.113.9 100.128.0.1 172.32.0.1 2001:db8::1 64:ff9b::203.0.113.9") {
            assert!(Reach::Public.allows(address), "{address}");
        }
    }

    #[test]
    fn only_the_operator_reaches_link_local_metadata_unspecified_and_multicast_addresses() {
        let refused = "169.254.169.254 169.254.0.1 fe80::1 febf::1 100.100.100.200 168.63.129.16 fd00:ec2::254
            0.0.0.0 0.1.2.3 :: 224.0.0.1 239.255.255.250 ff02::1 255.255.255.255
            ::ffff:169.254.169.254 ::ffff:0.0.0.0 ::ffff:224.0.0.1 ::169.254.169.254 64:ff9b::169.254.169.254
            2002:a9fe:a9fe::1";
        for address in addresses(refused) {
            assert!(!Reach::OwnNetworks.allows(address), "{address}");
            assert!(Reach::Anywhere.allows(address), "{address}");
        }
    }
}
