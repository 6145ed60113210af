//! An HTTP client that keeps to the machine's proxies and root certificates.

use evalsmith_engine::Error;
use std::env;
use std::sync::Arc;
use std::time::Duration;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

pub(super) fn client(timeout: Duration) -> Result<Agent, Error> {
    // ureq passes over a proxy that it cannot parse, and would then connect without one.
    for name in [
        "ALL_PROXY",
        "all_proxy",
        "HTTPS_PROXY",
        "https_proxy",
        "HTTP_PROXY",
        "http_proxy",
    ] {
        let Some(address) = env::var_os(name).filter(|address| !address.is_empty()) else {
            continue;
        };
        if address
            .to_str()
            .is_none_or(|address| Proxy::new(address).is_err())
        {
            // The address is not shown, since it may hold a password.
            return Err(Error::at(
                name,
                "expected a proxy such as http://HOST:PORT or socks5h://HOST:PORT",
            ));
        }
        break;
    }
    #[allow(
        deprecated,
        reason = "ring lacks post-quantum key exchange, which public archives can do without"
    )]
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .timeout_connect(Some(timeout))
        .timeout_recv_response(Some(timeout))
        .user_agent(concat!("evalsmith/", env!("CARGO_PKG_VERSION")));
    Ok(config.build().into())
}
