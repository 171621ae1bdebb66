//! Writes an arm64 ELF library: headers, a build id, strings, code and a section table.

use std::io::{self, Read, Write};

const HEADER_BYTES: u64 = 64;
const SEGMENT_BYTES: u64 = 56;
const SECTION_BYTES: u64 = 64;
const NOTE_OFFSET: u64 = HEADER_BYTES + 3 * SEGMENT_BYTES;
const NOTE_BYTES: u64 = 36;
const SECTION_NAMES: &[u8; 48] = b"\0.note.gnu.build-id\0.rodata\0.text\0.shstrtab\0\0\0\0\0";

/// `b .+4`, which clang leaves all over its code at -O0.
const IDLE_BRANCH: u32 = 0x1400_0001;
/// `ldr`, `str`, `add`, `mov`, `cmp`, `ldp`, `stp` and `bl`, with their operands left blank.
const INSTRUCTIONS: [u32; 8] = [
    0xf940_0000,
    0xf900_0000,
    0x9100_0000,
    0xaa00_03e0,
    0xf100_001f,
    0xa940_0000,
    0xa900_0000,
    0x9400_0000,
];

#[derive(Debug, Clone)]
pub struct Library {
    name: String,
    abi: String,
    strings: Vec<u8>,
    code_bytes: u64,
    page_bytes: u64,
    is_optimised: bool,
    /// `None` if it is deflated.
    pub(super) zip_alignment: Option<u16>,
}

impl Library {
    /// Optimised, stored, and fit for 16 KB pages.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            abi: "arm64-v8a".to_owned(),
            strings: Vec::new(),
            code_bytes: 8 << 10,
            page_bytes: 16 << 10,
            is_optimised: true,
            zip_alignment: Some(16 << 10),
        }
    }

    /// Only the folder changes.
    pub fn abi(mut self, abi: &str) -> Self {
        abi.clone_into(&mut self.abi);
        self
    }

    /// See [`marks`](super::marks).
    pub fn marks(mut self, marks: &[&[u8]]) -> Self {
        self.strings.extend(marks.concat());
        self
    }

    /// Rounded up to whole pairs of instructions.
    pub fn code_bytes(mut self, bytes: u64) -> Self {
        self.code_bytes = bytes.next_multiple_of(8);
        self
    }

    /// What the segments are aligned to.
    pub fn page_bytes(mut self, bytes: u64) -> Self {
        self.page_bytes = bytes;
        self
    }

    pub fn unoptimised(mut self) -> Self {
        self.is_optimised = false;
        self
    }

    pub fn stored_aligned_to(mut self, bytes: u16) -> Self {
        self.zip_alignment = Some(bytes);
        self
    }

    pub fn deflated(mut self) -> Self {
        self.zip_alignment = None;
        self
    }

    pub fn path(&self) -> String {
        format!("lib/{}/{}", self.abi, self.name)
    }

    /// It follows from the name.
    pub fn build_id(&self) -> [u8; 20] {
        let mut random = self.random();
        std::array::from_fn(|_| random.u8(..))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_to(&mut bytes).expect("memory takes any write");
        bytes
    }

    pub(super) fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        let strings = NOTE_OFFSET + NOTE_BYTES;
        let strings_end = strings + self.strings.len() as u64;
        let code = strings_end.next_multiple_of(16);
        let names = code + self.code_bytes;
        let sections = names + SECTION_NAMES.len() as u64;

        // A shared object for AArch64, with three segments and five sections.
        out.write_all(b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\xb7\0\x01\0\0\0")?;
        out.write_all(
            [0, HEADER_BYTES, sections]
                .map(u64::to_le_bytes)
                .as_flattened(),
        )?;
        let counts = [0, 0, HEADER_BYTES, SEGMENT_BYTES, 3, SECTION_BYTES, 5, 4];
        out.write_all(counts.map(|it| (it as u16).to_le_bytes()).as_flattened())?;

        let (load, note, readable, executable) = (1, 4, 4, 5);
        let code_address = code + self.page_bytes;
        for (kind, flags, offset, address, size, alignment) in [
            (load, readable, 0, 0, strings_end, self.page_bytes),
            (
                load,
                executable,
                code,
                code_address,
                self.code_bytes,
                self.page_bytes,
            ),
            (note, readable, NOTE_OFFSET, NOTE_OFFSET, NOTE_BYTES, 4),
        ] {
            let fields = [
                pair(kind, flags),
                offset,
                address,
                address,
                size,
                size,
                alignment,
            ];
            out.write_all(fields.map(u64::to_le_bytes).as_flattened())?;
        }

        out.write_all(b"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0")?;
        out.write_all(&self.build_id())?;
        out.write_all(&self.strings)?;
        io::copy(&mut io::repeat(0).take(code - strings_end), out)?;
        self.write_code(out)?;
        out.write_all(SECTION_NAMES)?;

        let (bits, string_table, note, loaded, executable) = (1, 3, 7, 2, 6);
        out.write_all(&[0; SECTION_BYTES as usize])?;
        for (name, kind, flags, address, offset, size) in [
            (1, note, loaded, NOTE_OFFSET, NOTE_OFFSET, NOTE_BYTES),
            (20, bits, loaded, strings, strings, strings_end - strings),
            (28, bits, executable, code_address, code, self.code_bytes),
            (34, string_table, 0, 0, names, sections - names),
        ] {
            let fields = [pair(name, kind), flags, address, offset, size, 0, 4, 0];
            out.write_all(fields.map(u64::to_le_bytes).as_flattened())?;
        }
        Ok(())
    }

    /// It deflates to under half its size, much as real code does.
    fn write_code(&self, out: &mut impl Write) -> io::Result<()> {
        let mut random = self.random();
        let mut out = io::BufWriter::with_capacity(64 << 10, out);
        for index in 0..self.code_bytes / 4 {
            let word = if !self.is_optimised && index % 16 == 0 {
                IDLE_BRANCH
            } else {
                let bits = random.u32(..);
                INSTRUCTIONS[(bits >> 29) as usize] | bits & 0x0c63
            };
            out.write_all(&word.to_le_bytes())?;
        }
        out.into_inner().map_err(io::IntoInnerError::into_error)?;
        Ok(())
    }

    fn random(&self) -> fastrand::Rng {
        let mix = |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(u64::from(byte));
        fastrand::Rng::with_seed(self.name.bytes().fold(0, mix))
    }
}

/// Two 32-bit fields in the place of one of 64.
fn pair(first: u32, second: u32) -> u64 {
    u64::from(second) << 32 | u64::from(first)
}
