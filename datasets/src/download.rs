//! The only code in the workspace that opens a connection.

use std::sync::Arc;
use std::time::Duration;

/// The body at `url`, unless it takes longer than `timeout` or exceeds `limit` bytes.
pub(crate) fn download(url: &str, limit: u64, timeout: Duration) -> Result<Vec<u8>, ureq::Error> {
    #[allow(deprecated)]
    // ring has no post-quantum key exchange; these files are public and hashed.
    let tls = ureq::tls::TlsConfig::builder()
        // A company's network may sign all traffic with a certificate of its own.
        .root_certs(ureq::tls::RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .timeout_connect(Some(timeout.min(Duration::from_secs(15))))
        .timeout_global(Some(timeout));
    config.build().new_agent().get(url).call()?.body_mut().with_config().limit(limit).read_to_vec()
}

#[cfg(test)]
mod tests {
    use crate::store::{Remote, Store};
    use crate::{Error, sha256, verify};
    use std::io::{Read, Write};
    use std::net::TcpListener;
    use std::time::Duration;

    /// Answers one request on a loopback port, then keeps the connection open for a while.
    fn serve(response: &'static str) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/data", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
            stream.write_all(response.as_bytes()).unwrap();
            std::thread::sleep(Duration::from_secs(10));
        });
        url
    }

    fn fetch(store: &Store, url: &str) -> Result<(), Error> {
        store.fetch(&Remote { file: "data", url, limit: 10 }, |bytes| {
            verify(bytes, &sha256(b"good"))
        })
    }

    const GOOD: &str = "HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\ngood";

    #[test]
    fn a_download_is_cached_and_a_damaged_cache_is_replaced() {
        let cache = tempfile::tempdir().unwrap();
        let (store, url) = (Store::new(cache.path()), serve(GOOD));
        fetch(&store, &url).unwrap();
        fetch(&store.clone().offline(), &url).unwrap();
        std::fs::write(cache.path().join("data"), "torn").unwrap();
        fetch(&store, &serve(GOOD)).unwrap();
        assert_eq!(std::fs::read(cache.path().join("data")).unwrap(), b"good");
    }

    #[test]
    fn a_failed_download_says_why_and_leaves_nothing() {
        for (response, reason) in [
            ("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nevil", "SHA-256"),
            ("HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "404"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\ngo", "timeout"),
            ("HTTP/1.1 200 OK\r\nContent-Length: 16\r\n\r\ngoodgoodgoodgood", "limit"),
        ] {
            let cache = tempfile::tempdir().unwrap();
            let store = Store::new(cache.path()).timeout(Duration::from_secs(2));
            let message = fetch(&store, &serve(response)).unwrap_err().to_string();
            assert!(message.contains(reason) && message.contains("FEWLABEL_MIRROR"), "{message}");
            assert_eq!(cache.path().read_dir().unwrap().count(), 0);
        }
    }

    #[test]
    fn offline_or_with_a_mirror_no_connection_is_opened() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}/data", listener.local_addr().unwrap());
        let (cache, mirror) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let store = Store::new(cache.path()).mirror(mirror.path());
        assert!(matches!(fetch(&store.clone().offline(), &url), Err(Error::Unavailable { .. })));
        std::fs::write(mirror.path().join("data"), "good").unwrap();
        fetch(&store, &url).unwrap();
        std::fs::write(mirror.path().join("data"), "evil").unwrap();
        assert!(matches!(fetch(&store, &url), Err(Error::Damaged { .. })));
        assert!(listener.accept().is_err());
    }
}
