//! gatord's integers: signed LEB128, which is neither protobuf's varint nor its zigzag.

use super::Garbled;

const MORE: u8 = 0x80;

/// Keeps its place, since the bytes at hand may end within an integer.
#[derive(Default)]
pub struct Ints {
    value: i64,
    bits: u32,
}

impl Ints {
    /// `None` once `bytes` is used up.
    #[inline]
    pub fn next(&mut self, bytes: &mut &[u8]) -> Result<Option<i64>, Garbled> {
        let Self {
            mut value,
            mut bits,
        } = std::mem::take(self);
        while let Some(&byte) = bytes.split_off_first() {
            value |= i64::from(byte & !MORE).checked_shl(bits).ok_or(Garbled)?;
            bits += 7;
            if byte & MORE == 0 {
                // The last bit read is the sign.
                let unused = i64::BITS.saturating_sub(bits);
                return Ok(Some(value << unused >> unused));
            }
        }
        *self = Self { value, bits };
        Ok(None)
    }

    pub fn is_within_one(&self) -> bool {
        self.bits > 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_encodings_are_read_wherever_they_are_cut() {
        let known: [(&[u8], i64); 7] = [
            (b"\x3f", 63),
            (b"\xc0\x00", 64),
            (b"\xac\x02", 300),
            (b"\x7f", -1),
            (b"\xbf\x7f", -65),
            (b"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x00", i64::MAX),
            (b"\x80\x80\x80\x80\x80\x80\x80\x80\x80\x7f", i64::MIN),
        ];
        for (bytes, value) in known {
            for cut in 0..bytes.len() {
                let mut ints = Ints::default();
                assert_eq!(ints.next(&mut &bytes[..cut]), Ok(None));
                assert_eq!(ints.next(&mut &bytes[cut..]), Ok(Some(value)));
            }
        }
    }

    #[test]
    fn an_eleventh_byte_is_garbled() {
        assert_eq!(Ints::default().next(&mut &[0x80; 11][..]), Err(Garbled));
    }
}
