/// SHA-256, in hex.
pub fn sha256(bytes: &[u8]) -> String {
    ring::digest::digest(&ring::digest::SHA256, bytes).as_ref().iter().map(|byte| format!("{byte:02x}")).collect()
}

/// As OCI writes it.
pub fn of_module(bytes: &[u8]) -> String {
    format!("sha256:{}", sha256(bytes))
}
