//! Models with real headers and nothing behind them.

/// A VGF file of version 0.4.3.
pub fn vgf() -> Vec<u8> {
    const HEADER_BYTES: u64 = 128;
    const SECTION_BYTES: u64 = 64;
    let mut bytes = b"VGF1\0\0\0\0\0\x04\x03\0\0\0\0\0".to_vec();
    for section in 0..4 {
        bytes.extend((HEADER_BYTES + section * SECTION_BYTES).to_le_bytes());
        bytes.extend(SECTION_BYTES.to_le_bytes());
    }
    bytes.resize((HEADER_BYTES + 4 * SECTION_BYTES) as usize, 0);
    bytes
}

/// An ExecuTorch `.pte` file for a back end such as `VgfBackend`, whose name ends its program.
pub fn executorch(backend: &str, program_bytes: usize, weight_bytes: usize) -> Vec<u8> {
    let mut bytes = b"\x20\0\0\0ET12eh00\x18\0\0\0".to_vec();
    // The program's size, and then where the weights start.
    bytes.extend([(program_bytes as u64).to_le_bytes(); 2].as_flattened());
    bytes.resize(program_bytes - backend.len(), 0);
    bytes.extend(backend.as_bytes());
    bytes.resize(program_bytes + weight_bytes, 0);
    bytes
}
